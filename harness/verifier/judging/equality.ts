/** When a value of one side counts as equal to a value of the other. */
import { compareExact, parseExact, type Exact } from "../../../spec/model/exact.js";
import { isSurelyWhole, nearlyEqual, roughlyEqual } from "../../../spec/program/tolerance.js";
import { isNumeric, type SqlType } from "../../../spec/model/types.js";
import { MS_PER_DAY, valueText, type Value } from "../../../spec/model/values.js";

type Present = NonNullable<Value>;

/** Compares two values that are not NULL. Absent where `===` does. */
export type Equality = ((left: Present, right: Present) => boolean) | undefined;

const unpadded = (value: Present): string => String(value).replace(/(?<! ) +$/, "");

/** With `rounded`, the right value comes from an engine, whose adapter may send a long decimal as a double. */
function exactEquality(left: SqlType, right: SqlType, rounded = false): Equality {
  const same: Equality = (a, b) =>
    a === b || (typeof a !== "boolean" && isExact(b) && compareExact(a, b) === 0);
  if (!rounded || left.kind !== "decimal") return left.zeros || right.zeros ? same : undefined;
  return (a, b) => {
    const isDouble = typeof b === "number" && (typeof a !== "number" || left.scale === undefined);
    return isDouble ? nearlyEqual(Number(a), b) : same(a, b);
  };
}

const isExact = (value: Present): value is Exact =>
  typeof value === "string" ? parseExact(value) !== undefined : Number.isFinite(Number(value));

/** A whole double has no rounding error to forgive, so it must be the very integer. */
function matchesExact(double: Present, exact: Present): boolean {
  const isInteger = typeof exact === "bigint" || Number.isInteger(exact);
  if (isInteger && isSurelyWhole(Number(double))) return BigInt(double) === BigInt(exact);
  return nearlyEqual(Number(double), Number(exact));
}

const paddedLength = ({ fixed, length = 0 }: SqlType): number => (fixed ? length : 0);

/** A CHAR as a client gets it, where the model holds it without its padding. */
export function padded(text: string, type: SqlType): string {
  return text + " ".repeat(Math.max(paddedLength(type) - [...text].length, 0));
}

export function equalityOf(
  left: SqlType,
  right: SqlType,
  lenient: { text?: boolean; padding?: boolean; rounded?: boolean; blankPadded?: boolean } = {},
): Equality {
  const kinds = [left.kind, right.kind];
  if (isNumeric(left) && isNumeric(right)) {
    if (!kinds.includes("double")) return exactEquality(left, right, lenient.rounded);
    const close = left.coarse || right.coarse ? roughlyEqual : nearlyEqual;
    if (left.kind === right.kind || lenient.text || left.forDecimal || right.forDecimal)
      return (a, b) => close(Number(a), Number(b));
    return (a, b) => (left.kind === "double" ? matchesExact(a, b) : matchesExact(b, a));
  }
  if (
    lenient.blankPadded &&
    !lenient.padding &&
    paddedLength(left) !== paddedLength(right) &&
    left.kind === right.kind
  )
    return (a, b) => padded(String(a), left) === padded(String(b), right);
  if (left.kind === right.kind)
    return left.kind === "text" && lenient.padding ? (a, b) => unpadded(a) === unpadded(b) : undefined;
  if (kinds.includes("timestamp") && kinds.includes("date")) {
    return (a, b) => (left.kind === "date" ? Number(a) * MS_PER_DAY === b : a === Number(b) * MS_PER_DAY);
  }
  // Engines that convert implicitly differ in which side they convert, and hold timestamps as integers.
  if (lenient.text && kinds.includes("text")) return (a, b) => valueText(a, left) === valueText(b, right);
  if (lenient.text && kinds.includes("timestamp") && kinds.includes("integer")) return undefined;
  return () => false;
}
