/** Which aggregates can be computed from partial results. Materialized views and the union transpose share this. */
import type { AggregateFunction } from "./aggregate-functions.js";

export interface Reaggregation {
  /** What to compute over each of some disjoint parts of the input. */
  readonly partial: AggregateFunction;
  /** What combines those results. */
  readonly merge: AggregateFunction;
  /** A materialized view may store the partial results. */
  readonly inViews: boolean;
}

const REGISTRY: Readonly<Partial<Record<AggregateFunction, Reaggregation>>> = {
  sum: { partial: "sum", merge: "sum", inViews: true },
  // Counts are added, and there are 0 rows in no parts.
  count: { partial: "count", merge: "sum0", inViews: true },
  min: { partial: "min", merge: "min", inViews: true },
  max: { partial: "max", merge: "max", inViews: true },
  // Estimates cannot be added, since two parts may share values. The sketches themselves can be merged.
  hll: { partial: "raw_hll", merge: "hll", inViews: true },
  hll_plus: { partial: "raw_hll_plus", merge: "hll_plus", inViews: true },
  theta: { partial: "raw_theta", merge: "theta", inViews: true },
  sum0: { partial: "sum0", merge: "sum0", inViews: false },
  any_value: { partial: "any_value", merge: "any_value", inViews: false },
  bit_and: { partial: "bit_and", merge: "bit_and", inViews: false },
  bit_or: { partial: "bit_or", merge: "bit_or", inViews: false },
  bit_xor: { partial: "bit_xor", merge: "bit_xor", inViews: false },
};

export function reaggregationOf(fn: AggregateFunction): Reaggregation | undefined {
  return REGISTRY[fn];
}

/** The function that combines the results of `fn` itself over disjoint parts of its input, if there is one. */
export function rollUpOf(fn: AggregateFunction): AggregateFunction | undefined {
  const rule = REGISTRY[fn];
  return rule?.partial === fn ? rule.merge : undefined;
}

export function viewMayStore(fn: AggregateFunction): boolean {
  return Object.values(REGISTRY).some((rule) => rule.inViews && rule.partial === fn);
}
