import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { defineRule, RULE_NAMES, withoutGuard } from "../../reference-impl/planner/index.js";
import { aggregateExtractFilter } from "../../reference-impl/planner/rules/aggregate-extract-filter.js";
import { InputError, InvalidPlanError } from "../../spec/model/errors.js";
import { FALSE, predicate, ref } from "../../spec/model/expr.js";
import { newColumn, type Plan } from "../../spec/model/plan.js";
import { BOOLEAN } from "../../spec/model/types.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import { catalog, dialect, outline, plan } from "./planning.js";

const FILTERED = "SELECT a FROM t WHERE b > 1";

function onFilters(name: string, rewrite: (filter: Plan & { kind: "filter" }) => Plan) {
  return {
    overrides: [defineRule({ name, match: (node) => (node.kind === "filter" ? node : undefined), rewrite })],
  };
}

describe("the planner's driver", () => {
  it("has one rule of each name", () => assert.equal(new Set(RULE_NAMES).size, RULE_NAMES.length));

  it("runs an added rule, and lets skipPlannerRules name it", () => {
    const added = onFilters("DropFilter", (filter) => filter.input);
    assert.ok(!plan(FILTERED, added).text.includes("Filter"));
    assert.ok(plan(`SET skipPlannerRules='DropFilter'; ${FILTERED}`, added).text.includes("Filter"));
  });

  it("names a rule that loops in place", () => {
    assert.throws(
      () =>
        plan(
          FILTERED,
          onFilters("Spin", (filter) => ({ ...filter })),
        ),
      /rule Spin loops: phase "normalize"/,
    );
  });

  it("names a rule that loops while the plan grows", () => {
    const growing = onFilters("Grow", (filter) => ({ ...filter, input: filter }));
    assert.throws(() => plan(FILTERED, growing), /rule Grow loops/);
  });

  it("names both of two rules that undo each other", () => {
    const negate = defineRule({
      name: "DoubleNegation",
      match: (node) => (node.kind === "filter" && node.predicate.kind === "column" ? node : undefined),
      rewrite: (filter): Plan => ({
        ...filter,
        predicate: predicate("not", predicate("not", filter.predicate)),
      }),
    });
    assert.throws(
      () => plan("SELECT a FROM t WHERE f", { overrides: [negate] }),
      /rules (?=.*DoubleNegation)(?=.*ReduceExpressions).* loop/,
    );
  });

  const faults: Record<string, (filter: Plan & { kind: "filter" }) => Plan> = {
    "reads a column that its input lacks": (filter) => ({
      ...filter,
      predicate: ref(newColumn("x", BOOLEAN)),
    }),
    "outputs other columns": () => ({ kind: "values", columns: [], rows: [] }),
    "outputs a column twice": ({ input }) => ({
      kind: "join",
      joinType: "inner",
      left: input,
      right: input,
      condition: FALSE,
    }),
    "differ in width": ({ input }) => ({
      kind: "setOp",
      op: "union",
      all: true,
      inputs: [input],
      columns: [],
    }),
  };
  for (const [fault, rewrite] of Object.entries(faults)) {
    it(`names the rule whose replacement ${fault}`, () => {
      assert.throws(
        () => plan(FILTERED, onFilters("Breaker", rewrite)),
        (error) =>
          error instanceof InvalidPlanError &&
          error.message.startsWith("rule Breaker broke the plan") &&
          error.message.includes(fault),
      );
    });
  }

  for (const option of ["skipPlannerRules", "usePlannerRules"]) {
    it(`refuses an unknown name in ${option}`, () => {
      assert.throws(
        () => plan(`SET ${option}='FilterMerge, Nope'; ${FILTERED}`),
        (error) => error instanceof InputError && error.message === `${option} names an unknown rule, 'Nope'`,
      );
    });
  }

  it("refuses to skip an exchange that a right plan needs", () => {
    assert.throws(
      () => plan(`SET skipPlannerRules='JoinExchange'; ${FILTERED}`),
      /JoinExchange cannot be skipped/,
    );
  });

  it("traces each refusal once, with its phase, guard and operator", () => {
    const { trace } = plan("SELECT a, COUNT(*) FILTER (WHERE f) FROM t GROUP BY a");
    const events = trace.filter(({ rule }) => rule === "AggregateExtractFilter");
    assert.deepEqual(
      events.map(({ phase, outcome, guard }) => [phase, outcome, guard]),
      [["extract filters", "declined", "isGrandTotal"]],
    );
    assert.match(events[0].at ?? "", /^LogicalAggregate\(group=/);
    assert.deepEqual(plan(FILTERED, { trace: false }).trace, []);
  });

  it("drops only a guard that the rule has", () => {
    assert.deepEqual(withoutGuard(aggregateExtractFilter, "isGrandTotal").guards, ["everyCallIsFiltered"]);
    assert.throws(() => withoutGuard(aggregateExtractFilter, "isNotYetFiltered"), /has no guard/);
  });

  it("counts the exchanges that move rows", () => {
    assert.equal(plan(FILTERED).shuffles, 0);
    assert.equal(plan("SELECT t.a, COUNT(*) FROM t JOIN u ON t.b = u.b GROUP BY t.a").shuffles, 3);
  });

  it("gives steps that are each a right plan, so that blame can fall on one", async () => {
    const sql =
      "SELECT t.a, SUM(x.n) FROM t JOIN (SELECT b, COUNT(*) AS n FROM u GROUP BY b) x ON t.b = x.b WHERE t.f GROUP BY t.a ORDER BY 1 LIMIT 2";
    const { steps } = plan(sql);
    assert.ok(steps.filter((step) => step.distributed).length >= 4);
    for (const { rule, plan: step, distributed } of steps) {
      const pair = {
        catalog,
        dialect,
        left: parseStatement(sql, catalog, dialect),
        right: { plan: step, source: "plan" as const, distributed },
      };
      assert.equal((await checkPair(pair, { seed: 1, databases: 100 })).verdict, "passed", rule);
    }
  });

  it("keeps a chain of projections from growing exponentially", () => {
    let sql = "SELECT a AS n FROM t";
    for (let depth = 0; depth < 40; depth++) sql = `SELECT n + n AS n FROM (${sql}) AS x`;
    assert.ok(outline(`SELECT n FROM (${sql}) AS x WHERE n > 1`).length < 200_000);
  });

  it("plans a long IN list as one SEARCH", () => {
    const values = Array.from({ length: 2000 }, (_, index) => 2 * index);
    assert.ok(
      outline(`SELECT a FROM t WHERE b IN (${values.toReversed()})`).includes(`Sarg[${values.join(", ")}]`),
    );
  });
});
