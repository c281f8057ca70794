import { ruleTests } from "../planner/planning.js";

describe("AggregateProjectMerge", () => {
  const { fires } = ruleTests("AggregateProjectMerge");

  fires(
    "reads the scan directly",
    "SELECT b, MAX(a) FROM t GROUP BY b",
    "Aggregate(group=[{2}], agg#0=[MAX($1)], [LEAF]) Scan(t)",
  );
});
