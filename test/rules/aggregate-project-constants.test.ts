import { ruleTests } from "../planner/planning.js";

describe("AggregateProjectConstants", () => {
  const { fires } = ruleTests("AggregateProjectConstants");

  fires(
    "projects a constant argument",
    "SELECT b, PERCENTILE(a, 50) FROM t GROUP BY b",
    "Project(b=[$2], a=[$1], $f2=[50]) Scan(t)",
  );
});
