import { ruleTests } from "../planner/planning.js";

describe("FilterToAntiJoin", () => {
  const { fires, declines } = ruleTests("FilterToAntiJoin");

  fires(
    "lets a NULL stop NOT IN",
    "SELECT b FROM t WHERE b NOT IN (SELECT b FROM u)",
    "Join([IS NOT FALSE(=($0, $1))], [anti])",
  );
  fires(
    "needs a plain equality where nothing is NULL",
    "SELECT a FROM t WHERE a NOT IN (SELECT a FROM u)",
    "Join([=($0, $1)], [anti])",
  );
  declines(
    "isDecorrelated",
    "SELECT id FROM t WHERE NOT EXISTS (SELECT 1 FROM u WHERE u.b = t.b LIMIT 1 OFFSET 1)",
  );
  declines("isDeterministic", "SELECT id FROM t WHERE a + RAND() NOT IN (SELECT a FROM u)");
});
