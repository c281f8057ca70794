import { allOf } from "../../../spec/model/expr.js";
import { freeColumnsOf } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { eachConjunct, isDeterministic } from "../support/expressions.js";
import { isJoinable, subqueryJoin } from "../support/subquery-join.js";

/**
 * Filter[v IN (q)](x) => SemiJoin[v = q's column](x, q), and likewise SOME and EXISTS
 *
 * Both keep a row exactly when some row of q makes the comparison TRUE. The filters by which q
 * reads the outer row become part of the join's condition.
 */
export const filterToSemiJoin = defineRule({
  name: "FilterToSemiJoin",
  match: (plan) =>
    plan.kind === "filter"
      ? eachConjunct(plan.predicate).flatMap(({ conjunct, rest }) =>
          isJoinable(conjunct) ? [subqueryJoin(plan, conjunct, rest)] : [],
        )
      : undefined,
  requires: {
    // A join's input cannot read the other input's columns.
    isDecorrelated: ({ right }) => freeColumnsOf(right).length === 0,
    // It would be drawn once for each pair, not once for each row.
    isDeterministic: ({ comparison }) => isDeterministic(comparison),
  },
  rewrite: ({ filter, rest, right, correlation, comparison }) =>
    filtered(
      {
        kind: "join",
        joinType: "semi",
        left: filter.input,
        right,
        condition: allOf([comparison, ...correlation]),
      },
      rest,
    ),
});
