import { allOf, predicate } from "../../../spec/model/expr.js";
import { freeColumnsOf } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { eachConjunct, isDeterministic } from "../support/expressions.js";
import { isJoinable, subqueryJoin } from "../support/subquery-join.js";

/**
 * Filter[v NOT IN (q)](x) => AntiJoin[(v = q's column) IS NOT FALSE](x, q), and likewise ALL and NOT EXISTS
 *
 * NOT IN is TRUE only when the comparison is FALSE for every row of q, so a NULL comparison must
 * count as a partner. Simplification removes the test where nothing can be NULL.
 */
export const filterToAntiJoin = defineRule({
  name: "FilterToAntiJoin",
  match: (plan) =>
    plan.kind === "filter"
      ? eachConjunct(plan.predicate).flatMap(({ conjunct, rest }) =>
          conjunct.kind === "call" && conjunct.fn === "not" && isJoinable(conjunct.args[0])
            ? [subqueryJoin(plan, conjunct.args[0], rest)]
            : [],
        )
      : undefined,
  requires: {
    // A join's input cannot read the other input's columns.
    isDecorrelated: ({ right }) => freeColumnsOf(right).length === 0,
    // It would be drawn once for each pair, not once for each row.
    isDeterministic: ({ comparison }) => isDeterministic(comparison),
  },
  rewrite: ({ filter, rest, right, correlation, comparison }) => {
    const condition = allOf([predicate("is_not_false", comparison), ...correlation]);
    return filtered({ kind: "join", joinType: "anti", left: filter.input, right, condition }, rest);
  },
});
