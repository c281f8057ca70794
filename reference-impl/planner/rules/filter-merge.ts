import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";

/**
 * Filter[p](Filter[q](x)) => Filter[q AND p](x)
 *
 * A row passes both filters exactly when both predicates are TRUE.
 */
export const filterMerge = defineRule({
  name: "FilterMerge",
  match: (plan) =>
    plan.kind === "filter" && plan.input.kind === "filter" ? { upper: plan, lower: plan.input } : undefined,
  rewrite: ({ upper, lower }) => filtered(lower.input, [lower.predicate, upper.predicate]),
});
