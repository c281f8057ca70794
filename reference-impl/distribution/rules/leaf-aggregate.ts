import { canSplit, splitAggregate } from "../../planner/aggregate-split.js";
import { isOn } from "../../planner/planning.js";
import { defineRule } from "../../planner/rule.js";
import { shuffle } from "../exchanges.js";

/**
 * Aggregate(Exchange(x)) => Final(Exchange(Leaf(x)))
 *
 * Each worker reduces its own rows to one state for each group, and only the states move.
 */
export const leafAggregate = defineRule({
  name: "LeafAggregate",
  match: (aggregate) =>
    aggregate.kind === "aggregate" &&
    aggregate.input.kind === "exchange" &&
    aggregate.input.strategy !== "identity"
      ? { aggregate, exchange: aggregate.input }
      : undefined,
  requires: {
    // Two workers may each count one value, so COUNT(DISTINCT x, y) is not the sum of their counts.
    statesMerge: ({ aggregate }) => canSplit(aggregate),
  },
  when: {
    leafNotSkipped: ({ aggregate }) =>
      aggregate.keys.length === 0 || !isOn(aggregate.hints?.aggoptions?.is_skip_leaf_stage_group_by),
  },
  rewrite: ({ aggregate, exchange }) =>
    splitAggregate({ ...aggregate, input: exchange.input }, (leaf) => shuffle(leaf, exchange.keys)),
});
