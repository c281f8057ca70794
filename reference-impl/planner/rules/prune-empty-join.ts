import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { emptyLike, isEmpty } from "../support/build.js";
import { isPreserved } from "../support/joins.js";

/**
 * Join(a, Empty) => Empty, and likewise for the left input
 *
 * There is no pair of rows.
 */
export const pruneEmptyJoin = defineRule({
  name: "PruneEmptyJoin",
  match: (join) => {
    if (join.kind !== "join") return undefined;
    const other = { left: "right", right: "left" } as const;
    return (["left", "right"] as const)
      .filter((side) => isEmpty(join[side]))
      .map((side) => ({ join, other: other[side] }));
  },
  requires: {
    // An outer or anti join outputs the rows that have no partner, which is all of them.
    otherSideIsNotPreserved: ({ join, other }) => !isPreserved(join, other),
  },
  rewrite: ({ join }): Plan => emptyLike(join),
});
