import { ruleTests } from "../planner/planning.js";

describe("FilterAggregateTranspose", () => {
  const { fires, declines } = ruleTests("FilterAggregateTranspose");

  fires(
    "moves a test of a key that every grouping set has",
    "SELECT a, b, COUNT(*) FROM t GROUP BY a, ROLLUP(b) HAVING a > 1",
    "Filter([>($1, 1)]) Scan(t)",
  );
  declines("readsOnlyKeys", "SELECT a FROM t GROUP BY a HAVING COUNT(*) > 1");
  declines("keysAreInEverySet", "SELECT a, b FROM t GROUP BY a, ROLLUP(b) HAVING b IS NULL");
  declines("isDeterministic", "SELECT a FROM t GROUP BY a HAVING RAND() < 0.5");
});
