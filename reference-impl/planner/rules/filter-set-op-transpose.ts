import { mapInputs, substitute } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { branchDefinitions } from "../support/branches.js";
import { filtered } from "../support/build.js";
import { isDeterministic, movableConjuncts } from "../support/expressions.js";

/**
 * Filter[p](SetOp(a, b)) => SetOp(Filter[p](a), Filter[p](b))
 *
 * How often a row occurs in the result depends only on how often it occurs in each input, and the
 * filter removes all copies of a row or none.
 */
export const filterSetOpTranspose = defineRule({
  name: "FilterSetOpTranspose",
  match: (plan) => {
    if (plan.kind !== "filter" || plan.input.kind !== "setOp") return undefined;
    const setOp = plan.input;
    return movableConjuncts(plan.predicate).map((part) => ({ ...part, setOp }));
  },
  requires: {
    // It would keep some copies of a row and drop others.
    isDeterministic: ({ conjunct }) => isDeterministic(conjunct),
  },
  rewrite: ({ setOp, conjunct, rest }) =>
    filtered(
      mapInputs(setOp, (branch) =>
        filtered(branch, [substitute(conjunct, branchDefinitions(setOp, branch))]),
      ),
      rest,
    ),
});
