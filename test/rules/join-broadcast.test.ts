import { ruleTests } from "../planner/planning.js";

describe("JoinBroadcast", () => {
  const { fires, declines } = ruleTests("JoinBroadcast");

  fires(
    "broadcasts where there is no equality",
    "SELECT t.a, u.a FROM t LEFT JOIN u ON t.a < u.a",
    "Exchange([random]) Project(a=[$1]) Scan(t) Exchange([broadcast])",
  );
  fires(
    "leaves the scan of a semi join in place",
    "SELECT a FROM t WHERE a IN (SELECT b FROM u)",
    "[semi]) Project(a=[$1]) Scan(t) Exchange([broadcast], relExchangeType=[PIPELINE_BREAKER])",
  );
  declines("rightIsNotPreserved", "SELECT t.a, u.a FROM t FULL JOIN u ON t.a < u.a");
  declines("beatsHashing", "SELECT t.a FROM t JOIN u ON t.a = u.a");
});
