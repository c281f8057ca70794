import { ruleTests } from "../planner/planning.js";

describe("JoinLocal", () => {
  const { fires, ignores } = ruleTests("JoinLocal");

  fires(
    "reads a lookup table in place",
    "SELECT /*+ joinOptions(join_strategy='lookup') */ t.a, u.a FROM t JOIN u ON t.id = u.id",
    "Scan(t) Project(id=[$0], a=[$1]) Scan(u)",
  );
  ignores(
    "does not when only pruning has left a bare table, of which the hint says nothing",
    "SELECT /*+ joinOptions(join_strategy='lookup') */ t.a FROM t JOIN (SELECT id, COUNT(*) OVER () AS n FROM u) s ON t.id = s.id",
  );
  ignores(
    "does not when unmatched right rows are output",
    "SELECT /*+ joinOptions(join_strategy='lookup') */ t.a, u.a FROM t RIGHT JOIN u ON t.id = u.id",
  );
});
