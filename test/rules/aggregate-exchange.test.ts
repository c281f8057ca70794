import { ruleTests } from "../planner/planning.js";

describe("AggregateExchange", () => {
  const { fires } = ruleTests("AggregateExchange");

  fires(
    "hashes by the key that every grouping set has",
    "SELECT a, b, COUNT(*) FROM t GROUP BY a, ROLLUP(b)",
    "[DIRECT]) Exchange([hash[0]]) Project(a=[$1], b=[$2])",
  );
  fires("gathers for a ROLLUP", "SELECT a, COUNT(*) FROM t GROUP BY ROLLUP(a)", "[DIRECT]) Exchange([hash])");
});
