import { ruleTests } from "../planner/planning.js";

describe("SetOpExchange", () => {
  const { fires } = ruleTests("SetOpExchange");

  fires(
    "hashes by every column",
    "SELECT a, b FROM t EXCEPT SELECT a, b FROM u",
    "Minus(all=[false]) Exchange([hash[0, 1]])",
  );
});
