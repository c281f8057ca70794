/** The numbers that a plan compares with a count of rows, and the same plan with smaller ones. */
import { argsOf, literal, mapArgs, type Bound, type Expr } from "../../../spec/model/expr.js";
import { outputIds, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import { isComparison } from "../../../spec/model/scalar-functions.js";
import { mapExprs, transformUp } from "../../../spec/model/traverse.js";
import { isNumeric } from "../../../spec/model/types.js";
import { COUNTING } from "./clues.js";

export const NARROWED_GAP = 3;

const COMPARING = ["least", "greatest", "nullif", "is_distinct", "is_not_distinct"];

const FOLDS: Readonly<Record<string, (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
};

/** NaN unless it is a constant number. */
function constantOf(expr: Expr): number {
  if (!isNumeric(expr.type)) return NaN;
  if (expr.kind === "literal") return Number(expr.value ?? NaN);
  if (expr.kind === "cast") return constantOf(expr.operand);
  if (expr.kind !== "call" || !Object.hasOwn(FOLDS, expr.fn)) return NaN;
  return FOLDS[expr.fn](constantOf(expr.args[0]), constantOf(expr.args[1]));
}

/** Replaces each positive whole threshold. A limit's are the positions at which it starts and ends. */
export function mapThresholds(plan: Plan, change: (threshold: number) => number): Plan {
  const counted = new Set<ColumnId>();
  const changed = (value: number): number =>
    value >= 1 && Number.isFinite(value) ? change(Math.floor(value)) + (value % 1) : value;
  const isCounted = (expr: Expr): boolean => {
    if (expr.kind === "column") return counted.has(expr.id);
    if (expr.kind === "subquery") return expr.form === "scalar" && counted.has(outputIds(expr.plan)[0]);
    return isNumeric(expr.type) && argsOf(expr).some(isCounted);
  };
  const changeOperand = (operand: Expr): Expr => {
    const value = constantOf(operand);
    return Object.is(changed(value), value) ? operand : literal(changed(value), operand.type);
  };
  const changeBound = (bound?: Bound): Bound | undefined =>
    typeof bound?.value === "number" ? { ...bound, value: changed(bound.value) } : bound;
  const changeTests = (original: Expr): Expr => {
    const expr = mapArgs(original, changeTests);
    if (
      expr.kind === "call" &&
      (isComparison(expr.fn) || COMPARING.includes(expr.fn)) &&
      expr.args.some(isCounted)
    )
      return mapArgs(expr, changeOperand);
    if (expr.kind !== "search" || !isCounted(expr.operand)) return expr;
    return {
      ...expr,
      ranges: expr.ranges.map(({ low, high }) => ({ low: changeBound(low), high: changeBound(high) })),
    };
  };
  return transformUp(plan, (original) => {
    const node = mapExprs(original, changeTests);
    if (node.kind === "project")
      for (const { column, expr } of node.items) if (isCounted(expr)) counted.add(column.id);
    if (node.kind === "aggregate" || node.kind === "window")
      for (const { column, fn, args } of node.calls)
        if (COUNTING.includes(fn) || args.some(isCounted)) counted.add(column.id);
    if (node.kind === "setOp")
      for (const [at, { id }] of node.columns.entries())
        if (node.inputs.some((input) => counted.has(outputIds(input)[at]))) counted.add(id);
    if (node.kind === "aggregate" && node.trim && !node.trim.order)
      return { ...node, trim: { limit: changed(node.trim.limit) } };
    if (node.kind === "window") {
      const { frame } = node;
      const edge = (at: number): number =>
        frame.unit === "range" ? at : Math.sign(at) * changed(Math.abs(at));
      const calls = node.calls.map((call) =>
        call.fn === "ntile" ? { ...call, args: call.args.map(changeOperand) } : call,
      );
      return { ...node, calls, frame: { ...frame, start: edge(frame.start), end: edge(frame.end) } };
    }
    if (node.kind !== "sort") return node;
    const offset = node.offset && changed(node.offset);
    return { ...node, offset, fetch: node.fetch && changed((node.offset ?? 0) + node.fetch) - (offset ?? 0) };
  });
}

export function thresholdsOf(plan: Plan): number[] {
  const found: number[] = [];
  mapThresholds(plan, (threshold) => (found.push(threshold), threshold));
  return found;
}

/** Brings thresholds close together, and keeps their order. */
export class Scale {
  /** How many rows each wide gap loses, from the lowest gap up. */
  readonly losses: readonly number[];
  /** The threshold above each wide gap. */
  private readonly tops: readonly number[];

  /** A gap wider than `widestKept` shrinks to `narrowed`. A threshold beyond `largest` is left as it is. */
  constructor(
    thresholds: readonly number[],
    widestKept: number,
    private readonly largest: number,
    narrowed = NARROWED_GAP,
  ) {
    const sorted = [...new Set(thresholds)].filter((each) => each <= largest).sort((a, b) => a - b);
    const wide = sorted
      .map((top, at) => ({ top, gap: top - (sorted[at - 1] ?? 0) }))
      .filter(({ gap }) => gap > widestKept);
    this.tops = wide.map(({ top }) => top);
    this.losses = wide.map(({ gap }) => gap - narrowed);
  }

  /** The plan once each wide gap has been narrowed, and has got back its share of `regained` rows. */
  apply(plan: Plan, regained: readonly number[] = []): Plan {
    const { tops, losses, largest } = this;
    return mapThresholds(plan, (threshold) =>
      tops.reduce(
        (rest, top, at) =>
          top <= threshold && threshold <= largest ? rest - losses[at] + (regained[at] ?? 0) : rest,
        threshold,
      ),
    );
  }
}
