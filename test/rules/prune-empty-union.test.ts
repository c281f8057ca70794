import { ruleTests } from "../planner/planning.js";

describe("PruneEmptyUnion", () => {
  const { fires, declines } = ruleTests("PruneEmptyUnion");

  fires(
    "leaves the lone branch",
    "SELECT a FROM t UNION ALL SELECT a FROM (SELECT * FROM u WHERE 1 = 0) u",
    "Project(a=[$1]) Scan(t)",
  );
  fires(
    "leaves nothing of empty branches",
    "SELECT a FROM (SELECT * FROM u WHERE 1 = 0) u UNION SELECT b FROM (SELECT * FROM u WHERE 1 = 0) u",
    "Values(tuples=[[]])",
  );
  declines(
    "leavesNoLoneDistinctBranch",
    "SELECT a FROM t UNION SELECT a FROM (SELECT * FROM u WHERE 1 = 0) u",
  );
});
