/** Splits an aggregate into a LEAF on each worker and a FINAL that merges their states. */
import { stateType } from "../../../spec/model/aggregate-functions.js";
import { ref } from "../../../spec/model/expr.js";
import { newColumn, type Aggregate, type Plan } from "../../../spec/model/plan.js";
import { reaggregationOf } from "../../../spec/model/reaggregation.js";
import { isSimpleGrouping } from "./grouping.js";

/** Whether every call has a state that workers can merge. */
export function callsMerge({ calls }: Aggregate): boolean {
  return calls.every((call) => reaggregationOf(call.fn, "split") && !call.distinct && !call.withinDistinct);
}

export function canSplit(aggregate: Aggregate): boolean {
  return isSimpleGrouping(aggregate) && callsMerge(aggregate);
}

/** `exchange` must bring the states of each group to one worker. Both phases keep the aggregate's trim. */
export function splitAggregate(aggregate: Aggregate, exchange: (leaf: Aggregate) => Plan): Aggregate {
  const { calls, trim, leafReturnsFinal } = aggregate;
  const states = calls.map(({ column, fn }) =>
    newColumn(column.name, leafReturnsFinal ? column.type : stateType(fn, column.type)),
  );
  const stateIds = new Map(calls.map(({ column }, index) => [column.id, states[index].id]));
  const order = trim?.order?.map((key) => ({ ...key, column: stateIds.get(key.column) ?? key.column }));
  const leaf: Aggregate = {
    ...aggregate,
    phase: "leaf",
    calls: calls.map((call, index) => ({ ...call, column: states[index] })),
    ...(trim && order && { trim: { ...trim, order } }),
  };
  return {
    ...aggregate,
    phase: "final",
    input: exchange(leaf),
    // Arguments after the first are constants, such as a percent, but for those that COUNT tests for NULL.
    calls: calls.map(({ column, fn, args }, index) => ({
      column,
      fn,
      args: [ref(states[index]), ...(fn === "count" ? [] : args.slice(1))],
    })),
  };
}
