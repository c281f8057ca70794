/** One implementation for each scalar function that is not a control form. */
import { CONSTRUCTORS } from "../../../spec/model/library-functions.js";
import { dividesToInfinity } from "../../../spec/model/operands.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import { compareExact } from "../../../spec/model/exact.js";
import type { Call } from "../../../spec/model/expr.js";
import { isInfinite, splitInstant } from "../../../spec/model/instants.js";
import { compareValues } from "../../../spec/model/order.js";
import type { ComparisonFunction, ScalarFunction } from "../../../spec/model/scalar-functions.js";
import { estimateSketch, sketchPercentile } from "../../../spec/program/sketches/index.js";
import { roundsHalfEven } from "../../../spec/model/value-rules.js";
import { MS_PER_DAY, NAN, type Value } from "../../../spec/model/values.js";
import {
  BAD_ARGUMENT,
  DIVISION_BY_ZERO,
  FAILED_ASSERTION,
  TOO_DEEP,
  TOO_MANY_DIGITS,
} from "../../../spec/program/aborts.js";
import { clearOf } from "../../../spec/program/tolerance.js";
import { addMonths, FIELDS, inCalendar, truncateInstant, UNIT_MS, wholeMilliseconds } from "./datetime.js";
import { leadingNumber, SPELLINGS } from "./lenient-text.js";
import { DECIMALS, roundDecimal, type Rounding } from "./decimals.js";
import { realFunction, roundDouble, settling } from "./floats.js";
import { fitInteger, type Integer } from "./integers.js";
import { LIBRARY } from "./library.js";
import { arithmeticOf, type Arithmetic, type Numeric } from "./numbers.js";
import { caseMapper, lengthOf, likeMatcher, padded, repeated, sliceOf, trimmed } from "./text.js";

/** The forms that expressions.ts spells out in the generated code. */
export type ControlForm =
  | ComparisonFunction
  | Extract<ScalarFunction, `is_${string}`>
  | "and"
  | "or"
  | "not"
  | "case"
  | "coalesce"
  | "nullif"
  | "unknown"
  | "volatile";

/** Typing has already checked the arguments, so each implementation declares the ones that it gets. */
type Implementation = (...args: never[]) => Value;
export type Factory = (call: Call, dialect: Dialect) => Implementation;

/** The rest are never called with a NULL. */
export const SEES_NULLS: readonly ScalarFunction[] = [
  ...CONSTRUCTORS,
  "greatest",
  "least",
  "concat",
  "throw_unless",
];

function arithmetic({ type, args }: Call, dialect: Dialect): Arithmetic {
  return arithmeticOf(
    type,
    dialect,
    args.map((arg) => arg.type),
  );
}

function dividing(operation: "divide" | "mod"): Factory {
  return (call, dialect) => {
    const divide = arithmetic(call, dialect)[operation];
    return (a: Numeric, b: Numeric) => {
      if (typeof b === "string" ? Number(b) !== 0 || /[1-9]/.test(b) : b !== 0) return divide(a, b);
      if (a === NAN) return a;
      if (dialect.divisionByZero === "null") return null;
      if (operation === "mod" || !dividesToInfinity(call.type, dialect)) throw DIVISION_BY_ZERO;
      if (a === 0) throw TOO_MANY_DIGITS;
      return Number(a) / 0;
    };
  };
}

function negation({ type }: Call, dialect: Dialect): (value: Numeric) => Numeric {
  const { subtract } = arithmeticOf(type, dialect);
  // Only a subtraction from -0 negates both zeros.
  const zero = type.kind === "double" ? -0 : 0;
  return (value) => subtract(zero, value);
}

const sign: Factory = ({ type }) => {
  if (type.kind === "double") return (value: Numeric) => Math.sign(clearOf(0, Number(value))) || 0;
  return (value: Numeric) => Math.sign(compareExact(value, 0));
};

function rounding(mode: Rounding): Factory {
  return ({ type }, dialect) => {
    if (type.kind === "decimal") return (value: Numeric, digits = 0) => roundDecimal(value, digits, mode);
    if (type.kind !== "double")
      return (value: Integer, digits = 0) =>
        digits < 0 ? fitInteger(roundDecimal(value, digits, mode) as Integer, type.bits ?? 32) : value;
    const modeFor = (digits: number): Rounding =>
      mode === "halfAway" && !type.forDecimal && roundsHalfEven(dialect.values, digits) ? "halfEven" : mode;
    const settle = settling(type, dialect);
    return (value: Numeric, digits = 0) =>
      settle(roundDouble(Number(value), digits, modeFor(digits)), Number(value));
  };
}

/** The first of those that are equal. */
function extreme(direction: 1 | -1): Factory {
  return (call, dialect) =>
    variadic((a, b) => (direction * compareValues(b, a, call.type) > 0 ? b : a), null)(call, dialect);
}

const real =
  (name: Parameters<typeof realFunction>[0]): Factory =>
  ({ type }, dialect) =>
    realFunction(name, type, dialect);

