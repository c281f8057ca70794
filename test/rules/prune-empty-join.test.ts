import { ruleTests } from "../planner/planning.js";

describe("PruneEmptyJoin", () => {
  const { fires, declines } = ruleTests("PruneEmptyJoin");

  fires(
    "drops an outer join whose preserved side is empty",
    "SELECT t.a FROM t RIGHT JOIN (SELECT * FROM u WHERE 1 = 0) u ON t.a = u.a",
    "Values(tuples=[[]])",
  );
  declines(
    "otherSideIsNotPreserved",
    "SELECT t.a FROM t FULL JOIN (SELECT * FROM u WHERE 1 = 0) u ON t.a = u.a",
  );
});
