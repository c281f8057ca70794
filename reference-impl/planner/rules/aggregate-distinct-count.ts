import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";

/**
 * COUNT(DISTINCT x) => DISTINCTCOUNT(x)
 *
 * The two are equal, but DISTINCTCOUNT's state is a set, which workers can merge.
 */
export const aggregateDistinctCount = defineRule({
  name: "AggregateDistinctCount",
  match: (plan) =>
    plan.kind === "aggregate"
      ? plan.calls.flatMap((count, index) =>
          count.fn === "count" && count.distinct && count.args.length === 1 && !count.withinDistinct
            ? [{ aggregate: plan, count, index }]
            : [],
        )
      : undefined,
  rewrite: ({ aggregate, count, index }): Plan => ({
    ...aggregate,
    calls: aggregate.calls.with(index, { ...count, fn: "distinct_count", distinct: false }),
  }),
});
