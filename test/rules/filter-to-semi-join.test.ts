import { ruleTests } from "../planner/planning.js";

describe("FilterToSemiJoin", () => {
  const { fires, declines } = ruleTests("FilterToSemiJoin");

  fires(
    "joins on the operands of IN",
    "SELECT id FROM t WHERE (a, b) IN (SELECT a, b FROM u)",
    "Join([AND(=($1, $3), =($2, $4))], [semi])",
  );
  fires(
    "lifts the correlation of SOME",
    "SELECT id FROM t WHERE a > SOME (SELECT u.a + 1 FROM u WHERE u.b = t.b)",
    "Join([AND(>($1, +($3, 1)), =($4, $2))], [semi])",
  );
  declines("isDecorrelated", "SELECT id FROM t WHERE a IN (SELECT COUNT(*) FROM u WHERE u.b = t.b)");
  declines("isDeterministic", "SELECT id FROM t WHERE a + RAND() IN (SELECT a FROM u)");
});
