import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { branchValues } from "../support/branches.js";
import { emptyLike, isEmpty, projected } from "../support/build.js";

/**
 * UnionAll(a, Empty, b) => UnionAll(a, b), and UnionAll(a, Empty) => a
 *
 * An empty branch adds no row.
 */
export const pruneEmptyUnion = defineRule({
  name: "PruneEmptyUnion",
  match: (plan) =>
    plan.kind === "setOp" && plan.op === "union" && plan.inputs.some(isEmpty)
      ? { union: plan, kept: plan.inputs.filter((branch) => !isEmpty(branch)) }
      : undefined,
  requires: {
    // A lone branch of UNION must still lose its duplicates. UnionToDistinct makes that explicit.
    leavesNoLoneDistinctBranch: ({ union, kept }) => union.all || kept.length !== 1,
  },
  rewrite: ({ union, kept }): Plan => {
    if (kept.length === 0) return emptyLike(union);
    return kept.length === 1
      ? projected(kept[0], union.columns, branchValues(union, kept[0]))
      : { ...union, inputs: kept };
  },
});
