import assert from "node:assert/strict";
import type { ViewUse } from "../../reference-impl/planner/index.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { fixtureText, planned } from "./support.js";

interface Claim {
  description: string;
  sql: string;
  servedBy?: ViewUse;
  declinedBy?: string;
}

const groups: Record<string, { queries: Claim[] }> = JSON.parse(fixtureText("MaterializedViewPlans.json"));
const schema = fixtureText("views.sql");

describe("each materialized-view fixture is served as it claims", () => {
  before(loadSqlParser);

  for (const { description, sql, servedBy, declinedBy } of Object.values(groups).flatMap(
    ({ queries }) => queries,
  )) {
    it(description, () => {
      const { view, trace, query } = planned(schema, sql, { trace: true });
      assert.deepEqual(view, servedBy);
      const scanned = nodesOf(query.plan).flatMap((node) => (node.kind === "scan" ? [node.table] : []));
      const views = scanned.filter((table) => table.view).map((table) => table.name);
      assert.deepEqual(views, servedBy ? [servedBy.materializedViewQueried] : []);
      assert.equal(scanned.length > views.length, servedBy?.mode !== "FULL_REWRITE");
      const refusals = trace.map(({ rule, guard }) => `${rule}/${guard}`);
      assert.ok(servedBy || refusals.includes(declinedBy!), refusals.join(" "));
    });
  }
});

describe("the view rewrite's options", () => {
  before(loadSqlParser);
  const on = "SET enableMaterializedViewRewrite=true;";

  it("falls back to a dearer strategy when one is skipped", () => {
    const { view } = planned(
      schema,
      `${on} SET skipPlannerRules='ViewExact'; SELECT day, shop FROM orders WHERE amount > 100`,
    );
    assert.deepEqual(view, {
      materializedViewQueried: "large_orders",
      strategy: "scan",
      mode: "SPLIT_REWRITE",
    });
  });

  it("uses the base table when the mode that it needs is skipped", () => {
    const { view, rulesFired } = planned(
      schema,
      `${on} SET skipPlannerRules='ViewSplitRewrite'; SELECT SUM(amount) FROM orders`,
    );
    assert.equal(view, undefined);
    assert.ok(!rulesFired.includes("ViewAggregation"));
  });

  it("leaves a query on a view, a volatile filter and a filter over a limit alone", () => {
    for (const sql of [
      "SELECT SUM(total) FROM orders_by_shop",
      "SELECT SUM(amount) FROM orders WHERE RAND() < 0.5",
      "SELECT shop FROM (SELECT shop FROM orders WHERE amount > 100 LIMIT 1) t WHERE shop = 1",
    ]) {
      assert.equal(planned(schema, on + sql).view, undefined, sql);
    }
  });

  it("refuses a nowMs that is no number", () => {
    assert.throws(
      () => planned(schema, `${on} SET nowMs='soon'; SELECT SUM(c) FROM stock`),
      /nowMs must be a whole number/,
    );
  });
});
