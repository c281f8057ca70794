import type { Aggregate, AggregateCall } from "../../../../spec/model/plan.js";
import { canSplit, splitAggregate } from "../../support/aggregate-split.js";
import { isOn } from "../../driver/planning.js";
import { defineRule } from "../../driver/rule.js";
import { hashed } from "../../support/exchanges.js";
import { partitioningsIn } from "../layout/derive.js";
import { isIntact } from "../layout/distribution.js";

/** Distinct counts add up when the counted column alone places a row, since no value is then on two workers. */
function countsAddUp({ input, calls }: Aggregate): boolean {
  const addsUp = ({ fn, args: [counted] }: AggregateCall): boolean =>
    fn === "distinct_count" &&
    counted.kind === "column" &&
    partitioningsIn(input).some((layout) => isIntact(layout) && layout.keys.join() === String(counted.id));
  return calls.length > 0 && calls.every(addsUp);
}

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
  rewrite: ({ aggregate, exchange }) => {
    const local = { ...aggregate, input: exchange.input };
    const leafReturnsFinal =
      isOn(aggregate.hints?.aggoptions?.is_leaf_return_final_result) && countsAddUp(local);
    return splitAggregate({ ...local, leafReturnsFinal }, (leaf) => hashed(leaf, exchange.keys));
  },
});
