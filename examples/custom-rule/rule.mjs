import { defineRule, nodesOf } from "relcheck";

const size = (plan) => nodesOf(plan).length;

/**
 * SetOp(large, small) => SetOp(small, large)
 *
 * The bug: UNION and INTERSECT may swap their inputs, but EXCEPT may not.
 */
export const buggy = defineRule({
  name: "SetOpSmallerFirst",
  match: (plan) => (plan.kind === "setOp" && plan.inputs.length === 2 ? plan : undefined),
  when: { largerIsFirst: ({ inputs }) => size(inputs[0]) > size(inputs[1]) },
  rewrite: (setOp) => ({ ...setOp, inputs: setOp.inputs.toReversed() }),
});

export const fixed = defineRule({
  ...buggy.definition,
  requires: { commutes: ({ op }) => op !== "except" },
});
