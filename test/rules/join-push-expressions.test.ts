import { ruleTests } from "../planner/planning.js";

describe("JoinPushExpressions", () => {
  const { fires, ignores } = ruleTests("JoinPushExpressions");

  fires(
    "hashes by computed keys",
    "SELECT t.a FROM t LEFT JOIN u ON t.a + 1 = u.a * u.b",
    "Join([=($1, $2)], [left]) Exchange([hash[1]]) Project(a=[$1], $f5=[+($1, 1)])",
  );
  ignores("leaves an operand that reads both sides", "SELECT t.a FROM t JOIN u ON t.a + u.b = u.a");
});
