import type { Exchange, Sort } from "../../../../spec/model/plan.js";
import { defineRule } from "../../driver/rule.js";

interface Match {
  readonly sort: Sort;
  readonly exchange: Exchange;
  readonly fetch: number;
}

/**
 * Sort(Exchange(x)) => Sort(Exchange(Sort(x)))
 *
 * A row among the first offset + fetch of all is among the first offset + fetch of its own worker.
 */
export const localLimit = defineRule<Match>({
  name: "LocalLimit",
  match: (sort) =>
    sort.kind === "sort" && sort.fetch !== undefined && sort.input.kind === "exchange"
      ? { sort, exchange: sort.input, fetch: sort.fetch }
      : undefined,
  rewrite: ({ sort, exchange, fetch }) => {
    const local: Sort = {
      kind: "sort",
      input: exchange.input,
      keys: sort.keys,
      fetch: (sort.offset ?? 0) + fetch,
    };
    return { ...sort, input: { ...exchange, input: local } };
  },
});
