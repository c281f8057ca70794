import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { MUTANTS, mutantRules } from "../../harness/mutants/index.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { fixtureText, planned } from "./support.js";

const BY_SHOP = "SELECT shop, SUM(amount) FROM orders";
const NOON = "TIMESTAMP '2024-10-01 12:00:00'";
const BEFORE_WATERMARK = "DATETRUNC('DAY', ts) < TIMESTAMP '2024-10-04 00:00:00'";

/** Each mistake, a query that shows it, and the most rows that its witness may need. */
const PLANTED: [mutant: string, sql: string, rows: number][] = [
  ["ViewFullRewrite/inclusive-watermark", `${BY_SHOP} WHERE day <= 20000 GROUP BY shop`, 1],
  ["ViewFullRewrite/any-upper-bound", `${BY_SHOP} WHERE day < 20005 GROUP BY shop`, 1],
  ["ViewFullRewrite/without-coversWindow", `${BY_SHOP} GROUP BY shop`, 1],
  ["ViewSplitRewrite/view-owns-watermark", `${BY_SHOP} GROUP BY shop`, 1],
  ["ViewSplitRewrite/null-time-lost", `${BY_SHOP} GROUP BY shop`, 1],
  ["ViewSplitRewrite/watermark-past-data", `${BY_SHOP} GROUP BY shop`, 1],
  ["ViewSplitRewrite/halves-not-merged", `${BY_SHOP} GROUP BY shop`, 2],
  ["ViewSplitRewrite/having-per-half", `${BY_SHOP} GROUP BY shop HAVING SUM(amount) > 10`, 2],
  ["ViewSplitRewrite/limit-per-half", `${BY_SHOP} GROUP BY shop ORDER BY 2 DESC, 1 LIMIT 1`, 3],
  ["ViewAggregation/count-as-count", "SELECT shop, COUNT(*) FROM orders GROUP BY shop", 2],
  ["ViewAggregation/count-as-sum", "SELECT COUNT(*) FROM orders WHERE day < 20000", 0],
  ["ViewAggregation/residual-lost", `${BY_SHOP} WHERE item = 1 GROUP BY shop`, 1],
  ["ViewAggregation/key-summed", "SELECT SUM(item) FROM orders", 2],
  ["ViewAggregation/estimates-summed", "SELECT DISTINCTCOUNTHLL(visitor, 4) FROM clicks", 2],
  [
    "ViewAggregation/residual-inside-grouped-expression",
    `SELECT COUNT(*) FROM clicks WHERE ts >= ${NOON}`,
    1,
  ],
  [
    "ViewAggregation/without-samePrecision",
    `SELECT DISTINCTCOUNTHLL(visitor) FROM clicks WHERE ${BEFORE_WATERMARK}`,
    4,
  ],
  ["ViewAggregation/without-includesViewFilter", "SELECT COUNT(*) FROM refunds", 1],
  ["ViewAggregation/without-viewKeepsEveryGroup", "SELECT SUM(amount) FROM refunds", 1],
  ["ViewScan/residual-lost", "SELECT amount FROM orders WHERE amount > 100 AND shop = 1", 1],
  ["ViewScan/without-includesViewFilter", "SELECT shop FROM orders WHERE amount > 50", 1],
];

describe("planted mistakes in the view rewrite", () => {
  before(loadSqlParser);

  for (const [id, sql, rows] of PLANTED) {
    it(`${id} is refuted`, async () => {
      assert.ok(MUTANTS.some((mutant) => mutant.id === id));
      const options = { overrides: mutantRules(id) };
      const { pair } = planned(
        fixtureText("views.sql"),
        `SET enableMaterializedViewRewrite=true; ${sql}`,
        options,
      );
      const { verdict, witness } = await checkPair(pair, { seed: 1 });
      assert.equal(verdict, "refuted");
      assert.ok(witness!.rowCount <= rows, witness!.inserts);
    });
  }
});
