import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { runOnExecutor, runOnOracle, sampleDatabases } from "../../harness/backends/run-once.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

const SCHEMA = `CREATE TABLE t (day INT, k INT, x INT);
  CREATE MATERIALIZED VIEW v PROPERTIES("timeColumn"="day", "timeUnit"="DAYS", "watermarkMs"="1728000000000")
  AS SELECT day, k, SUM(x) AS total, COUNT(*) AS n, DISTINCTCOUNTRAWHLL(x) AS xs FROM t GROUP BY day, k;`;
const dialect = DIALECTS.pinot;

function read(sql: string) {
  const catalog = parseCatalog(SCHEMA, dialect);
  return { catalog, query: parseStatement(sql, catalog, dialect) };
}

function check(left: string, right: string) {
  const { catalog, query } = read(left);
  const pair = { catalog, dialect, left: query, right: parseStatement(right, catalog, dialect) };
  return checkPair(pair, { seed: 1, databases: 1000 });
}

const split = (recent: string) =>
  `SELECT k, SUM(total) FROM (SELECT k, total FROM v UNION ALL SELECT k, x FROM t WHERE ${recent}) u GROUP BY k`;
const TOTALS = "SELECT k, SUM(x) FROM t GROUP BY k";

describe("SQL that scans a view", () => {
  before(loadSqlParser);

  it("sees exactly the base rows below the watermark", async () => {
    const { catalog, query } = read("SELECT day, total, n FROM v");
    const rows = [19_999, 19_999, 20_000, 20_001, null].map((day) => ({ values: [day, 1, 5], worker: 0 }));
    const database = new Map([["t", rows]]);
    assert.deepEqual(runOnExecutor(query, catalog, dialect, database).rows, [[19_999, 10, 2]]);
    assert.deepEqual(await runOnOracle(query, catalog, dialect, database), [[19_999, 10, 2]]);
  });

  it("is tried on data on, just below and just above the watermark", () => {
    const { catalog, query } = read("SELECT SUM(total) FROM v");
    const databases = sampleDatabases(query, catalog, dialect, 1, 100);
    const days = new Set(
      databases.flatMap((database) => database.get("t") ?? []).map(({ values }) => values[0]),
    );
    for (const day of [19_999, 20_000, 20_001, null]) assert.ok(days.has(day), String(day));
  });

  it("passes when it is a right split, on either side", async () => {
    const right = split("day >= 20000 OR day IS NULL");
    assert.equal((await check(TOTALS, right)).verdict, "passed");
    assert.equal((await check(right, TOTALS)).verdict, "passed");
  });

  it("is refuted by one row when it loses the watermark's own day, or NULL times", async () => {
    for (const [recent, lost] of [
      ["day > 20000 OR day IS NULL", 20_000],
      ["day >= 20000", null],
    ] as const) {
      const { witness } = await check(TOTALS, split(recent));
      assert.deepEqual(
        witness?.tables[0].rows.map(([day]) => day),
        [lost],
      );
    }
  });

  it("gets a witness that shows the view's contents", async () => {
    const { witness } = await check("SELECT COUNT(*) FROM t WHERE day < 20000", "SELECT COUNT(n) FROM v");
    assert.deepEqual(
      witness?.tables.find((table) => table.view)?.rows.map((row) => row[3]),
      [2],
    );
    assert.doesNotMatch(witness.inserts, /INTO v\b/);
  });

  it("merges stored sketches into exactly the sketch of the base rows", async () => {
    const { verdict } = await check(
      "SELECT k, DISTINCTCOUNTRAWHLL(x) FROM t WHERE day < 20000 GROUP BY k",
      "SELECT k, DISTINCTCOUNTRAWHLL(xs) FROM v GROUP BY k",
    );
    assert.equal(verdict, "passed");
  });
});
