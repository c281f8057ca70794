import assert from "node:assert/strict";
import { PGlite } from "@electric-sql/pglite";
import { POSTGRES_ANSWERS } from "./postgres-answers.js";
import { bind, ROWS, rowsText, SCHEMA } from "./support.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";

const [BOOLEAN, NUMERIC, TIMESTAMPTZ] = [16, 1700, 1184];

describe("the answers that the tests credit to PostgreSQL", function () {
  this.timeout(120_000);
  let postgres: PGlite;
  let parsers: Record<number, (text: string) => string>;

  before(async () => {
    await loadSqlParser();
    postgres = await PGlite.create();
    await postgres.exec(`SET TIME ZONE 'UTC'; ${SCHEMA}`);
    for (const [table, rows] of Object.entries(ROWS))
      for (const row of rows)
        await postgres.query(`INSERT INTO ${table} VALUES (${row.map((_, i) => `$${i + 1}`)})`, row);
    parsers = {
      ...Object.fromEntries(Object.keys(postgres.parsers).map((type) => [type, String])),
      [BOOLEAN]: (text) => String(text === "t"),
      [NUMERIC]: (text) => text.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1"),
      [TIMESTAMPTZ]: (text) => text.replace("+00", ""),
    };
  });
  after(() => postgres.close());

  for (const [sql, expected] of Object.values(POSTGRES_ANSWERS).flat()) {
    it(sql, async () => {
      const [{ rows }] = await postgres.exec(sql, { rowMode: "array", parsers });
      assert.equal(rowsText(rows as string[][], bind(sql).ordered === true), expected);
    });
  }
});
