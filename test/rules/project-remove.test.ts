import { ruleTests } from "../planner/planning.js";

describe("ProjectRemove", () => {
  const { fires, ignores } = ruleTests("ProjectRemove");

  fires(
    "drops a projection that merging made idle",
    "SELECT id, a, b, s, f FROM (SELECT f, s, b, a, id FROM t) AS x",
    "Scan(t)",
  );
  ignores("keeps one that reorders", "SELECT a, id, b, s, f FROM t");
});
