import { ruleTests } from "../planner/planning.js";

describe("ColumnPruning", () => {
  const { fires } = ruleTests("ColumnPruning");

  fires(
    "projects the inputs of a join",
    "SELECT t.s FROM t JOIN u ON t.a = u.b",
    "Project(a=[$1], s=[$3]) Scan(t) Exchange([hash[0]]) Project(b=[$2]) Scan(u)",
  );
  fires("keeps one column where none is read", "SELECT COUNT(*) FROM t, u", "Project(id=[$0]) Scan(t)");
  fires(
    "keeps what a lateral input reads",
    "SELECT n FROM t, LATERAL (SELECT MAX(u.a) AS n FROM u WHERE u.b = t.b) AS x",
    "Project(b=[$2]) Scan(t)",
  );
  fires(
    "drops an unread call",
    "SELECT a FROM (SELECT a, MAX(b) AS m FROM t GROUP BY a HAVING MIN(b) > 0) AS x",
    "agg#0=[MIN($2)], [LEAF]",
  );
});
