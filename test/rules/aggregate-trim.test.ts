import { ruleTests } from "../planner/planning.js";

describe("AggregateTrim", () => {
  const { fires, declines } = ruleTests("AggregateTrim");

  fires(
    "keeps offset + fetch groups",
    "SELECT DISTINCT a FROM t LIMIT 2 OFFSET 1",
    "[LEAF], collations=[[]], limit=[3])",
  );
  fires(
    "orders by a call when a hint asks",
    "SELECT /*+ aggOptions(is_enable_group_trim='true') */ COUNT(*) AS n FROM t GROUP BY a ORDER BY n DESC LIMIT 2",
    "[LEAF], collations=[[1 DESC]], limit=[2])",
  );
  declines("losesNoPartialResult", "SELECT a, COUNT(*) FROM t GROUP BY a LIMIT 2");
  declines("ordersByItsColumns", "SELECT a % 2 AS n FROM t GROUP BY a ORDER BY n LIMIT 2");
  declines(
    "isNotSwitchedOff",
    "SELECT /*+ aggOptions(is_enable_group_trim='false') */ DISTINCT a FROM t LIMIT 2",
  );
});
