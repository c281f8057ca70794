import { ruleTests } from "../planner/planning.js";

describe("PruneEmptyInput", () => {
  const { fires, declines } = ruleTests("PruneEmptyInput");

  fires(
    "drops a grouped aggregate of nothing",
    "SELECT a, COUNT(*) FROM (SELECT * FROM u WHERE 1 = 0) u GROUP BY a",
    "Values(tuples=[[]])",
  );
  declines("hasNoGrandTotal", "SELECT a, COUNT(*) FROM (SELECT * FROM u WHERE 1 = 0) u GROUP BY ROLLUP(a)");
});
