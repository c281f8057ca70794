import assert from "node:assert/strict";
import { createConnection, type Connection } from "mysql2/promise";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";
import { startMysql } from "../servers/mysql.js";
import type { Server } from "../servers/server.js";
import { MYSQL_ANSWERS } from "./mysql-answers.js";
import { GROUPINGS, SCHEMA as GROUPED_SCHEMA } from "./mysql-group-by.js";
import { ROWS, rowsText, SCHEMA } from "./support.js";

const UNGROUPED_COLUMN = [1055, 1140];

describe("a MySQL server", () => {
  let server: Server;
  let mysql: Connection;

  before(async () => {
    await loadSqlParser();
    server = await startMysql();
    mysql = await createConnection({ uri: server.url, multipleStatements: true, dateStrings: true });
  });
  after(async () => {
    await mysql?.end();
    await server?.stop();
  });

  it("accepts the groupings that the mysql dialect does", async () => {
    await mysql.query(`CREATE DATABASE grouped; USE grouped; ${GROUPED_SCHEMA}`);
    const seen = [];
    for (const [, sql] of GROUPINGS) {
      const accepted = await mysql.query(sql).then(
        () => true,
        (error) => (UNGROUPED_COLUMN.includes(error.errno) ? false : error.message),
      );
      seen.push([accepted, sql]);
    }
    assert.deepEqual(seen, GROUPINGS);
  });

  it("takes only a letter's two cases as equal in ASCII, under each collation that the dialect honours", async () => {
    const [collations] = await mysql.query({ sql: "SHOW COLLATION", rowsAsArray: true });
    const honoured = (collations as string[][]).filter(([name]) => {
      const ddl = `CREATE TABLE t (s TEXT COLLATE ${name})`;
      return parseCatalog(ddl, DIALECTS.mysql).tables[0].columns[0].type.ignoresCase;
    });
    assert.ok(honoured.length >= 4);
    for (const [name, characterSet] of honoured) {
      const sql = `WITH RECURSIVE codes (n) AS (SELECT 32 UNION ALL SELECT n + 1 FROM codes WHERE n < 126),
        signs AS (SELECT ASCII(LOWER(CHAR(n USING ascii))) AS n, CHAR(n, 120 USING ${characterSet}) COLLATE ${name} AS s FROM codes)
        SELECT COUNT(*) FROM signs a, signs b WHERE (a.s = b.s) <> (a.n = b.n)
          OR (CHAR(a.n, b.n USING ascii) REGEXP '^[a-z0-9]+$' AND (a.s < b.s) <> (a.n < b.n))`;
      assert.deepEqual((await mysql.query({ sql, rowsAsArray: true }))[0], [[0]], name);
    }
  });

  it("gives the answers that the tests credit to it", async () => {
    await mysql.query(`CREATE DATABASE answers COLLATE utf8mb4_0900_bin; USE answers; ${SCHEMA}`);
    for (const [table, rows] of Object.entries(ROWS))
      await mysql.query(`INSERT INTO ${table} VALUES ?`, [rows]);
    const seen = [];
    for (const [sql] of MYSQL_ANSWERS) {
      const [rows] = await mysql.query({ sql, rowsAsArray: true });
      seen.push([sql, rowsText(rows as string[][], false)]);
    }
    assert.deepEqual(seen, MYSQL_ANSWERS);
  });
});
