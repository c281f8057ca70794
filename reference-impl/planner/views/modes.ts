/** Where a rewriting's partial rows come from: the view alone, or the view and the base table. */
import { anyOf, predicate, ref, type Expr } from "../../../spec/model/expr.js";
import { newColumn, outputOf, type Plan } from "../../../spec/model/plan.js";
import { isComparison, MIRRORED } from "../../../spec/model/scalar-functions.js";
import { scanColumn } from "../../../spec/model/select-block.js";
import { withFreshColumns } from "../../../spec/model/traverse.js";
import type { Value } from "../../../spec/model/values.js";
import type { Watermark } from "../../../spec/model/view.js";
import { defineRule } from "../driver/rule.js";
import { signature, type Candidate } from "./candidate.js";
import { filtered, projected } from "./clauses.js";
import type { Rewriting } from "./rewriting.js";

/** A comparison of the time with a constant, which no NULL and no later time passes. */
export interface TimeBound {
  readonly limit: NonNullable<Value>;
  readonly inclusive: boolean;
  /** In the same unit as `limit`. */
  readonly watermark: NonNullable<Value>;
}

export function isBelowWatermark({ limit, inclusive, watermark }: TimeBound): boolean {
  return inclusive ? limit < watermark : limit <= watermark;
}

function timeBoundOf({ query, view }: Candidate, watermark: Watermark, expr: Expr): TimeBound | undefined {
  if (expr.kind !== "call" || !isComparison(expr.fn)) return undefined;
  const mirrored = expr.args[0].kind === "literal";
  const [time, limit] = mirrored ? expr.args.toReversed() : expr.args;
  const comparison = mirrored ? MIRRORED[expr.fn] : expr.fn;
  if (limit.kind !== "literal" || limit.value === null || !["lt", "le", "eq"].includes(comparison))
    return undefined;
  const clocks = [
    { time: signature(query, scanColumn(query, watermark.baseColumn)), value: watermark.inBase.value },
    {
      time: signature(view.definition, view.definition.select[watermark.viewColumn].expr),
      value: watermark.inView.value,
    },
  ];
  const value = clocks.find((clock) => clock.time === signature(query, time))?.value ?? undefined;
  return value === undefined
    ? undefined
    : { limit: limit.value, inclusive: comparison !== "lt", watermark: value };
}

/** Whether every row that the query's filter keeps has passed a bound that `accepts`. */
export function windowIsCovered(candidate: Candidate, accepts = isBelowWatermark): boolean {
  const { watermark } = candidate.view;
  if (watermark === undefined) return true;
  const confines = (expr: Expr): boolean => {
    if (expr.kind === "call" && expr.fn === "and") return expr.args.some(confines);
    if (expr.kind === "call" && expr.fn === "or") return expr.args.every(confines);
    const bound = timeBoundOf(candidate, watermark, expr);
    return bound !== undefined && accepts(bound);
  };
  return candidate.query.where.some(confines);
}

function fromView({ candidate, residual, items }: Rewriting, conditions: readonly Expr[]): Plan {
  return projected(filtered(candidate.stored, [...residual, ...conditions]), items);
}

/** The view alone answers a query that wants no row from the watermark on. */
export const viewFullRewrite = defineRule<Rewriting, Rewriting, Plan>({
  name: "ViewFullRewrite",
  match: (rewriting) => rewriting,
  requires: {
    // The view lacks the rows at the watermark itself, and those whose time is NULL.
    coversWindow: ({ candidate }) => windowIsCovered(candidate),
  },
  rewrite: (rewriting) => rewriting.finish(fromView(rewriting, [])),
});

export interface Split extends Rewriting {
  /** Over the view's columns. */
  readonly isOld: Expr;
  /** Over the base table's. A row that meets any of them is not in the view. */
  readonly isRecent: readonly Expr[];
}

export function halvesOf(split: Split): Plan[] {
  const old = fromView(split, [split.isOld]);
  return [split.condense?.(old) ?? old, split.fromBase(anyOf(split.isRecent))].map(withFreshColumns);
}

export function unionAll(inputs: readonly Plan[]): Plan {
  const columns = outputOf(inputs[0]).map(({ name, type }) => newColumn(name, type));
  return { kind: "setOp", op: "union", all: true, inputs, columns };
}

/** Each base row is either below the watermark, and so in the view, or read from the table. */
export const viewSplitRewrite = defineRule<Split, Rewriting, Plan>({
  name: "ViewSplitRewrite",
  match: (rewriting) => {
    const { query, view, stored } = rewriting.candidate;
    if (view.watermark === undefined) return undefined;
    const { baseColumn, inBase, viewColumn, inView } = view.watermark;
    const time = scanColumn(query, baseColumn);
    const timeIsNull = query.scan.table.columns[baseColumn].notNull ? [] : [predicate("is_null", time)];
    return {
      ...rewriting,
      isOld: predicate("lt", ref(stored.columns[viewColumn]), inView),
      isRecent: [predicate("ge", time, inBase), ...timeIsNull],
    };
  },
  rewrite: (split) => split.finish(unionAll(halvesOf(split))),
});
