import { ruleTests } from "../planner/planning.js";

describe("ProjectToValues", () => {
  const { fires } = ruleTests("ProjectToValues");

  fires(
    "evaluates constants",
    "SELECT y, 1 + 2 FROM (VALUES (1, 5), (2, 6)) AS v(x, y)",
    "Values(tuples=[[{ 5, 3 }, { 6, 3 }]])",
  );
});
