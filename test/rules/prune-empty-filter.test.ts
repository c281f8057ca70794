import { ruleTests } from "../planner/planning.js";

describe("PruneEmptyFilter", () => {
  const { fires } = ruleTests("PruneEmptyFilter");

  fires("drops the scan under a contradiction", "SELECT * FROM t WHERE f AND NOT f", "Values(tuples=[[]])");
});
