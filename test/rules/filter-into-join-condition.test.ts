import { ruleTests } from "../planner/planning.js";

describe("FilterIntoJoinCondition", () => {
  const { fires, declines } = ruleTests("FilterIntoJoinCondition");

  fires(
    "turns a cross join into an equi-join",
    "SELECT t.a FROM t, u WHERE t.a = u.a",
    "Join([=($0, $1)], [inner])",
  );
  declines("isInner", "SELECT t.a FROM t LEFT JOIN u ON t.id = u.id WHERE t.a = u.a");
});
