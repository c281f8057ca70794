import { ruleTests } from "../planner/planning.js";

describe("FilterIntoJoin", () => {
  const { fires, declines } = ruleTests("FilterIntoJoin");

  fires(
    "filters the preserved side",
    "SELECT t.a FROM t LEFT JOIN u ON t.id = u.id WHERE t.b > 1",
    "Filter([>($2, 1)]) Scan(t)",
  );
  declines("sideIsNotNullExtended", "SELECT t.a FROM t LEFT JOIN u ON t.id = u.id WHERE u.b IS NULL");
  declines("isDeterministic", "SELECT t.a FROM t JOIN u ON t.id = u.id WHERE RAND() < 0.5");
});
