import { ref, type Expr } from "../../../spec/model/expr.js";
import { newColumn, outputOf, type AggregateCall, type Plan } from "../../../spec/model/plan.js";
import { reaggregationOf } from "../../../spec/model/reaggregation.js";
import type { Grouping, SelectBlock } from "../../../spec/model/select-block.js";
import { sketchOf } from "../../../spec/program/sketches/index.js";
import { SKETCH } from "../../../spec/model/types.js";
import { defineRule } from "../driver/rule.js";
import {
  callSignature,
  includesViewFilter,
  overView,
  residualOf,
  viewCanCompute,
  type Candidate,
} from "./candidate.js";
import { aggregated, filtered, orderedResult, projected, resultItems } from "./clauses.js";
import type { Rewriting } from "./rewriting.js";

/** One aggregate of the query. */
export interface RollUp {
  /** What the view and the base table compute for it, over the query's scan. */
  readonly partial: AggregateCall;
  /** What combines those results. Its arguments are the ones after the partial result. */
  readonly merge: AggregateCall;
  /** The view's column that holds the partial result. */
  readonly stored?: Expr;
  readonly samePrecision: boolean;
}

export interface AggregationMatch extends Candidate {
  readonly grouping: Grouping;
  /** Every call of the query, those of HAVING and ORDER BY included. */
  readonly rollUps: readonly RollUp[];
}

function precisionOf({ fn, args }: AggregateCall): number | undefined {
  return fn === "raw_hll" || fn === "raw_hll_plus" || fn === "raw_theta"
    ? sketchOf(fn, args).size
    : undefined;
}

function signatureBarPrecision(block: SelectBlock, call: AggregateCall): string {
  return callSignature(
    block,
    precisionOf(call) === undefined ? call : { ...call, args: call.args.slice(0, 1) },
  );
}

function rollUpOf({ query, view: { definition }, stored }: Candidate, call: AggregateCall): RollUp {
  const rule = reaggregationOf(call.fn, "view");
  const isSketch = rule !== undefined && rule.partial !== call.fn;
  const column = newColumn(call.column.name, isSketch ? SKETCH : call.column.type);
  const partial = { ...call, column, fn: rule?.partial ?? call.fn };
  const merge = { column: call.column, fn: rule?.merge ?? call.fn, args: isSketch ? call.args.slice(1) : [] };
  const holders = definition.select.flatMap(({ expr }, position) => {
    const held = definition.grouping?.calls.find(
      ({ column }) => expr.kind === "column" && column.id === expr.id,
    );
    if (!rule || !held || signatureBarPrecision(definition, held) !== signatureBarPrecision(query, partial))
      return [];
    return [
      { stored: ref(stored.columns[position]), samePrecision: precisionOf(held) === precisionOf(partial) },
    ];
  });
  return {
    partial,
    merge,
    samePrecision: true,
    ...(holders.find((holder) => holder.samePrecision) ?? holders.at(0)),
  };
}

/** Combines partial rows, which hold the keys and then a result for each call, into the query's groups. */
export function mergedGroups({ grouping, rollUps }: AggregationMatch, partial: Plan): Plan {
  const columns = outputOf(partial).map(ref);
  return aggregated(partial, {
    keys: grouping.keys.map(({ column }, i) => ({ column, expr: columns[i] })),
    calls: rollUps.map(({ merge }, i) => ({
      ...merge,
      args: [columns[grouping.keys.length + i], ...merge.args],
    })),
  });
}

/** One partial row for each group. A sketch stays a sketch, to be merged again. */
function condensed(match: AggregationMatch, partial: Plan): Plan {
  const rollUps = match.rollUps.map((rollUp) => {
    const { column, fn } = rollUp.partial;
    return { ...rollUp, merge: { ...rollUp.merge, column, ...(column.type.kind === "sketch" && { fn }) } };
  });
  return mergedGroups({ ...match, rollUps }, partial);
}

/** HAVING, ORDER BY and LIMIT, which must see whole groups. */
function finishGroups({ query, grouping }: AggregationMatch, groups: Plan): Plan {
  return orderedResult(query, projected(filtered(groups, grouping.having), resultItems(query)));
}

/**
 * Aggregate(Filter(table)) => Aggregate[merge](Filter[residual](view))
 *
 * When the query's keys and residual follow from the view's keys, each group of the query is a union of
 * whole groups of the view, so its aggregates follow from theirs.
 */
export const viewAggregation = defineRule<AggregationMatch, Candidate, Rewriting>({
  name: "ViewAggregation",
  match: (candidate) => {
    const { grouping } = candidate.query;
    if (!grouping || !candidate.view.definition.grouping) return undefined;
    return { ...candidate, grouping, rollUps: grouping.calls.map((call) => rollUpOf(candidate, call)) };
  },
  requires: {
    includesViewFilter,
    // A group that the view discarded may be part of one that the query keeps.
    viewKeepsEveryGroup: ({ view }) => view.definition.grouping?.having.length === 0,
    // A grand total has its row even over nothing, where a query grouped by a constant has none.
    keysAreStored: (match) =>
      (match.grouping.keys.length === 0 || match.view.definition.grouping?.keys.length !== 0) &&
      viewCanCompute(
        match,
        match.grouping.keys.map(({ expr }) => expr),
      ),
    residualIsStored: (match) => viewCanCompute(match, residualOf(match)),
    // SUM of a key over the view's rows would count each group once, however many rows it had.
    aggregatesAreStored: ({ rollUps }) => rollUps.every(({ stored }) => stored !== undefined),
    // A sketch of another precision gives another estimate, and cannot be merged with the base table's.
    samePrecision: ({ rollUps }) => rollUps.every(({ samePrecision }) => samePrecision),
  },
  when: {
    // SELECT DISTINCT is left to the base table.
    hasAggregates: ({ rollUps }) => rollUps.length > 0,
    selectsKeysAndAggregates: ({ query }) => query.select.every(({ expr }) => expr.kind === "column"),
  },
  rewrite: (match) => {
    const { query, grouping, rollUps } = match;
    const partials = { keys: grouping.keys, calls: rollUps.map(({ partial }) => partial) };
    return {
      candidate: match,
      residual: residualOf(match).map((expr) => overView(match, expr)),
      items: [
        ...grouping.keys.map(({ column, expr }) => ({ column, expr: overView(match, expr) })),
        ...rollUps.map(({ partial, stored }) => ({
          column: partial.column,
          expr: stored ?? ref(partial.column),
        })),
      ],
      condense: (partial) => condensed(match, partial),
      fromBase: (condition) => aggregated(filtered(query.scan, [...query.where, condition]), partials),
      finish: (partial) => finishGroups(match, mergedGroups(match, partial)),
    };
  },
});
