import assert from "node:assert/strict";
import { createConnection, type Connection } from "mysql2/promise";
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
