import { ruleTests } from "../planner/planning.js";

describe("ProjectSetOpTranspose", () => {
  const { fires, declines } = ruleTests("ProjectSetOpTranspose");

  fires(
    "computes in each branch",
    "SELECT a + b AS n FROM (SELECT a, b FROM t UNION ALL SELECT a, b FROM u) AS x",
    "Project(n=[+($1, $2)]) Scan(u)",
  );
  declines("keepsDuplicates", "SELECT a FROM (SELECT a, b FROM t UNION SELECT a, b FROM u) AS x");
  declines("isRepeatable", "SELECT a + RAND() FROM (SELECT a FROM t UNION ALL SELECT a FROM u) AS x");
});
