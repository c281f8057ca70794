import { ruleTests } from "../planner/planning.js";

describe("AggregateUnionTranspose", () => {
  const { fires, declines } = ruleTests("AggregateUnionTranspose");

  fires(
    "adds up the counts of the branches",
    "SELECT a, COUNT(*) FROM (SELECT a FROM t UNION ALL SELECT a FROM u) AS x GROUP BY a",
    "Aggregate(group=[{0}], agg#0=[$SUM0($1)], [LEAF]) Union",
  );
  fires(
    "keeps FILTER in the branches alone",
    "SELECT a, MAX(b) FILTER (WHERE b < 5) FROM (SELECT a, b FROM t UNION ALL SELECT a, b FROM u) AS x GROUP BY a",
    "agg#0=[MAX($1)], [LEAF]) Union",
  );
  fires(
    "widens a branch to the type of the union",
    "SELECT SUM(n) FROM (SELECT a AS n FROM t UNION ALL SELECT d FROM u) AS x",
    "CAST($1):DECIMAL",
  );
  declines("isUnion", "SELECT COUNT(*) FROM (SELECT a FROM t EXCEPT ALL SELECT a FROM u) AS x");
  declines("keepsDuplicates", "SELECT COUNT(*) FROM (SELECT a FROM t UNION SELECT a FROM u) AS x");
  declines(
    "noCallIsDistinct",
    "SELECT SUM(DISTINCT a) FROM (SELECT a FROM t UNION ALL SELECT a FROM u) AS x",
  );
  declines("everyCallRollsUp", "SELECT AVG(a) FROM (SELECT a FROM t UNION ALL SELECT a FROM u) AS x");
  declines(
    "someBranchHasDuplicates",
    "SELECT id, COUNT(*) FROM (SELECT id FROM t UNION ALL SELECT id FROM t) AS x GROUP BY id",
  );
});
