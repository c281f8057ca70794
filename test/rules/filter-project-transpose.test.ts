import { ruleTests } from "../planner/planning.js";

describe("FilterProjectTranspose", () => {
  const { fires, declines } = ruleTests("FilterProjectTranspose");

  fires(
    "inlines the definition",
    "SELECT n FROM (SELECT a + b AS n FROM t) AS x WHERE n > 1",
    "Filter([>(+($1, $2), 1)]) Scan(t)",
  );
  declines("isRepeatable", "SELECT r FROM (SELECT RAND() AS r FROM t) AS x WHERE r > 0.5");
});
