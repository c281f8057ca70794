import { ruleTests } from "../planner/planning.js";

describe("UnionMerge", () => {
  const { fires, declines } = ruleTests("UnionMerge");

  fires(
    "flattens nested unions",
    "SELECT a FROM t UNION ALL (SELECT a FROM u UNION ALL SELECT b FROM u)",
    "Scan(t) Exchange([hash[0]]) Project(a=[$1]) Scan(u) Exchange",
  );
  declines("innerKeepsDuplicates", "SELECT a FROM t UNION ALL (SELECT a FROM u UNION SELECT b FROM u)");
});
