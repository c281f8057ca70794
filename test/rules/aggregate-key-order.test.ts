import { ruleTests } from "../planner/planning.js";

describe("AggregateKeyOrder", () => {
  const { fires } = ruleTests("AggregateKeyOrder");

  fires(
    "sorts the keys, and restores the order above",
    "SELECT b, a FROM t GROUP BY b, a",
    "Project(b=[$1], a=[$0]) Aggregate(group=[{0, 1}], [FINAL])",
  );
});
