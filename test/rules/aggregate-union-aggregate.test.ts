import { ruleTests } from "../planner/planning.js";

describe("AggregateUnionAggregate", () => {
  const { fires, declines, ignores } = ruleTests("AggregateUnionAggregate");

  fires(
    "drops a branch's DISTINCT",
    "SET usePlannerRules='AggregateUnionAggregate'; SET skipPlannerRules='AggregateUnionTranspose'; SELECT a FROM t UNION SELECT DISTINCT a FROM u",
    "Exchange([hash[0]]) Project(a=[$1]) Scan(u)",
  );
  ignores("is off by default", "SELECT a FROM t UNION SELECT DISTINCT a FROM u");
  declines(
    "topHasNoCalls",
    "SET usePlannerRules='AggregateUnionAggregate'; SET skipPlannerRules='AggregateUnionTranspose'; SELECT COUNT(*) FROM (SELECT a FROM t UNION ALL SELECT DISTINCT a FROM u) AS x",
  );
  declines(
    "branchHasNoCalls",
    "SET usePlannerRules='AggregateUnionAggregate'; SET skipPlannerRules='AggregateUnionTranspose'; SELECT a FROM t UNION SELECT MAX(a) FROM u",
  );
  declines(
    "branchGroupsSimply",
    "SET usePlannerRules='AggregateUnionAggregate'; SET skipPlannerRules='AggregateUnionTranspose'; SELECT a FROM t UNION SELECT a FROM u GROUP BY ROLLUP(a)",
  );
  declines(
    "unionIsBinary",
    "SET usePlannerRules='AggregateUnionAggregate'; SET skipPlannerRules='AggregateUnionTranspose'; SELECT DISTINCT a FROM (SELECT a FROM t UNION ALL SELECT a FROM t UNION ALL SELECT DISTINCT a FROM u) AS x",
  );
});