function variadic(
  combine: (a: NonNullable<Value>, b: NonNullable<Value>) => NonNullable<Value>,
  ofNothing: Value,
): Factory {
  return (_, dialect) =>
    (...values: Value[]) => {
      const present = values.filter((value) => value !== null);
      if (present.length < values.length && !dialect.variadicsSkipNulls) return null;
      return present.length === 0 ? ofNothing : present.reduce(combine);
    };
}

const trimming =
  (start: boolean, end: boolean): Factory =>
  () =>
  (text: string, characters: string) =>
    trimmed(text, characters, start, end);
const padding =
  (atStart: boolean): Factory =>
  (_, { values }) =>
  (text: string, length: Integer, fill: string) =>
    length < 0 && values.negativePadding === "empty" ? "" : padded(text, Number(length), fill, atStart);
const unitLength = (call: Call, position: number): number =>
  call.args[position].type.kind === "date" ? MS_PER_DAY : 1;

export const SCALARS: Readonly<Record<Exclude<ScalarFunction, ControlForm>, Factory>> = {
  ...LIBRARY,
  add: (call, dialect) => arithmetic(call, dialect).add,
  subtract: (call, dialect) => arithmetic(call, dialect).subtract,
  multiply: (call, dialect) => arithmetic(call, dialect).multiply,
  divide: dividing("divide"),
  mod: dividing("mod"),
  negate: negation,
  abs: (call, dialect) => {
    const negate = negation(call, dialect);
    return (value: Numeric) => (Number(value) < 0 || Object.is(value, -0) ? negate(value) : value);
  },
  sign,
  floor: rounding("floor"),
  ceil: rounding("ceil"),
  round: rounding("halfAway"),
  greatest: extreme(1),
  least: extreme(-1),
  power: real("power"),
  sqrt: real("sqrt"),
  ln: real("ln"),
  log10: real("log10"),
  exp: real("exp"),
  concat_operator: () => (a: string, b: string) => a + b,
  concat: variadic((a, b) => `${a}${b}`, ""),
  upper: (_, { values }) => caseMapper("upper", values.caseMapping),
  lower: (_, { values }) => caseMapper("lower", values.caseMapping),
  length: () => lengthOf,
  substring:
    () =>
    (text: string, start: Integer, length: Integer = Infinity) => {
      if (length < 0) throw BAD_ARGUMENT;
      return sliceOf(text, Number(start) - 1, Number(start) - 1 + Number(length));
    },
  substr_from_zero:
    () =>
    (text: string, begin: Integer, end: Integer = Infinity) => {
      if (begin < 0 || end < 0) throw BAD_ARGUMENT;
      return sliceOf(text, Number(begin), Number(end));
    },
  trim: trimming(true, true),
  ltrim: trimming(true, false),
  rtrim: trimming(false, true),
  replace: () => (text: string, from: string, to: string) => (from === "" ? text : text.split(from).join(to)),
  reverse: () => (text: string) => [...text].reverse().join(""),
  repeat: () => (text: string, count: Numeric) => repeated(text, Number(count)),
  lpad: padding(true),
  rpad: padding(false),
  position: () => (needle: string, text: string) => {
    const at = text.indexOf(needle);
    return at < 0 ? 0 : lengthOf(text.slice(0, at)) + 1;
  },
  like: (_, { values }) => likeMatcher(values.danglingEscape),
  extract: (call) => (unit: string, value: Numeric) => {
    const [milliseconds, microseconds] = splitInstant(value);
    return FIELDS[unit](inCalendar(milliseconds * unitLength(call, 1)), microseconds);
  },
  date_trunc: (call) => (unit: string, value: Numeric) =>
    truncateInstant(unit, wholeMilliseconds(value) * unitLength(call, 1)) / unitLength(call, 1),
  datetime_add: (call) => {
    const [size, byMonths] = [unitLength(call, 0), call.args[1].type.kind === "monthInterval"];
    return (value: Numeric, step: Numeric) => {
      if (isInfinite(value, call.type)) return value;
      const start = size === 1 ? value : Number(value) * size;
      const whole = wholeMilliseconds(start);
      const distance = byMonths ? inCalendar(addMonths(whole, Number(step))) - whole : step;
      const end = DECIMALS.add(start, distance);
      const milliseconds = inCalendar(wholeMilliseconds(end));
      return size === 1 ? end : Math.floor(milliseconds / size);
    };
  },
  timestamp_diff:
    ({ args }) =>
    (unit: string, from: Numeric, to: Numeric) => {
      if (isInfinite(from, args[1].type) || isInfinite(to, args[2].type)) throw TOO_MANY_DIGITS;
      return Math.trunc(Number(roundDecimal(DECIMALS.subtract(to, from), 0, "truncate")) / UNIT_MS[unit]) + 0;
    },
  readable: () => (text: string, kind: string) => ((SPELLINGS[kind] ?? /\d/).test(text.trim()) ? text : null),
  leading_number:
    ({ type }) =>
    (text: string) =>
      leadingNumber(text, type),
  within_budget: () => (holds: boolean) => {
    if (!holds) throw TOO_DEEP;
    return true;
  },
  throw_unless: () => (condition: Value) => {
    if (condition === false) throw FAILED_ASSERTION;
    return true;
  },
  sketch_estimate: () => estimateSketch,
  sketch_percentile: () => sketchPercentile,
};
