import type { Plan } from "../../../spec/model/plan.js";
import { isUnmoved } from "../support/exchanges.js";
import { defineRule } from "../driver/rule.js";
import { aggregateHint, isSimpleGrouping } from "../support/grouping.js";

/**
 * Aggregate(x) => DIRECT(x), under the hint is_partitioned_by_group_by_keys
 *
 * The hint asserts that the stored rows of a group share a worker, so each worker's groups are whole.
 */
export const aggregatePartitioned = defineRule({
  name: "AggregatePartitioned",
  match: (plan) =>
    plan.kind === "aggregate" &&
    plan.keys.length > 0 &&
    isSimpleGrouping(plan) &&
    aggregateHint(plan, "is_partitioned_by_group_by_keys") === "true" &&
    // The hint speaks of storage, and says nothing of rows that the planner's own exchanges have moved.
    isUnmoved(plan.input, plan.keys)
      ? plan
      : undefined,
  rewrite: (aggregate): Plan => ({ ...aggregate, phase: "direct" }),
});
