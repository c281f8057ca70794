import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { emptyLike, isEmpty } from "../support/build.js";
import { hasEmptyGroupingSet } from "../support/grouping.js";

/**
 * Filter, Project, Window or Aggregate(Empty) => Empty
 *
 * Each of their output rows stems from an input row.
 */
export const pruneEmptyInput = defineRule({
  name: "PruneEmptyInput",
  match: (plan): Plan | undefined =>
    (plan.kind === "filter" ||
      plan.kind === "project" ||
      plan.kind === "window" ||
      plan.kind === "aggregate") &&
    isEmpty(plan.input)
      ? plan
      : undefined,
  requires: {
    // COUNT(*) of nothing is one row that says 0.
    hasNoGrandTotal: (plan) => plan.kind !== "aggregate" || !hasEmptyGroupingSet(plan),
  },
  rewrite: (plan): Plan => emptyLike(plan),
});
