import assert from "node:assert/strict";
import type { Plan } from "../../spec/model/plan.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { BOTH_BY_ID, ONE_BY_VAL, planPhysical, SCHEMA, sumOver } from "./support.js";

const moves = (plan: Plan) => nodesOf(plan).filter((n) => n.kind === "exchange" && n.strategy !== "identity");
const topAggregate = (plan: Plan) => nodesOf(plan).find((node) => node.kind === "aggregate")!;

describe("exchange elision", () => {
  before(loadSqlParser);

  it("plans a union of aggregates on the bucket column without a shuffle", () => {
    const { shuffles, rulesFired, text } = planPhysical(BOTH_BY_ID);
    assert.equal(shuffles, 0);
    assert.ok(rulesFired.includes("ColocatedSetOp"));
    assert.equal(text.match(/IDENTITY_EXCHANGE/g)?.length, 2);
  });

  it("carries the distribution up to an aggregate and a join, leaving only the sort's gather", () => {
    const { query, shuffles } = planPhysical(
      `SELECT d0.sum_val, d1.val, d1.id FROM (${sumOver(BOTH_BY_ID)}) AS d0
       RIGHT JOIN (SELECT id, val FROM t1) AS d1 ON d0.id = d1.id ORDER BY d0.id`,
    );
    const outer = topAggregate(query.plan);
    assert.ok(nodesOf(outer).some((node) => node.kind === "setOp"));
    assert.deepEqual(moves(outer), []);
    assert.equal(shuffles, 1);
  });

  it("keeps the shuffles of a union whose branch groups by another column, and shuffles again above it", () => {
    assert.equal(planPhysical(ONE_BY_VAL).shuffles, 2);
    const above = planPhysical(sumOver(ONE_BY_VAL));
    assert.equal(above.shuffles, 3);
    assert.equal(topAggregate(above.query.plan).phase, "final");
  });

  it("shuffles an aggregate over the union when the rule is skipped or t3 is in another group", () => {
    const sql = sumOver(BOTH_BY_ID);
    const apart = SCHEMA.replace(/(TABLE t3 .*)"main"/, '$1"third"');
    assert.equal(topAggregate(planPhysical(sql).query.plan).phase, "direct");
    for (const planned of [
      planPhysical(`SET skipPlannerRules='ColocatedSetOp'; ${sql}`),
      planPhysical(sql, "doris", apart),
    ]) {
      assert.equal(topAggregate(planned.query.plan).phase, "final");
      assert.ok(!planned.rulesFired.includes("ColocatedSetOp"));
    }
  });

  const hinted = (table: string) => `${table} /*+ tableOptions(partition_key='id', partition_size='4') */`;
  const refusals = {
    allHashed: "SELECT id FROM t1 EXCEPT SELECT id FROM scattered",
    oneHashFunction: "SELECT id FROM t1 EXCEPT SELECT val FROM t2 GROUP BY val",
    oneColocateGroup: "SELECT id FROM t1 EXCEPT SELECT id FROM elsewhere",
    stableGroup: "SELECT id FROM moving1 EXCEPT SELECT id FROM moving2",
    equalLayout: `SELECT id FROM ${hinted("t1")} EXCEPT SELECT id FROM ${hinted("wide")}`,
    alignedPositions: "SELECT id, val FROM t1 EXCEPT SELECT val, id FROM t2",
    keysUnchanged: "SELECT id + 1 FROM t1 EXCEPT SELECT id FROM t2",
    keysNotNullExtended: "SELECT t2.id FROM t1 LEFT JOIN t2 ON t1.id = t2.id EXCEPT SELECT id FROM t3",
  };
  for (const [guard, sql] of Object.entries(refusals)) {
    it(`names ${guard} in the trace when it stops ColocatedSetOp`, () => {
      const events = planPhysical(sql).trace.filter(({ rule }) => rule === "ColocatedSetOp");
      assert.deepEqual(
        events.map((event) => event.guard),
        [guard],
      );
    });
  }

  it("keeps a string's hash through a widening cast but not a narrowing one", () => {
    const intersect = (length: number) =>
      planPhysical(
        `SELECT CAST(name AS VARCHAR(${length})) FROM short_names INTERSECT SELECT name FROM long_names`,
      );
    assert.equal(intersect(20).shuffles, 0);
    assert.equal(intersect(2).shuffles, 2);
  });

  it("shuffles by a table's storage hash only under the pinot dialect", () => {
    const sql = "SELECT * FROM t1 JOIN scattered AS s ON t1.id = s.id";
    assert.equal(planPhysical(sql, "pinot").shuffles, 1);
    assert.equal(planPhysical(sql, "doris").shuffles, 2);
  });

  it("wants exact keys under the pinot dialect, except in a group of several tables", () => {
    const shuffles = (table: string, dialect: "pinot" | "doris") =>
      planPhysical(`SELECT DISTINCT id, val FROM ${table}`, dialect).shuffles;
    assert.deepEqual(
      [shuffles("elsewhere", "pinot"), shuffles("elsewhere", "doris"), shuffles("t1", "pinot")],
      [1, 0, 0],
    );
  });

  it("shares lite mode's fan-out limit among the workers, and refuses one that is no number", () => {
    const lite = (limit: string) =>
      planPhysical(
        `SET useLiteMode=true; SET liteModeLeafStageFanOutAdjustedLimit=${limit}; SELECT * FROM t1`,
      );
    assert.match(lite("1000").text, /fetch=\[250\]/);
    assert.throws(() => lite("'many'"), /not a positive integer/);
  });
});
