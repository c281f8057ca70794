import { ruleTests } from "../planner/planning.js";

describe("FilterSetOpTranspose", () => {
  const { fires, declines } = ruleTests("FilterSetOpTranspose");

  fires(
    "filters every input",
    "SELECT b FROM (SELECT b FROM t INTERSECT SELECT b FROM u) AS x WHERE b > 1",
    "Filter([>($2, 1)]) Scan(u)",
  );
  declines(
    "isDeterministic",
    "SELECT b FROM (SELECT b FROM t EXCEPT SELECT b FROM u) AS x WHERE RAND() < 0.5",
  );
});
