import { ruleTests } from "../planner/planning.js";

describe("AggregateConstantKey", () => {
  const { fires, declines } = ruleTests("AggregateConstantKey");

  fires(
    "projects the constant instead",
    "SELECT a, b FROM t WHERE a = 3 GROUP BY a, b",
    "Project(a=[3], b=[$0]) Aggregate(group=[{0}], [FINAL])",
  );
  declines("keepsAKey", "SELECT a, COUNT(*) FROM t WHERE a = 3 GROUP BY a");
});
