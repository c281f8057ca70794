/** The order of each type's values. */
import { compareExact, type Exact } from "./exact.js";
import type { Search } from "./expr.js";
import type { SqlType } from "./types.js";
import { NAN, type Value } from "./values.js";

type Present = NonNullable<Value>;

/** Negative, zero or positive. */
export type Order = (a: Present, b: Present) => number;

/** NaN equals itself, and comes after every other number. */
function compareDoubles(a: Present, b: Present): number {
  if (a === NAN || b === NAN) return Number(a === NAN) - Number(b === NAN);
  return a < b ? -1 : a > b ? 1 : 0;
}

/** By code point, where JavaScript goes by UTF-16 unit. */
function compareText(left: Present, right: Present): number {
  const [a, b] = [left as string, right as string];
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** How to order a type's values when either is held as a string. Absent where JavaScript's `<` always does. */
export function wideOrderOf({ kind }: SqlType): Order | undefined {
  if (kind === "double") return compareDoubles;
  if (kind === "text" || kind === "array" || kind === "struct") return compareText;
  const exact = kind === "decimal" || kind === "timestamp" || kind === "dayInterval";
  return exact ? (a, b) => compareExact(a as Exact, b as Exact) : undefined;
}

/** Orders two values of one type, or two exact numbers. Text goes by code point. */
export function compareValues(a: Present, b: Present, type: SqlType): number {
  if (typeof a !== "string" && typeof b !== "string") return a < b ? -1 : a > b ? 1 : 0;
  if (type.kind === "integer") return compareExact(a as Exact, b as Exact);
  return wideOrderOf(type)?.(a, b) ?? compareText(a, b);
}

/** Whether `<` and `===` on the operand's own values decide a test against this constant. */
export function isPlainBound(value: Value | undefined, operand: SqlType): boolean {
  if (operand.kind === "text") return !(operand.fixed && String(value).endsWith(" "));
  return typeof value !== "string";
}

export function hasPlainBounds({ operand, ranges }: Search): boolean {
  return ranges.every(
    ({ low, high }) => isPlainBound(low?.value, operand.type) && isPlainBound(high?.value, operand.type),
  );
}
