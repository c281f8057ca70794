import { ruleTests } from "../planner/planning.js";

describe("AggregateExtractFilter", () => {
  const { fires, declines, ignores } = ruleTests("AggregateExtractFilter");

  fires(
    "ends as a SEARCH above the scan beneath a join",
    "SELECT MAX(t.a) FILTER (WHERE u.b = 1), COUNT(*) FILTER (WHERE u.b = 2) FROM t JOIN u ON t.id = u.id",
    "Filter([SEARCH($2, Sarg[1, 2])]) Scan(u)",
  );
  declines("isGrandTotal", "SELECT a, COUNT(*) FILTER (WHERE f) FROM t GROUP BY a");
  declines("everyCallIsFiltered", "SELECT COUNT(*) FILTER (WHERE f), COUNT(*) FROM t");
  declines("conditionsAreDeterministic", "SELECT COUNT(*) FILTER (WHERE RAND() < 0.5) FROM t");
  ignores(
    "recognises a narrower WHERE",
    "SELECT COUNT(*) FILTER (WHERE a > 1), COUNT(*) FILTER (WHERE f) FROM t WHERE a > 5 AND b = 1",
  );
  ignores(
    "recognises its filter below a join",
    "SELECT COUNT(*) FILTER (WHERE u.b = 1), COUNT(*) FILTER (WHERE u.b = 2) FROM t JOIN u ON t.id = u.id WHERE u.b IN (2, 1)",
  );
  ignores(
    "recognises its filter in every branch of a union",
    "SELECT COUNT(*) FILTER (WHERE b > 1 OR a = 1) FROM (SELECT a, b FROM t UNION ALL SELECT a, b FROM u) AS x WHERE b > 2 OR a = 1",
  );
  fires(
    "does not trust a filter on an outer join's null-extended side",
    "SELECT COUNT(*) FILTER (WHERE u.a > 1) FROM t LEFT JOIN u ON t.id = u.id AND u.a > 1",
    "Filter([>($2, 1)]) Join",
  );
});
