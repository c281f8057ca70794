import { outputIds, outputOf } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { narrowed } from "../support/build.js";

/**
 * Aggregate[b, a](x) => Project[b, a](Aggregate[a, b](x))
 *
 * The order of the keys does not change the groups. EXPLAIN text can only say ascending input order.
 */
export const aggregateKeyOrder = defineRule({
  name: "AggregateKeyOrder",
  match: (plan) => {
    if (plan.kind !== "aggregate") return undefined;
    const keys = outputIds(plan.input).filter((id) => plan.keys.includes(id));
    return keys.some((id, index) => id !== plan.keys[index]) ? { aggregate: plan, keys } : undefined;
  },
  rewrite: ({ aggregate, keys }) => narrowed({ ...aggregate, keys }, outputOf(aggregate)),
});
