import { ruleTests } from "../planner/planning.js";

describe("PruneEmptySetOp", () => {
  const { fires, declines } = ruleTests("PruneEmptySetOp");

  fires(
    "empties an INTERSECT",
    "SELECT a FROM t INTERSECT SELECT a FROM (SELECT * FROM u WHERE 1 = 0) u",
    "Values(tuples=[[]])",
  );
  declines(
    "resultIsPartOfEmptyInput",
    "SELECT a FROM t EXCEPT SELECT a FROM (SELECT * FROM u WHERE 1 = 0) u",
  );
});
