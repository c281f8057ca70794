import { ruleTests } from "../planner/planning.js";

describe("JoinExchange", () => {
  const { fires } = ruleTests("JoinExchange");

  fires(
    "pairs the keys by position",
    "SELECT 1 FROM t JOIN u ON t.a = u.b AND u.a = t.b",
    "Exchange([hash[0, 1]]) Project(a=[$1], b=[$2]) Scan(t) Exchange([hash[1, 0]])",
  );
  fires(
    "gathers a FULL join without equality",
    "SELECT t.a, u.a FROM t FULL JOIN u ON t.a < u.a",
    "[full]) Exchange([hash])",
  );
});
