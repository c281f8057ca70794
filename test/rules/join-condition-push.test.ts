import { ruleTests } from "../planner/planning.js";

describe("JoinConditionPush", () => {
  const { fires, declines } = ruleTests("JoinConditionPush");

  fires(
    "filters the null-extended side",
    "SELECT t.a, u.a FROM t LEFT JOIN u ON t.id = u.id AND u.b > 1",
    "Filter([>($2, 1)]) Scan(u)",
  );
  declines("sideIsNotPreserved", "SELECT t.a FROM t LEFT JOIN u ON t.id = u.id AND t.b > 1");
  declines("isDeterministic", "SELECT t.a FROM t JOIN u ON t.id = u.id AND RAND() < 0.5");
});
