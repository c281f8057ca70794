/** Exact integers, exact decimals, and doubles that refuse to decide a near tie. */
import type { SqlType } from "../../../spec/model/types.js";
import { DECIMAL_DIGITS, exactInteger } from "../../../spec/model/values.js";
import { BAD_ARGUMENT, OVERFLOW, TOO_CLOSE, TOO_MANY_DIGITS } from "../../../spec/program/aborts.js";
import { clearOf, TOLERANCE } from "../../../spec/program/tolerance.js";

export type Numeric = number | bigint;
export type Binary = (a: Numeric, b: Numeric) => Numeric;
export type Rounding = "truncate" | "halfAway" | "halfEven" | "floor" | "ceil";

export interface Arithmetic {
  readonly add: Binary;
  readonly subtract: Binary;
  readonly multiply: Binary;
  /** The divisor of these two is not zero. */
  readonly divide: Binary;
  readonly mod: Binary;
}

const DECIMAL_LIMIT = 10 ** DECIMAL_DIGITS;
const POWERS_OF_TEN = Array.from({ length: 2 * DECIMAL_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

export function fitInteger(value: Numeric, bits: number): Numeric {
  const exact = BigInt(value);
  if (BigInt.asIntN(bits, exact) !== exact) throw OVERFLOW;
  return exactInteger(exact);
}

function integers(bits: number): Arithmetic {
  const most = Math.min(2 ** (bits - 1) - 1, Number.MAX_SAFE_INTEGER);
  // Each operation is spelled out, so that each call site stays simple enough to be inlined.
  return {
    add(a, b) {
      const sum = typeof a === "number" && typeof b === "number" ? a + b : Infinity;
      return sum <= most && sum >= -most ? sum : fitInteger(BigInt(a) + BigInt(b), bits);
    },
    subtract(a, b) {
      const difference = typeof a === "number" && typeof b === "number" ? a - b : Infinity;
      return difference <= most && difference >= -most ? difference : fitInteger(BigInt(a) - BigInt(b), bits);
    },
    multiply(a, b) {
      if (a === 0 || b === 0) return 0;
      const product = typeof a === "number" && typeof b === "number" ? a * b : Infinity;
      return product <= most && product >= -most ? product : fitInteger(BigInt(a) * BigInt(b), bits);
    },
    divide(a, b) {
      if (typeof a === "number" && typeof b === "number" && b !== -1) return (a - (a % b)) / b + 0;
      return fitInteger(BigInt(a) / BigInt(b), bits);
    },
    mod: (a, b) =>
      typeof a === "number" && typeof b === "number" ? (a % b) + 0 : exactInteger(BigInt(a) % BigInt(b)),
  };
}

export function scaleOf(decimal: number): number {
  if (Number.isInteger(decimal)) return 0;
  for (let scale = 1; scale <= DECIMAL_DIGITS; scale++) {
    if (Math.round(decimal * POWERS_OF_TEN[scale]) / POWERS_OF_TEN[scale] === decimal) return scale;
  }
  throw TOO_MANY_DIGITS;
}

function exactDigits(units: number): number {
  if (Math.abs(units) >= DECIMAL_LIMIT) throw TOO_MANY_DIGITS;
  return units;
}

function unitsOf(decimal: number, scale: number): number {
  return exactDigits(Math.round(decimal * POWERS_OF_TEN[scale]));
}

export function fitDecimal(value: Numeric): number {
  const decimal = Number(value);
  unitsOf(decimal, scaleOf(decimal));
  return decimal;
}

function atCommonScale(combine: (a: number, b: number) => number): Binary {
  return (left, right) => {
    const a = Number(left);
    const b = Number(right);
    const scale = Math.max(scaleOf(a), scaleOf(b));
    return exactDigits(combine(unitsOf(a, scale), unitsOf(b, scale))) / POWERS_OF_TEN[scale] + 0;
  };
}

export function finite(value: number): number {
  if (!Number.isFinite(value)) throw BAD_ARGUMENT;
  return value + 0;
}

const DOUBLES: Arithmetic = {
  add: (a, b) => finite(Number(a) + Number(b)),
  subtract: (a, b) => finite(Number(a) - Number(b)),
  multiply: (a, b) => finite(Number(a) * Number(b)),
  divide: (a, b) => finite(Number(a) / clearOf(0, Number(b))),
  mod: (a, b) => finite(Number(a) - Number(b) * roundDouble(Number(a) / Number(b), 0, "truncate")),
};

const DECIMALS: Arithmetic = {
  add: atCommonScale((a, b) => a + b),
  subtract: atCommonScale((a, b) => a - b),
  mod: atCommonScale((a, b) => a % b),
  divide: DOUBLES.divide,
  multiply(left, right) {
    const scaleA = scaleOf(Number(left));
    const scaleB = scaleOf(Number(right));
    if (scaleA + scaleB > DECIMAL_DIGITS) throw TOO_MANY_DIGITS;
    const units = exactDigits(unitsOf(Number(left), scaleA) * unitsOf(Number(right), scaleB));
    return units / POWERS_OF_TEN[scaleA + scaleB] + 0;
  },
};

const INTEGERS = { 8: integers(8), 16: integers(16), 32: integers(32), 64: integers(64) };

export function arithmeticOf(type: SqlType): Arithmetic {
  if (type.kind === "double") return DOUBLES;
  return type.kind === "decimal" ? DECIMALS : INTEGERS[type.bits ?? 64];
}

function roundToWhole(value: number, rounding: Rounding): number {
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

export function roundDecimal(value: number, scale: number, rounding: Rounding): number {
  const current = scaleOf(value);
  if (current <= scale) return value;
  return (
    roundToWhole(unitsOf(value, current) / POWERS_OF_TEN[current - scale], rounding) / POWERS_OF_TEN[scale] +
    0
  );
}

export function roundDouble(value: number, scale: number, rounding: Rounding): number {
  if (scale > DECIMAL_DIGITS) return fitDecimal(value);
  const scaled = value * POWERS_OF_TEN[scale];
  const toNearest = rounding === "halfAway" || rounding === "halfEven";
  const boundary = toNearest ? Math.floor(scaled) + 0.5 : Math.round(scaled);
  if (scaled !== boundary && Math.abs(scaled - boundary) < Math.max(TOLERANCE, Math.abs(scaled) * 1e-14))
    throw TOO_CLOSE;
  return roundToWhole(scaled, rounding) / POWERS_OF_TEN[scale] + 0;
}
