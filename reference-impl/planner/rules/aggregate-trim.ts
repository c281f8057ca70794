import { outputIds, type Aggregate, type Plan, type Sort } from "../../../spec/model/plan.js";
import { mapInputs } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { aggregateHint } from "../support/grouping.js";

export interface LimitedAggregate {
  readonly sort: Sort;
  readonly aggregate: Aggregate;
  /** The rows that the sort reads before it stops. */
  readonly limit: number;
}

/**
 * Limit[n](Aggregate(x)) => Limit[n](Aggregate[keep n groups on each worker](x))
 *
 * Without calls, a group that one worker drops loses nothing: any n groups, or the first n in key
 * order, still arrive. With calls the trim is approximate above 5,000 groups, so a hint must ask for it.
 */
export const aggregateTrim = defineRule({
  name: "AggregateTrim",
  match: (plan): LimitedAggregate | undefined => {
    if (plan.kind !== "sort" || !plan.fetch) return undefined;
    const aggregate = plan.input.kind === "project" ? plan.input.input : plan.input;
    if (
      aggregate.kind !== "aggregate" ||
      aggregate.trim ||
      aggregate.keys.length === 0 ||
      aggregate.groupingSets
    )
      return undefined;
    return { sort: plan, aggregate, limit: plan.fetch + (plan.offset ?? 0) };
  },
  requires: {
    // A group that one worker drops and another keeps would be counted in part.
    losesNoPartialResult: ({ sort, aggregate }) =>
      aggregate.calls.length === 0 ||
      (sort.keys.length > 0 && aggregateHint(aggregate, "is_enable_group_trim") === "true"),
  },
  when: {
    ordersByItsColumns: ({ sort, aggregate }) =>
      sort.keys.every(({ column }) => outputIds(aggregate).includes(column)),
    isNotSwitchedOff: ({ aggregate }) => aggregateHint(aggregate, "is_enable_group_trim") !== "false",
  },
  rewrite: ({ sort, aggregate, limit }) => {
    const trimmed: Plan = {
      ...aggregate,
      trim: { limit, ...(sort.keys.length > 0 && { order: sort.keys }) },
    };
    return mapInputs(sort, (input) => (input === aggregate ? trimmed : mapInputs(input, () => trimmed)));
  },
});
