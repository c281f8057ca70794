import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { checkOptimized } from "../../harness/optimizers/index.js";
import { referenceOptimizer } from "../../harness/optimizers/reference.js";
import { windowExchange } from "../../reference-impl/planner/rules/window-exchange.js";
import { defineRule } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import { catalog, dialect, plan, SCHEMA } from "./planning.js";

const OPTIONS = { seed: 1, databases: 200 };
const RANKED = "(SELECT DENSE_RANK() OVER (ORDER BY t.a) AS x, t.b FROM t) s";
const OVER_A_JOIN = "SELECT t.a, RANK() OVER (ORDER BY u.a) FROM t JOIN u ON t.b = u.b";

describe("a window where no exchange reaches", () => {
  const places = {
    "a scalar subquery": `SELECT (SELECT MAX(s.b) FROM ${RANKED} WHERE v.a = s.x) FROM (SELECT a FROM u UNION SELECT a FROM u) v`,
    "a subquery under OR": `SELECT a FROM u WHERE b = 7 OR EXISTS (SELECT 1 FROM ${RANKED} WHERE s.x = 1 AND s.b = u.b)`,
    "a subquery in a subquery": `SELECT (SELECT COUNT(*) FROM u WHERE (1, u.b) IN (SELECT x, b FROM ${RANKED}))`,
    "a lateral input": `SELECT u.a, s.* FROM u, LATERAL (SELECT RANK() OVER (PARTITION BY t.f ORDER BY t.a DESC), t.b FROM t WHERE t.a > u.a) s`,
  };
  for (const [place, query] of Object.entries(places)) {
    it(`gets its order in ${place}, from both optimizers and in the printed plan`, async () => {
      for (const options of ["", "SET usePhysicalOptimizer=true;"]) {
        const input = { schema: SCHEMA, sql: options + query, dialect: DIALECTS.doris };
        const checked = await checkOptimized(referenceOptimizer(), input, { ...OPTIONS, checkText: true });
        assert.equal(checked.verdict, "passed", checked.reason);
      }
    });
  }
});

describe("blame among the exchange rules", () => {
  it("starts from steps that are each right, though a window above has no exchange yet", async () => {
    const { steps, query } = plan(OVER_A_JOIN);
    const left = parseStatement(OVER_A_JOIN, catalog, dialect);
    const distributed = steps.filter((step) => step.distributed);
    assert.deepEqual(
      distributed.map(({ rule }) => rule),
      ["EnforceDistribution", "JoinExchange", "WindowExchange"],
    );
    for (const step of distributed) {
      const right = { ...query, plan: step.plan };
      assert.equal(
        (await checkPair({ catalog, dialect, left, right }, OPTIONS)).verdict,
        "passed",
        step.rule,
      );
    }
  });

  it("names the rule that lost a window's order, and not one before or after it", async () => {
    const unsorted = defineRule({
      name: windowExchange.name,
      match: (node) => (node.kind === "window" ? node : undefined),
      rewrite: (node) => ({
        ...node,
        input: { kind: "exchange", input: node.input, strategy: "gather", keys: [] },
      }),
    });
    const sql = `SELECT a, SUM(r) FROM (${OVER_A_JOIN}) w (a, r) GROUP BY a`;
    for (let seed = 1; seed <= 6; seed++) {
      const { rule } = await checkOptimized(
        referenceOptimizer([unsorted]),
        { schema: SCHEMA, sql },
        { seed },
      );
      assert.equal(rule, "WindowExchange", `seed ${seed}`);
    }
  });
});
