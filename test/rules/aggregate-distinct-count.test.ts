import { ruleTests } from "../planner/planning.js";

describe("AggregateDistinctCount", () => {
  const { fires } = ruleTests("AggregateDistinctCount");

  fires(
    "gives COUNT(DISTINCT) a state that merges",
    "SELECT COUNT(DISTINCT b) FROM t",
    "agg#0=[DISTINCTCOUNT($2)], [LEAF]",
  );
});
