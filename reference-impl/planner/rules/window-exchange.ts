import { outputIds, type Plan } from "../../../spec/model/plan.js";
import { hashed } from "../support/exchanges.js";
import { defineRule } from "../driver/rule.js";

/**
 * Window(x) => Window(Exchange[partition keys, sorted by the window's order](x))
 *
 * The rows of a partition meet, in order. With no partition key, all rows do.
 */
export const windowExchange = defineRule({
  name: "WindowExchange",
  match: (plan) => (plan.kind === "window" ? plan : undefined),
  rewrite: (window): Plan => {
    const { input, partitionBy, orderBy } = window;
    const exchange = hashed(
      input,
      outputIds(input).filter((id) => partitionBy.includes(id)),
    );
    // Within a partition, its own keys order nothing.
    const isSorted = orderBy.every(({ column }) => partitionBy.includes(column));
    return { ...window, input: isSorted ? exchange : { ...exchange, order: orderBy } };
  },
});
