import { callsMerge, splitAggregate } from "../support/aggregate-split.js";
import { hashed, isUnmoved } from "../support/exchanges.js";
import { defineRule } from "../driver/rule.js";
import { aggregateHint, isSimpleGrouping } from "../support/grouping.js";

/**
 * Aggregate(x) => FINAL(Exchange[keys](LEAF(x)))
 *
 * Each worker reduces its rows to one state for each group, and the exchange brings a group's states together.
 */
export const aggregateSplit = defineRule({
  name: "AggregateSplit",
  match: (plan) => (plan.kind === "aggregate" && isSimpleGrouping(plan) ? plan : undefined),
  requires: {
    // A value that two workers hold would be added twice by SUM(DISTINCT x).
    callsMerge,
  },
  when: {
    leafIsNotSkipped: (aggregate) =>
      aggregate.keys.length === 0 || aggregateHint(aggregate, "is_skip_leaf_stage_group_by") !== "true",
  },
  rewrite: (aggregate) => {
    // Like every hint about storage, this one holds only until an exchange moves the rows.
    const finishesAtLeaf =
      aggregateHint(aggregate, "is_leaf_return_final_result") === "true" &&
      aggregate.calls.every(({ fn }) => fn !== "percentile") &&
      isUnmoved(aggregate.input, []);
    return splitAggregate(finishesAtLeaf ? { ...aggregate, leafReturnsFinal: true } : aggregate, (leaf) =>
      hashed(leaf, leaf.keys),
    );
  },
});
