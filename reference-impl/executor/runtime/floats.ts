/** DOUBLE and REAL. They refuse to decide what rounding error could decide otherwise. */
import type { Dialect } from "../../../spec/model/dialect.js";
import {
  parseScaled,
  POWERS_OF_TEN,
  SMALL_UNITS,
  type Exact,
  type Scaled,
} from "../../../spec/model/exact.js";
import { isReal, type SqlType } from "../../../spec/model/types.js";
import { NAN } from "../../../spec/model/values.js";
import { BAD_ARGUMENT, OVERFLOW, TOO_CLOSE, TOO_MANY_DIGITS } from "../../../spec/program/aborts.js";
import { clearOf, isSurelyWhole, TOLERANCE } from "../../../spec/program/tolerance.js";
import { roundDecimal, roundScaled, roundToWhole, type Rounding } from "./decimals.js";
import type { Arithmetic } from "./numbers.js";

/** Makes a value of the type from what IEEE arithmetic gave for these operands. */
type Settle = (result: number, a: number, b?: number) => Exact;

export function settling(type: SqlType, { values }: Dialect): Settle {
  const real = isReal(type);
  const limit = type.forDecimal ? SMALL_UNITS : Infinity;
  // Adding 0 turns -0 into 0, and adding -0 changes nothing.
  const zero = type.zeros ? -0 : 0;
  return (unrounded, a, b = 0) => {
    const result = real ? Math.fround(unrounded) : unrounded;
    if (result < limit && result > -limit) return result + zero;
    if (type.forDecimal || values.nonFinite === "absent") throw TOO_MANY_DIGITS;
    if (Number.isNaN(result)) return NAN;
    if (Number.isFinite(a) && Number.isFinite(b)) throw OVERFLOW;
    return result;
  };
}

/** For a result of 0 that should not be: an error where overflow is one. */
function underflow({ forDecimal }: SqlType, { values }: Dialect): Error {
  return values.nonFinite === "ordered" && !forDecimal ? OVERFLOW : TOO_MANY_DIGITS;
}

export function floatArithmetic(type: SqlType, dialect: Dialect): Arithmetic {
  const settle = settling(type, dialect);
  const notLost = (result: Exact, a: Exact, b: Exact): Exact => {
    if (result === 0 && a !== 0 && b !== 0 && Number.isFinite(b)) throw underflow(type, dialect);
    return result;
  };
  return {
    add: (a, b) => settle(Number(a) + Number(b), Number(a), Number(b)),
    subtract: (a, b) => settle(Number(a) - Number(b), Number(a), Number(b)),
    multiply: (a, b) => notLost(settle(Number(a) * Number(b), Number(a), Number(b)), a, b),
    divide: (a, b) => notLost(settle(Number(a) / clearOf(0, Number(b)), Number(a), Number(b)), a, b),
    mod(a, b) {
      const [x, y] = [Number(a), Number(b)];
      if (!(Math.abs(x / y) < SMALL_UNITS && Math.abs(x) < SMALL_UNITS && Number.isFinite(y)))
        throw TOO_CLOSE;
      return settle(x - y * roundDouble(x / y, 0, "truncate"), x, y);
    },
  };
}

/** A conversion to the type, from a number of any kind. */
export function toFloat(type: SqlType, dialect: Dialect): (value: Exact) => Exact {
  const settle = settling(type, dialect);
  return (value) => {
    const double = Number(value);
    // An exact number is finite, however large.
    const result = settle(double, typeof value === "number" ? double : 0);
    if (result === 0 && double !== 0) throw underflow(type, dialect);
    return result;
  };
}

/** In this band a double looks like an exact whole number, though libraries differ in its last bits. */
const SEEMS_WHOLE = { from: 2 ** 40, to: 2 ** 54 };

type RealFunction = "power" | "sqrt" | "ln" | "log10" | "exp";

const REAL_FUNCTIONS: Readonly<
  Record<RealFunction, { isUndefined(x: number, y: number): boolean; of(x: number, y: number): number }>
> = {
  sqrt: { isUndefined: (x) => clearOf(0, x) < 0, of: Math.sqrt },
  ln: { isUndefined: (x) => clearOf(0, x) <= 0, of: Math.log },
  log10: { isUndefined: (x) => clearOf(0, x) <= 0, of: Math.log10 },
  exp: { isUndefined: () => false, of: Math.exp },
  power: {
    isUndefined: (x, y) => (clearOf(0, x) === 0 && y < 0) || (x < 0 && Math.floor(y) < y),
    // JavaScript alone gives NaN for these.
    of: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  },
};

