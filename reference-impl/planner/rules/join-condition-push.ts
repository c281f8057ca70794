import { allOf } from "../../../spec/model/expr.js";
import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { isDeterministic, movableConjuncts, readsOnly } from "../support/expressions.js";
import { isPreserved, sidesOf } from "../support/joins.js";

/**
 * Join[c AND p(b)](a, b) => Join[c](a, Filter[p](b))
 *
 * A row that fails p has no partner, so it plays no part in the result.
 */
export const joinConditionPush = defineRule({
  name: "JoinConditionPush",
  match: (join) =>
    join.kind === "join"
      ? movableConjuncts(join.condition).flatMap((part) =>
          sidesOf(join)
            .filter((side) => readsOnly(part.conjunct, join[side]))
            .map((side) => ({ ...part, join, side })),
        )
      : undefined,
  requires: {
    // An outer or anti join outputs the very rows that have no partner.
    sideIsNotPreserved: ({ join, side }) => !isPreserved(join, side),
    // It would be drawn once for each row, not once for each pair.
    isDeterministic: ({ conjunct }) => isDeterministic(conjunct),
  },
  when: {
    // A mark join tells NULL from FALSE, and is left as written.
    isNotMarkJoin: ({ join }) => join.joinType !== "mark",
  },
  rewrite: ({ join, side, conjunct, rest }): Plan => ({
    ...join,
    [side]: filtered(join[side], [conjunct]),
    condition: allOf(rest),
  }),
});
