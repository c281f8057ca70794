import { ruleTests } from "../planner/planning.js";

describe("UnionToDistinct", () => {
  const { fires } = ruleTests("UnionToDistinct");

  fires(
    "groups a UNION ALL by every column",
    "SELECT a, b FROM t UNION SELECT a, b FROM u",
    "Aggregate(group=[{0, 1}], [LEAF]) Union(all=[true])",
  );
});
