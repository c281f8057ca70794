import { ruleTests } from "../planner/planning.js";

describe("AggregateReduceFunctions", () => {
  const { fires, ignores } = ruleTests("AggregateReduceFunctions");

  fires(
    "needs no CASE for a NOT NULL sum of a group",
    "SELECT b, SUM(a) FROM t GROUP BY b",
    "agg#0=[$SUM0($1)], [LEAF]",
  );
  fires("restores NULL for a sum of nothing", "SELECT SUM(a) FROM t", "CASE(=($1, 0), null:BIGINT, $0)");
  fires(
    "shares calls between SUM, AVG and COUNT",
    "SELECT a, SUM(b), AVG(b), COUNT(b) FROM t GROUP BY a",
    "agg#0=[$SUM0($2)], agg#1=[COUNT($2)], [LEAF]",
  );
  fires("averages decimals", "SELECT AVG(d) FROM u", "agg#0=[$SUM0($3)], agg#1=[COUNT($3)], [LEAF]");
  ignores("leaves DISTINCT calls", "SELECT SUM(DISTINCT a), AVG(DISTINCT a) FROM t");
});
