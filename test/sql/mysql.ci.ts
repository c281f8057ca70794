import assert from "node:assert/strict";
import { createConnection } from "mysql2/promise";
import { startMysql } from "../servers/mysql.js";
import { GROUPINGS, SCHEMA } from "./mysql-group-by.js";

const UNGROUPED_COLUMN = [1055, 1140];

it("MySQL accepts the groupings that the mysql dialect does", async () => {
  const server = await startMysql();
  try {
    const mysql = await createConnection({ uri: server.url, multipleStatements: true });
    await mysql.query(`CREATE DATABASE grouped; USE grouped; ${SCHEMA}`);
    const seen = [];
    for (const [, sql] of GROUPINGS) {
      const accepted = await mysql.query(sql).then(
        () => true,
        (error) => (UNGROUPED_COLUMN.includes(error.errno) ? false : error.message),
      );
      seen.push([accepted, sql]);
    }
    await mysql.end();
    assert.deepEqual(seen, GROUPINGS);
  } finally {
    await server.stop();
  }
});
