import { ruleTests } from "../planner/planning.js";

describe("AggregateSplit", () => {
  const { fires, declines } = ruleTests("AggregateSplit");

  fires(
    "merges counts after a gather",
    "SELECT COUNT(*) FROM t",
    "Aggregate(group=[{}], agg#0=[COUNT($0)], [FINAL]) Exchange([hash]) Aggregate(group=[{}], agg#0=[COUNT()], [LEAF])",
  );
  fires(
    "finishes distinct counts at the leaf when a hint allows",
    "SELECT /*+ aggOptions(is_leaf_return_final_result='true') */ a, COUNT(DISTINCT b) FROM t GROUP BY a",
    "[LEAF], leafReturnFinalResult=[true]",
  );
  declines("callsMerge", "SELECT SUM(DISTINCT a) FROM t");
  declines(
    "leafIsNotSkipped",
    "SELECT /*+ aggOptions(is_skip_leaf_stage_group_by='true') */ a, MAX(b) FROM t GROUP BY a",
  );
});
