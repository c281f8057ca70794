/** Sets of values, as ascending disjoint ranges, and the tests of one operand that describe them. */
import {
  literal,
  predicate,
  type Bound,
  type Expr,
  type Literal,
  type Range,
} from "../../../spec/model/expr.js";
import { hasPlainBounds, isPlainBound } from "../../../spec/model/order.js";
import { isComparison, MIRRORED, type ComparisonFunction } from "../../../spec/model/scalar-functions.js";
import { BOOLEAN, isNumeric, isReal, type SqlType, type TypeKind } from "../../../spec/model/types.js";
import type { Value } from "../../../spec/model/values.js";

/** TRUE if the operand is in one of the ranges, NULL if it is NULL, and otherwise FALSE. */
export interface RangeTest {
  readonly operand: Expr;
  readonly ranges: readonly Range[];
}

const ORDERED_KINDS: readonly TypeKind[] = [
  "integer",
  "decimal",
  "double",
  "text",
  "date",
  "time",
  "timestamp",
];

/** Negative, zero or positive. Text is ordered by code point. */
export function compareValues(a: NonNullable<Value>, b: NonNullable<Value>): number {
  if (typeof a !== "string" || typeof b !== "string") return a < b ? -1 : a > b ? 1 : 0;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** A range holds values of its operand's type, so the constant must be one. */
function isValueOf(constant: Literal, type: SqlType): boolean {
  if (!ORDERED_KINDS.includes(type.kind) || !isPlainBound(constant.value, type)) return false;
  if (constant.type.kind === "integer" && isNumeric(type))
    return type.kind === "integer" || typeof constant.value === "number";
  if (type.kind === "decimal" && (constant.type.scale ?? Infinity) > (type.scale ?? Infinity)) return false;
  return constant.type.kind === type.kind && (isReal(constant.type) || !isReal(type));
}

function rangesOf(fn: ComparisonFunction, value: NonNullable<Value>): Range[] {
  const bound = { value, closed: fn === "eq" || fn === "le" || fn === "ge" };
  if (fn === "eq") return [{ low: bound, high: bound }];
  if (fn === "ne") return [{ high: bound }, { low: bound }];
  return fn === "lt" || fn === "le" ? [{ high: bound }] : [{ low: bound }];
}

export function asRangeTest(expr: Expr): RangeTest | undefined {
  if (expr.kind === "search") return expr.nullAs === null && hasPlainBounds(expr) ? expr : undefined;
  if (expr.kind !== "call" || !isComparison(expr.fn)) return undefined;
  const mirrored = expr.args[0].kind === "literal";
  const [operand, constant] = mirrored ? expr.args.toReversed() : expr.args;
  if (constant.kind !== "literal" || constant.value === null || !isValueOf(constant, operand.type))
    return undefined;
  return { operand, ranges: rangesOf(mirrored ? MIRRORED[expr.fn] : expr.fn, constant.value) };
}

/** A comparison where one says it, else a SEARCH. */
export function rangeTestExpr({ operand, ranges }: RangeTest): Expr {
  const compare = (fn: ComparisonFunction, bound: Bound): Expr =>
    predicate(fn, operand, literal(bound.value, operand.type));
  const point = (set: readonly Range[]): Bound | undefined =>
    set.length === 1 && set[0].low?.value === set[0].high?.value ? set[0].low : undefined;
  const [only, excluded] = [point(ranges), point(complement(ranges))];
  if (only) return compare("eq", only);
  if (excluded) return compare("ne", excluded);
  if (ranges.length === 1) {
    const { low, high } = ranges[0];
    if (low && !high) return compare(low.closed ? "ge" : "gt", low);
    if (high && !low) return compare(high.closed ? "le" : "lt", high);
  }
  return { kind: "search", operand, ranges, nullAs: null, type: BOOLEAN };
}

export function complement(ranges: readonly Range[]): Range[] {
  const outside = (bound?: Bound): Bound | undefined => bound && { ...bound, closed: !bound.closed };
  if (ranges.length === 0) return [{}];
  const gaps: Range[] = ranges.flatMap((range, index) =>
    range.low ? [{ low: outside(ranges[index - 1]?.high), high: outside(range.low) }] : [],
  );
  const last = ranges[ranges.length - 1].high;
  return last ? [...gaps, { low: outside(last) }] : gaps;
}

/** Orders two lower bounds (`side` -1) or two upper ones (1). A closed bound reaches further out. */
function compareBounds(a: Bound | undefined, b: Bound | undefined, side: -1 | 1): number {
  if (!a || !b) return side * (Number(!a) - Number(!b));
  return compareValues(a.value, b.value) || side * (Number(a.closed) - Number(b.closed));
}

function leavesGap(high?: Bound, low?: Bound): boolean {
  if (!high || !low) return false;
  const order = compareValues(high.value, low.value);
  return order < 0 || (order === 0 && !high.closed && !low.closed);
}

export function unionOf(sets: readonly (readonly Range[])[]): Range[] {
  const merged: Range[] = [];
  for (const range of sets.flat().sort((a, b) => compareBounds(a.low, b.low, -1))) {
    const last = merged.at(-1);
    if (!last || leavesGap(last.high, range.low)) merged.push(range);
    else if (compareBounds(range.high, last.high, 1) > 0)
      merged[merged.length - 1] = { low: last.low, high: range.high };
  }
  return merged;
}

export function intersectionOf(sets: readonly (readonly Range[])[]): Range[] {
  return complement(unionOf(sets.map(complement)));
}
