/** Exact decimals: in doubles while their units are few, and in BigInt beyond. */
import { doubtThat } from "../../../spec/model/doubt.js";
import {
  exactText,
  fromScaled,
  MOST_DIGITS,
  POWERS_OF_TEN,
  SMALL_UNITS,
  tenTo,
  toScaled,
  withoutZeros,
  type Exact,
  type Scaled,
} from "../../../spec/model/exact.js";
import type { SqlType } from "../../../spec/model/types.js";
import { TOO_MANY_DIGITS } from "../../../spec/program/aborts.js";
import { noteDoubt } from "./doubts.js";

export type Rounding = "truncate" | "halfAway" | "halfEven" | "floor" | "ceil";

export const LOST_ZEROS = doubtThat(
  "a decimal that was grouped, sorted or picked among equals has no trailing zeros",
  "the engine keeps those of any one of them",
);

/** A quotient has this many significant digits, counted in PostgreSQL's groups of four. */
const QUOTIENT_DIGITS = 16;
const GROUP = 4;
/** A quotient below the first, of no more digits than the second, is exact at any scale that it may get. */
const SHORT_QUOTIENT = { below: 1e7, units: 1e4 };

function smallScale(value: number): number {
  if (Number.isInteger(value)) return 0;
  for (let scale = 1; scale < POWERS_OF_TEN.length; scale++) {
    if (Math.round(value * POWERS_OF_TEN[scale]) / POWERS_OF_TEN[scale] === value) return scale;
  }
  throw TOO_MANY_DIGITS;
}

/** Its fraction digits, trailing zeros included, or `least`. */
export function scaleOf(value: Exact, least = 0): number {
  if (typeof value === "bigint") return least;
  return Math.max(
    least,
    typeof value === "number" ? smallScale(value) : value.length - value.indexOf(".") - 1,
  );
}

export function withZeros(value: Exact, scale: number): Exact {
  return scaleOf(value) >= scale ? value : exactText(value, scale);
}

function result(units: bigint, scale: number): Exact {
  if (scale > MOST_DIGITS || units > tenTo(2 * MOST_DIGITS) || units < -tenTo(2 * MOST_DIGITS))
    throw TOO_MANY_DIGITS;
  return fromScaled(units, scale);
}

const isSmall = (units: number): boolean => units < SMALL_UNITS && units > -SMALL_UNITS;

function atCommonScale(
  small: (a: number, b: number) => number,
  wide: (a: bigint, b: bigint) => bigint,
): (a: Exact, b: Exact) => Exact {
  return (a, b) => {
    if (typeof a === "number" && typeof b === "number") {
      const power = POWERS_OF_TEN[Math.max(smallScale(a), smallScale(b))];
      const x = Math.round(a * power);
      const y = Math.round(b * power);
      const units = small(x, y);
      if (isSmall(x) && isSmall(y) && isSmall(units)) return units / power + 0;
    }
    const [x, y] = [toScaled(a), toScaled(b)];
    const scale = Math.max(x.scale, y.scale);
    return result(wide(x.units * tenTo(scale - x.scale), y.units * tenTo(scale - y.scale)), scale);
  };
}

function multiply(a: Exact, b: Exact): Exact {
  if (typeof a === "number" && typeof b === "number") {
    const left = smallScale(a);
    const right = smallScale(b);
    const units = Math.round(a * POWERS_OF_TEN[left]) * Math.round(b * POWERS_OF_TEN[right]);
    if (isSmall(units) && left + right < POWERS_OF_TEN.length) return units / POWERS_OF_TEN[left + right] + 0;
  }
  const [x, y] = [toScaled(a), toScaled(b)];
  return result(x.units * y.units, x.scale + y.scale);
}

