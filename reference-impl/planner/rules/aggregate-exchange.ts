import { groupingSetsOf, type Aggregate } from "../../../spec/model/plan.js";
import { hashed } from "../support/exchanges.js";
import { defineRule } from "../driver/rule.js";
import { narrowed } from "../support/build.js";
import { columnsRead } from "../support/grouping.js";

/**
 * Aggregate(x) => DIRECT(Exchange[the keys that every grouping set has](x))
 *
 * The rows of any one group agree on those keys, so they meet. With no such key, all rows do.
 */
export const aggregateExchange = defineRule({
  name: "AggregateExchange",
  match: (plan) => (plan.kind === "aggregate" ? plan : undefined),
  rewrite: (aggregate): Aggregate => {
    const { input, keys } = aggregate;
    const read = columnsRead(aggregate);
    const shipped = read.length === 0 || input.kind === "project" ? input : narrowed(input, read);
    const common = keys.filter((key) => groupingSetsOf(aggregate).every((set) => set.includes(key)));
    return { ...aggregate, input: hashed(shipped, common), phase: "direct" };
  },
});
