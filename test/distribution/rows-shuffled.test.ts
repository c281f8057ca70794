import assert from "node:assert/strict";
import { runOnExecutor } from "../../harness/backends/run-once.js";
import { planQuery } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

const DDL =
  "CREATE TABLE east (k INT NOT NULL, v INT NOT NULL); CREATE TABLE west (k INT NOT NULL, v INT NOT NULL);";
const SQL = "SELECT k, SUM(v) FROM (SELECT k, v FROM east UNION ALL SELECT k, v FROM west) AS u GROUP BY k";
const TRIAL = { seed: 1, workers: 2 };

const half = Array.from({ length: 5000 }, (_, i) => ({ values: [i % 10, i], worker: Math.floor(i / 2500) }));
const database = new Map([
  ["east", half],
  ["west", half],
]);

function run(options: string) {
  const catalog = parseCatalog(DDL, DIALECTS.pinot);
  const { query } = planQuery(
    parseStatement(options + SQL, catalog, DIALECTS.pinot),
    catalog,
    DIALECTS.pinot,
  );
  const { rows, rowsShuffled } = runOnExecutor(query, catalog, DIALECTS.pinot, database, TRIAL);
  return { rows: rows.toSorted((a, b) => Number(a[0]) - Number(b[0])), rowsShuffled };
}

describe("rows shuffled, with 10,000 rows in 10 groups on two workers", () => {
  before(loadSqlParser);

  for (const [planner, options] of [
    ["logical", ""],
    ["physical", "SET usePhysicalOptimizer=true; "],
  ]) {
    it(`fall by more than 100 times in the ${planner} plan when the aggregate moves below the union`, () => {
      const without = run(`${options}SET skipPlannerRules='AggregateUnionTranspose'; `);
      const transposed = run(options);
      assert.equal(transposed.rows.length, 10);
      assert.deepEqual(transposed.rows, without.rows);
      assert.ok(transposed.rowsShuffled > 0);
      assert.ok(
        without.rowsShuffled > 100 * transposed.rowsShuffled,
        `${without.rowsShuffled} against ${transposed.rowsShuffled}`,
      );
    });
  }
});
