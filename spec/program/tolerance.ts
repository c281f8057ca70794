/** How close two approximate numbers may be and still count as one. */
import type { Value } from "../model/values.js";
import { TOO_CLOSE } from "./aborts.js";

export const TOLERANCE = 1e-9;

/** Equal but for a double's rounding error. */
export function nearlyEqual(a: number, b: number): boolean {
  if (!Number.isFinite(a - b)) return Object.is(a, b);
  return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a), Math.abs(b));
}

/** Equal to four fraction digits or six significant ones, which is all that a `coarse` type promises. */
export function roughlyEqual(a: number, b: number): boolean {
  if (!Number.isFinite(a - b)) return Object.is(a, b);
  return Math.abs(a - b) <= 1e-6 * Math.max(100, Math.abs(a), Math.abs(b));
}

/** Much beyond 2^53 every double is whole, whatever error it has gathered. */
export function isSurelyWhole(value: number): boolean {
  return Number.isInteger(value) && Math.abs(value) <= 2 ** 54;
}

/** Returns `value`, unless rounding error alone could have put it on its side of `boundary`. */
export function clearOf(boundary: number, value: number): number {
  if (value === boundary || (isSurelyWhole(value) && isSurelyWhole(boundary))) return value;
  if (Number.isFinite(value) && nearlyEqual(value, boundary)) throw TOO_CLOSE;
  return value;
}

/** Aborts the run if rounding error could have split what should be one of these values. */
export function rejectNearTies(values: readonly Value[]): void {
  const numbers = values.filter((value) => typeof value === "number").sort((a, b) => a - b);
  for (let i = 1; i < numbers.length; i++) clearOf(numbers[i - 1], numbers[i]);
}
