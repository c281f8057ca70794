import { allOf } from "../../../spec/model/expr.js";
import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { isDeterministic, movableConjuncts } from "../support/expressions.js";

/**
 * Filter[p](InnerJoin[c](a, b)) => InnerJoin[c AND p](a, b)
 *
 * An inner join is a filter over all pairs of rows.
 */
export const filterIntoJoinCondition = defineRule({
  name: "FilterIntoJoinCondition",
  match: (plan) => {
    if (plan.kind !== "filter" || plan.input.kind !== "join" || plan.input.lateral) return undefined;
    const join = plan.input;
    return movableConjuncts(plan.predicate).map((part) => ({ ...part, join }));
  },
  requires: {
    // An outer join keeps, with NULLs, a row whose pairs all fail.
    isInner: ({ join }) => join.joinType === "inner",
  },
  when: {
    isDeterministic: ({ conjunct }) => isDeterministic(conjunct),
  },
  rewrite: ({ join, conjunct, rest }) =>
    filtered({ ...join, condition: allOf([join.condition, conjunct]) }, rest),
});
