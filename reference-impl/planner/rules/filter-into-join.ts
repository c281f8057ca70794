import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { isDeterministic, movableConjuncts, readsOnly } from "../support/expressions.js";
import { isNullExtended, sidesOf } from "../support/joins.js";

/**
 * Filter[p(a)](Join(a, b)) => Join(Filter[p](a), b)
 *
 * Every output row copies one row of that side, and stands or falls with it.
 */
export const filterIntoJoin = defineRule({
  name: "FilterIntoJoin",
  match: (plan) => {
    if (plan.kind !== "filter" || plan.input.kind !== "join") return undefined;
    const join = plan.input;
    // The right side of a semi or anti join supplies no output row.
    const sides = sidesOf(join).filter(
      (side) => side === "left" || !["semi", "anti", "mark"].includes(join.joinType),
    );
    return movableConjuncts(plan.predicate).flatMap((part) =>
      sides.filter((side) => readsOnly(part.conjunct, join[side])).map((side) => ({ ...part, join, side })),
    );
  },
  requires: {
    // A row that the filter removed below would come back as NULLs.
    sideIsNotNullExtended: ({ join, side }) => !isNullExtended(join, side),
    // It would be drawn once for each input row, not once for each output row.
    isDeterministic: ({ conjunct }) => isDeterministic(conjunct),
  },
  rewrite: ({ join, side, conjunct, rest }) =>
    filtered({ ...join, [side]: filtered(join[side], [conjunct]) }, rest),
});
