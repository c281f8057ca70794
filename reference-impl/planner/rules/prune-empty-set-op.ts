import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { emptyLike, isEmpty } from "../support/build.js";

/**
 * Intersect(a, Empty) => Empty, and Except(Empty, b) => Empty
 *
 * The result is part of the empty input.
 */
export const pruneEmptySetOp = defineRule({
  name: "PruneEmptySetOp",
  match: (plan) =>
    plan.kind === "setOp" && plan.op !== "union" && plan.inputs.some(isEmpty) ? plan : undefined,
  requires: {
    // EXCEPT of nothing removes nothing.
    resultIsPartOfEmptyInput: ({ op, inputs }) => op === "intersect" || isEmpty(inputs[0]),
  },
  rewrite: (setOp): Plan => emptyLike(setOp),
});
