import { ruleTests } from "../planner/planning.js";

describe("AggregatePartitioned", () => {
  const { fires, ignores } = ruleTests("AggregatePartitioned");

  fires(
    "trusts the hint for stored rows",
    "SELECT /*+ aggOptions(is_partitioned_by_group_by_keys='true') */ a, MAX(b) FROM t GROUP BY a",
    "[DIRECT]) Scan(t)",
  );
  ignores(
    "does not trust it for rows that a join has moved",
    "SELECT /*+ aggOptions(is_partitioned_by_group_by_keys='true') */ t.a, MAX(t.b) FROM t JOIN u ON t.id = u.id GROUP BY t.a",
  );
});
