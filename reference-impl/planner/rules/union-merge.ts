import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { isUnionAll } from "../support/branches.js";

/**
 * UnionAll(UnionAll(a, b), c) => UnionAll(a, b, c)
 *
 * Concatenation is associative.
 */
export const unionMerge = defineRule({
  name: "UnionMerge",
  match: (plan) =>
    isUnionAll(plan)
      ? plan.inputs.flatMap((inner, index) =>
          inner.kind === "setOp" && inner.op === "union" ? [{ outer: plan, inner, index }] : [],
        )
      : undefined,
  requires: {
    // The outer union would not remove what the inner one did.
    innerKeepsDuplicates: ({ inner }) => inner.all,
  },
  rewrite: ({ outer, inner, index }): Plan => ({
    ...outer,
    inputs: outer.inputs.toSpliced(index, 1, ...inner.inputs),
  }),
});
