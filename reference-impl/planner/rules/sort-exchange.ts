import type { Plan, Sort } from "../../../spec/model/plan.js";
import { exchanged } from "../support/exchanges.js";
import { defineRule } from "../driver/rule.js";

/** Above this many rows, sorting on each worker as well costs more than it saves. */
const DEFAULT_COPY_THRESHOLD = 10_000;

/**
 * Sort[offset, fetch](x) => Sort[offset, fetch](Exchange[gather](Sort[fetch offset + fetch](x)))
 *
 * One worker sees all rows. A row among the first n of all is among the first n of its own worker,
 * so each worker may send only those.
 */
export const sortExchange = defineRule({
  name: "SortExchange",
  match: (plan) => (plan.kind === "sort" ? plan : undefined),
  rewrite: (sort, { options }): Sort => {
    const { input, keys, offset = 0, fetch } = sort;
    const gathered = (sent: Plan): Plan => ({ ...exchanged(sent, "gather"), order: keys });
    const threshold = Number(options.sortexchangecopythreshold ?? DEFAULT_COPY_THRESHOLD);
    if (fetch === undefined || (keys.length > 0 && offset + fetch > threshold))
      return { ...sort, input: gathered(input) };
    return { ...sort, offset, input: gathered({ kind: "sort", input, keys, fetch: offset + fetch }) };
  },
});