export function realFunction(
  name: RealFunction,
  type: SqlType,
  dialect: Dialect,
): (a: Exact, b?: Exact) => Exact {
  const { isUndefined, of } = REAL_FUNCTIONS[name];
  const settle = settling(type, dialect);
  const grows = name === "exp" || name === "power";
  return (a, b = 1) => {
    const [x, y] = [Number(a), Number(b)];
    if (isUndefined(x, y)) throw BAD_ARGUMENT;
    const result = of(x, y);
    if (grows && result === 0 && x !== 0 && Number.isFinite(x) && Number.isFinite(y))
      throw underflow(type, dialect);
    if (grows && Math.abs(result) > SEEMS_WHOLE.from && Math.abs(result) <= SEEMS_WHOLE.to) throw TOO_CLOSE;
    return settle(result, x, y);
  };
}

export function roundDouble(value: number, scale: number, rounding: Rounding): number {
  if (Number.isInteger(value) || !Number.isFinite(value)) return value;
  const scaled = value * POWERS_OF_TEN[scale];
  const toNearest = rounding === "halfAway" || rounding === "halfEven";
  const boundary = toNearest ? Math.floor(scaled) + 0.5 : Math.round(scaled);
  if (Math.abs(scaled) >= SMALL_UNITS / 10) throw TOO_CLOSE;
  if (scaled !== boundary && Math.abs(scaled - boundary) < Math.max(TOLERANCE, Math.abs(scaled) * 1e-14))
    throw TOO_CLOSE;
  return roundToWhole(scaled, rounding) / POWERS_OF_TEN[scale];
}

const DOUBLE_DIGITS = 15;
const REAL_DIGITS = 6;
/** A double that this many digits identify is taken to be free of rounding error. */
const CLEAN_DIGITS = 12;
/** The relative error that any other may have gathered. */
const GATHERED_ERROR = 1e-13;
/** Enough of a double's exact digits to tell a tie from what is near one. */
const EXPANSION = 60;

export function isClean(value: number): boolean {
  return isSurelyWhole(value) || Number(value.toPrecision(CLEAN_DIGITS)) === value;
}

/** The decimal that a finite float stands for. */
export function digitsOf(value: number, from: SqlType, { values }: Dialect): Exact {
  const fixed = values.floatDigits === "fixed";
  const text = !fixed && Number.isInteger(value) ? value.toExponential() : value.toExponential(EXPANSION);
  const digits =
    fixed && isReal(from) ? REAL_DIGITS : fixed || !Number.isInteger(value) ? DOUBLE_DIGITS : EXPANSION;
  return roundScaled(parseScaled(text) as Scaled, digits - 1 - Number(text.split("e")[1]), "halfEven");
}

export function floatToDecimal(
  value: number,
  from: SqlType,
  scale: number,
  rounding: Rounding,
  dialect: Dialect,
): Exact {
  if (!Number.isFinite(value)) throw TOO_MANY_DIGITS;
  const rounded = (near: number): Exact => roundDecimal(digitsOf(near, from, dialect), scale, rounding);
  if (isReal(from) || isClean(value)) return rounded(value);
  const error = GATHERED_ERROR * Math.max(1, Math.abs(value));
  const result = rounded(value - Math.sign(value) * error);
  if (!Number.isFinite(Math.abs(value) + error) || result !== rounded(value + Math.sign(value) * error))
    throw TOO_CLOSE;
  return result;
}

/** The fewest digits that identify it, as PostgreSQL writes them. */
export function floatText(value: Exact, type: SqlType): string {
  const double = Number(value);
  if (!Number.isFinite(double)) return String(double);
  if (double === 0 && type.zeros === "lost") throw TOO_CLOSE;
  if (double === 0) return Object.is(double, -0) ? "-0" : "0";
  let shortest = double;
  if (!isReal(type) && !isClean(double)) throw TOO_CLOSE;
  for (let digits = 1; isReal(type); digits++) {
    shortest = Number(double.toPrecision(digits));
    if (Math.fround(shortest) === double) break;
  }
  const [mantissa, exponent] = shortest.toExponential().split("e");
  if (Number(exponent) >= -4 && Number(exponent) < (isReal(type) ? REAL_DIGITS : DOUBLE_DIGITS))
    return String(shortest);
  return `${mantissa}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}