/** Results have no trailing zeros. */
export const DECIMALS = {
  add: atCommonScale(
    (a, b) => a + b,
    (a, b) => a + b,
  ),
  subtract: atCommonScale(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  mod: atCommonScale(
    (a, b) => a % b,
    (a, b) => a % b,
  ),
  multiply,
};

export function roundToWhole(value: number, rounding: Rounding): number {
  switch (rounding) {
    case "truncate":
      return Math.trunc(value);
    case "floor":
      return Math.floor(value);
    case "ceil":
      return Math.ceil(value);
    case "halfAway":
      return Math.sign(value) * Math.round(Math.abs(value));
    case "halfEven":
      return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
  }
}

function divideUnits(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  if (divisor < 0n) return divideUnits(-dividend, -divisor, rounding);
  const quotient = dividend / divisor;
  const rest = dividend - quotient * divisor;
  if (rest === 0n || rounding === "truncate") return quotient;
  const away = rest < 0n ? -1n : 1n;
  if (rounding === "floor" || rounding === "ceil")
    return rest < 0n === (rounding === "floor") ? quotient + away : quotient;
  const excess = 2n * rest * away - divisor;
  const staysEven = excess === 0n && rounding === "halfEven" && quotient % 2n === 0n;
  return excess < 0n || staysEven ? quotient : quotient + away;
}

/** A negative scale rounds to tens, hundreds and so on. */
export function roundScaled({ units, scale: own }: Scaled, scale: number, rounding: Rounding): Exact {
  if (own <= scale) return fromScaled(units, own);
  const kept = divideUnits(units, tenTo(own - scale), rounding);
  return scale < 0 ? fromScaled(kept * tenTo(-scale), 0) : fromScaled(kept, scale);
}

export function roundDecimal(value: Exact, scale: number, rounding: Rounding): Exact {
  if (typeof value !== "number" || scale < 0) return roundScaled(toScaled(value), scale, rounding);
  const own = smallScale(value);
  if (own <= scale) return value;
  const shifted = Math.round(value * POWERS_OF_TEN[own]) / POWERS_OF_TEN[own - scale];
  return roundToWhole(shifted, rounding) / POWERS_OF_TEN[scale] + 0;
}

function divideScaled(a: Scaled, b: Scaled, scale: number, rounding: Rounding): Exact {
  return result(divideUnits(a.units * tenTo(b.scale + scale), b.units * tenTo(a.scale), rounding), scale);
}

/** The position of the first group of digits that is not zero, counted leftward from the point, and its value. */
function leadingGroup({ units, scale }: Scaled): [weight: number, digits: number] {
  if (units === 0n) return [0, 0];
  const digits = String(units < 0n ? -units : units);
  const exponent = digits.length - scale - 1;
  const weight = Math.floor(exponent / GROUP);
  const length = exponent - weight * GROUP + 1;
  return [weight, Number(digits.slice(0, length).padEnd(length, "0"))];
}

/** The scale that the dialect's "significant" quotient has, given the larger scale of its operands. */
export function significantScale(a: Scaled, b: Scaled, least: number): number {
  const [[left, first], [right, second]] = [leadingGroup(a), leadingGroup(b)];
  const weight = left - right - (first <= second ? 1 : 0);
  return Math.min(Math.max(QUOTIENT_DIGITS - weight * GROUP, least), MOST_DIGITS);
}

function shortQuotient(a: Exact, b: Exact): number | undefined {
  if (typeof a !== "number" || typeof b !== "number") return undefined;
  const guess = Math.round((a / b) * SHORT_QUOTIENT.units) / SHORT_QUOTIENT.units + 0;
  const plausible = Math.abs(guess) < SHORT_QUOTIENT.below && Math.abs(guess * b - a) <= Math.abs(a) * 1e-15;
  return plausible && multiply(guess, b) === a ? guess : undefined;
}

/** Division with a result of this type: to its scale or, if it has none, to the significant one. */
export function quotientOf(
  type: SqlType,
  operands: readonly SqlType[],
  rounding: Rounding,
): (a: Exact, b: Exact) => Exact {
  const { scale: declared, zeros } = type;
  if (declared !== undefined) return (a, b) => divideScaled(toScaled(a), toScaled(b), declared, rounding);
  const least = Math.max(0, ...operands.map(({ scale }) => scale ?? 0));
  const mayBeLonger = operands.some((operand) => operand.zeros === "lost");
  return (a, b) => {
    const short = zeros ? undefined : shortQuotient(a, b);
    if (short !== undefined) return short;
    const [x, y] = [toScaled(a), toScaled(b)];
    const scale = significantScale(x, y, Math.max(least, x.scale, y.scale));
    const quotient = divideScaled(x, y, scale, rounding);
    if (mayBeLonger && multiply(quotient, b) !== withoutZeros(a)) noteDoubt(LOST_ZEROS);
    return zeros ? withZeros(quotient, scale) : quotient;
  };
}

/** The square root of `dividend / divisor`, which is not negative. */
export function rootOf(dividend: Exact, divisor: number, scale: number, rounding: Rounding): Exact {
  const { units, scale: own } = toScaled(dividend);
  const square = (units * tenTo(2 * scale + 2)) / (tenTo(own) * BigInt(divisor));
  let root = square === 0n ? 0n : tenTo(Math.ceil(String(square).length / 2));
  while (root * root > square) root = (root + square / root) / 2n;
  return roundScaled({ units: root, scale: scale + 1 }, scale, rounding);
}
