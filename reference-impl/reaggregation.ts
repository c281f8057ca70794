/** Which aggregates can be computed from their own partial results, and by which function. */
import type { AggregateFunction } from "../spec/model/aggregate-functions.js";

const ROLL_UPS: Readonly<Partial<Record<AggregateFunction, AggregateFunction>>> = {
  sum: "sum",
  sum0: "sum0",
  // Counts are added, and there are 0 rows in no parts.
  count: "sum0",
  min: "min",
  max: "max",
  any_value: "any_value",
  bit_and: "bit_and",
  bit_or: "bit_or",
  bit_xor: "bit_xor",
};

/** The function that combines the results of `fn` over disjoint parts of its input, if there is one. */
export function rollUpOf(fn: AggregateFunction): AggregateFunction | undefined {
  return ROLL_UPS[fn];
}
