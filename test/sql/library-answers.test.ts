import assert from "node:assert/strict";
import { DuckDBInstance } from "@duckdb/node-api";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { DUCKDB_ANSWERS } from "./library-answers.js";
import { answer, ROWS, rowsText, SCHEMA } from "./support.js";

describe("the functions that standard takes from DuckDB", () => {
  let duckdb;

  before(async () => {
    await loadSqlParser();
    duckdb = await (await DuckDBInstance.create(":memory:", { threads: "1" })).connect();
    await duckdb.run(SCHEMA);
    for (const [table, rows] of Object.entries(ROWS))
      for (const row of rows) await duckdb.run(`INSERT INTO ${table} VALUES (${row.map(() => "?")})`, row);
  });
  after(() => duckdb.closeSync());

  for (const [sql, expected] of DUCKDB_ANSWERS) {
    it(sql, async () => {
      const theirs = rowsText((await duckdb.runAndReadAll(sql)).getRowsJson(), false);
      assert.deepEqual([answer(sql), theirs], [expected, expected]);
    });
  }
});
