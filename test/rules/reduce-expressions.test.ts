import { ruleTests } from "../planner/planning.js";

describe("ReduceExpressions", () => {
  const { fires, ignores } = ruleTests("ReduceExpressions");

  fires("reduces b IN (3, 1, 3)", "SELECT * FROM t WHERE b IN (3, 1, 3)", "Filter([SEARCH($2, Sarg[1, 3])])");
  fires(
    "reduces b NOT IN (1, 2)",
    "SELECT * FROM t WHERE b NOT IN (1, 2)",
    "Filter([SEARCH($2, Sarg[(-∞..1), (1..2), (2..+∞)])])",
  );
  fires(
    "reduces b > 1 AND 5 >= b AND f",
    "SELECT * FROM t WHERE b > 1 AND 5 >= b AND f",
    "Filter([AND(SEARCH($2, Sarg[(1..5]]), $4)])",
  );
  fires("reduces b >= 2 AND b <= 2", "SELECT * FROM t WHERE b >= 2 AND b <= 2", "Filter([=($2, 2)])");
  fires("reduces b < 2 OR b > 2", "SELECT * FROM t WHERE b < 2 OR b > 2", "Filter([<>($2, 2)])");
  fires("reduces b < 2 OR b = 2", "SELECT * FROM t WHERE b < 2 OR b = 2", "Filter([<=($2, 2)])");
  fires("reduces b < 2 OR b >= 2", "SELECT * FROM t WHERE b < 2 OR b >= 2", "Filter([IS NOT NULL($2)])");
  fires("reduces b = b", "SELECT * FROM t WHERE b = b", "Filter([IS NOT NULL($2)])");
  fires(
    "reduces f = FALSE AND a > -1 + 2 * 3",
    "SELECT * FROM t WHERE f = FALSE AND a > -1 + 2 * 3",
    "Filter([AND(>($1, 5), NOT($4))])",
  );
  fires(
    "reduces NOT (f AND b IS NULL)",
    "SELECT * FROM t WHERE NOT (f AND b IS NULL)",
    "Filter([OR(NOT($4), IS NOT NULL($2))])",
  );
  fires(
    "reduces (a > 1) IS NOT TRUE AND a IS NOT NULL",
    "SELECT * FROM t WHERE (a > 1) IS NOT TRUE AND a IS NOT NULL",
    "Filter([<=($1, 1)])",
  );
  fires(
    "reduces CASE WHEN 1 > 2 THEN a WHEN 'x' < 'y' THEN b ELSE id END = COALESCE(a, 0)",
    "SELECT * FROM t WHERE CASE WHEN 1 > 2 THEN a WHEN 'x' < 'y' THEN b ELSE id END = COALESCE(a, 0)",
    "Filter([=($2, $1)])",
  );
  fires(
    "reduces b > CAST(1 AS BIGINT) OR b = NULL",
    "SELECT * FROM t WHERE b > CAST(1 AS BIGINT) OR b = NULL",
    "Filter([>($2, 1:BIGINT)])",
  );
  fires(
    "keeps NULL where a value is shown",
    "SELECT b < 1 AND b > 2 AS never, b < 2 OR b > 1 AS always FROM t",
    "never=[AND(IS NULL($2), null",
  );
  ignores("keeps p OR NOT p for a nullable p", "SELECT * FROM t WHERE f OR NOT f");
  ignores("does not merge two volatile calls", "SELECT * FROM t WHERE RAND() < 0.5E0 AND RAND() < 0.5E0");
  ignores("leaves an overflow to the engine", "SELECT 2147483647 + 1 FROM t");
});
