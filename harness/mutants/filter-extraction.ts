/** Wrong replacements for AggregateExtractFilter, and for the pushdown that follows it. */
import { defineRule } from "../../reference-impl/planner/driver/rule.js";
import {
  aggregateExtractFilter,
  type FilteredAggregate,
} from "../../reference-impl/planner/rules/aggregate-extract-filter.js";
import { filtered } from "../../reference-impl/planner/support/build.js";
import { allOf, anyOf, type Expr } from "../../spec/model/expr.js";
import type { Plan } from "../../spec/model/plan.js";
import { mapInputs } from "../../spec/model/traverse.js";
import type { Mutant } from "./mutant.js";

const { definition } = aggregateExtractFilter;

/** The rule, adding another condition than the OR of the filters. */
function extracting(combine: (conditions: readonly Expr[]) => Expr): Mutant["rule"] {
  return defineRule({
    ...definition,
    match: (plan, context) =>
      [definition.match(plan, context) ?? []].flat().map(({ aggregate, conditions }): FilteredAggregate => ({
        aggregate,
        conditions: conditions.map(() => combine(conditions)),
      })),
  });
}

const dropsFilters = defineRule({
  ...definition,
  rewrite: ({ aggregate, conditions }): Plan => ({
    ...aggregate,
    input: filtered(aggregate.input, [anyOf(conditions)]),
    calls: aggregate.calls.map((call) => ({ ...call, filter: undefined })),
  }),
});

function withoutWhere(plan: Plan): Plan {
  if (plan.kind === "filter") return plan.input;
  return plan.kind === "project" ? mapInputs(plan, withoutWhere) : plan;
}

const replacesWhere = defineRule({
  ...definition,
  rewrite: ({ aggregate, conditions }, context) =>
    definition.rewrite(
      { aggregate: { ...aggregate, input: withoutWhere(aggregate.input) }, conditions },
      context,
    ),
});

export const FILTER_EXTRACTION_MUTANTS: readonly Mutant[] = [
  {
    id: "AggregateExtractFilter/conditions-joined-by-and",
    description: "A row must pass every FILTER instead of some FILTER",
    rule: extracting(allOf),
  },
  {
    id: "AggregateExtractFilter/first-condition-only",
    description: "Only the first call's FILTER is extracted",
    rule: extracting((conditions) => conditions[0]),
  },
  {
    id: "AggregateExtractFilter/filters-dropped",
    description: "The calls lose their FILTERs once the OR is in place",
    rule: dropsFilters,
  },
  {
    id: "AggregateExtractFilter/where-replaced",
    description: "The extracted condition replaces the WHERE instead of joining it",
    rule: replacesWhere,
  },
];
