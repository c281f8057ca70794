/** Which aggregates can be computed from partial results. `prepare`, the planner and the views all ask here. */
import type { AggregateFunction } from "./aggregate-functions.js";

export interface Reaggregation {
  /** What to compute over each of some disjoint parts of the input. Absent for a state that SQL cannot name. */
  readonly partial?: AggregateFunction;
  /** What combines those results. */
  readonly merge: AggregateFunction;
  /**
   * Who may use this, each with those before it: a plan that is only run, the planner's split into
   * phases, a rule that writes the two aggregates out, and a materialized view.
   */
  readonly reach: Reach;
}

const REACHES = ["run", "split", "rule", "view"] as const;
type Reach = (typeof REACHES)[number];

const REGISTRY: Readonly<Partial<Record<AggregateFunction, Reaggregation>>> = {
  sum: { partial: "sum", merge: "sum", reach: "view" },
  // Counts are added, and there are 0 rows in no parts.
  count: { partial: "count", merge: "sum0", reach: "view" },
  min: { partial: "min", merge: "min", reach: "view" },
  max: { partial: "max", merge: "max", reach: "view" },
  // Estimates cannot be added, since two parts may share values. The sketches themselves can be merged.
  hll: { partial: "raw_hll", merge: "hll", reach: "view" },
  hll_plus: { partial: "raw_hll_plus", merge: "hll_plus", reach: "view" },
  theta: { partial: "raw_theta", merge: "theta", reach: "view" },
  sum0: { partial: "sum0", merge: "sum0", reach: "rule" },
  any_value: { partial: "any_value", merge: "any_value", reach: "rule" },
  bit_and: { partial: "bit_and", merge: "bit_and", reach: "rule" },
  bit_or: { partial: "bit_or", merge: "bit_or", reach: "rule" },
  bit_xor: { partial: "bit_xor", merge: "bit_xor", reach: "rule" },
  bool_and: { partial: "bool_and", merge: "bool_and", reach: "split" },
  bool_or: { partial: "bool_or", merge: "bool_or", reach: "split" },
  distinct_count: { merge: "distinct_count", reach: "split" },
  percentile: { merge: "percentile", reach: "split" },
  raw_hll: { partial: "raw_hll", merge: "raw_hll", reach: "split" },
  raw_hll_plus: { partial: "raw_hll_plus", merge: "raw_hll_plus", reach: "split" },
  raw_theta: { partial: "raw_theta", merge: "raw_theta", reach: "split" },
  single_value: { partial: "single_value", merge: "single_value", reach: "run" },
  literal_agg: { partial: "literal_agg", merge: "literal_agg", reach: "run" },
  sketch_merge: { partial: "sketch_merge", merge: "sketch_merge", reach: "run" },
};

export function reaggregationOf(fn: AggregateFunction, user: Reach): Reaggregation | undefined {
  const rule = REGISTRY[fn];
  return rule && REACHES.indexOf(user) <= REACHES.indexOf(rule.reach) ? rule : undefined;
}

/** The function that combines the results of `fn` itself over disjoint parts of its input, if there is one. */
export function rollUpOf(fn: AggregateFunction, user: Reach = "rule"): AggregateFunction | undefined {
  const rule = reaggregationOf(fn, user);
  return rule?.partial === fn ? rule.merge : undefined;
}

export function viewMayStore(fn: AggregateFunction): boolean {
  return Object.values(REGISTRY).some((rule) => rule.reach === "view" && rule.partial === fn);
}
