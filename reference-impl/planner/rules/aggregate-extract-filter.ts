import { anyOf, type Expr } from "../../../spec/model/expr.js";
import type { Aggregate, Plan } from "../../../spec/model/plan.js";
import { substitute } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { definitionsOf, isDeterministic } from "../support/expressions.js";
import { holdsOfEveryRow } from "../support/implication.js";

export interface FilteredAggregate {
  readonly aggregate: Aggregate;
  /** The FILTER of each call that has one. */
  readonly conditions: readonly Expr[];
}

/**
 * Aggregate[f FILTER p, g FILTER q](x) => Aggregate[f FILTER p, g FILTER q](Filter[p OR q](x))
 *
 * A row for which no condition is TRUE reaches no call, and a grand total yields its row however
 * little input is left. The FILTERs stay, and ordinary pushdown takes the new filter toward the scans.
 */
export const aggregateExtractFilter = defineRule({
  name: "AggregateExtractFilter",
  match: (plan): FilteredAggregate | undefined => {
    if (plan.kind !== "aggregate") return undefined;
    const conditions = plan.calls.flatMap(({ filter }) => (filter ? [filter] : []));
    return conditions.length > 0 ? { aggregate: plan, conditions } : undefined;
  },
  requires: {
    // A group with no qualifying row would vanish, where it should show 0 or NULL.
    isGrandTotal: ({ aggregate }) => aggregate.keys.length === 0,
    // A bare COUNT(*) needs every row.
    everyCallIsFiltered: ({ aggregate, conditions }) => conditions.length === aggregate.calls.length,
  },
  when: {
    // The new filter reads the conditions' columns. It could never move below a volatile definition.
    conditionsAreDeterministic: ({ aggregate: { input }, conditions }) =>
      input.kind !== "project" || isDeterministic(substitute(anyOf(conditions), definitionsOf(input))),
    isNotYetFiltered: ({ aggregate, conditions }) => !holdsOfEveryRow(anyOf(conditions), aggregate.input),
  },
  rewrite: ({ aggregate, conditions }): Plan => ({
    ...aggregate,
    input: filtered(aggregate.input, [anyOf(conditions)]),
  }),
});
