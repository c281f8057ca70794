import { ruleTests } from "../planner/planning.js";

describe("FilterMerge", () => {
  const { fires } = ruleTests("FilterMerge");

  fires(
    "puts the lower condition first",
    "SELECT * FROM (SELECT * FROM t WHERE a > 1) AS x WHERE b < 2",
    "Filter([AND(>($1, 1), <($2, 2))]) Scan(t)",
  );
});
