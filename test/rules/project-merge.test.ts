import { ruleTests } from "../planner/planning.js";

describe("ProjectMerge", () => {
  const { fires, declines } = ruleTests("ProjectMerge");

  fires(
    "inlines the lower definitions",
    "SELECT n * 2 AS m FROM (SELECT a + b AS n FROM t) AS x",
    "Project(m=[*(+($1, $2), 2)]) Scan(t)",
  );
  declines("repeatsNothingVolatile", "SELECT r - r FROM (SELECT RAND() AS r FROM t) AS x");
  declines(
    "subqueriesReadNothingComputed",
    "SELECT (SELECT MAX(u.a) FROM u WHERE u.b = n) FROM (SELECT a + 1 AS n FROM t) AS x",
  );
});
