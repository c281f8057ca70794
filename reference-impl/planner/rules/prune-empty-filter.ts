import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { emptyLike } from "../support/build.js";
import { rejectsAll } from "../support/expressions.js";

/**
 * Filter[FALSE](x) => Empty
 *
 * No row passes.
 */
export const pruneEmptyFilter = defineRule({
  name: "PruneEmptyFilter",
  match: (plan) => (plan.kind === "filter" && rejectsAll(plan.predicate) ? plan : undefined),
  rewrite: (filter): Plan => emptyLike(filter),
});
