import type { ColumnId, Exchange, ExchangeStrategy, Plan } from "../../../spec/model/plan.js";
import { inputsOf } from "../../../spec/model/traverse.js";

export function exchanged(input: Plan, strategy: ExchangeStrategy): Exchange {
  return { kind: "exchange", input, strategy, keys: [] };
}

/** Brings together the rows that agree on the keys: with no key, all of them. */
export function hashed(input: Plan, keys: readonly ColumnId[]): Exchange {
  return keys.length === 0 ? exchanged(input, "gather") : { kind: "exchange", input, strategy: "hash", keys };
}

/** Whether the rows are still where one table stores them, or were last hashed by some of `keys`. */
export function isUnmoved(plan: Plan, keys: readonly ColumnId[]): boolean {
  switch (plan.kind) {
    case "scan":
      return true;
    case "filter":
    case "project":
      return isUnmoved(plan.input, keys);
    case "join":
      return (
        (plan.joinType === "semi" || (plan.joinType === "inner" && keys.length > 0)) &&
        isUnmoved(plan.left, keys)
      );
    case "exchange":
      return plan.strategy === "hash" && plan.keys.every((key) => keys.includes(key));
    default:
      return false;
  }
}

/** The exchanges that move rows between workers, short of the last gather to the client. */
export function countShuffles(root: Plan): number {
  const count = (plan: Plan): number => {
    const moves = plan.kind === "exchange" && plan.strategy !== "identity" && plan.strategy !== "lookup";
    return inputsOf(plan).reduce((sum, input) => sum + count(input), Number(moves));
  };
  return count(root.kind === "exchange" && root.strategy === "gather" ? root.input : root);
}
