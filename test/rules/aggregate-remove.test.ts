import { ruleTests } from "../planner/planning.js";

describe("AggregateRemove", () => {
  const { fires, declines } = ruleTests("AggregateRemove");

  fires(
    "drops DISTINCT on a primary key",
    "SELECT DISTINCT id, b FROM t",
    "Project(id=[$0], b=[$2]) Scan(t)",
  );
  fires(
    "sees through a semi join and a window",
    "SELECT DISTINCT id, RANK() OVER (ORDER BY a) FROM t WHERE a IN (SELECT a FROM u)",
    "Window",
  );
  declines("inputIsUnique", "SELECT DISTINCT id FROM u");
  declines("groupsSimply", "SELECT id FROM t GROUP BY ROLLUP(id)");
});
