/** One implementation for each scalar function that is not a control form. */
import type { Dialect } from "../../../spec/model/dialect.js";
import type { Call } from "../../../spec/model/expr.js";
import type { ComparisonFunction, ScalarFunction } from "../../../spec/model/scalar-functions.js";
import { estimateSketch, sketchPercentile } from "../../../spec/program/sketches/index.js";
import { MS_PER_DAY, type Value } from "../../../spec/model/values.js";
import { BAD_ARGUMENT, DIVISION_BY_ZERO, FAILED_ASSERTION } from "../../../spec/program/aborts.js";
import { clearOf } from "../../../spec/program/tolerance.js";
import { addMonths, FIELDS, inCalendar, truncateInstant, UNIT_MS } from "./datetime.js";
import { arithmeticOf, finite, roundDecimal, roundDouble, type Numeric, type Rounding } from "./numbers.js";
import { lengthOf, likeMatcher, padded, repeated, sliceOf, trimmed } from "./text.js";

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
  | "volatile";

/** Typing has already checked the arguments, so each implementation declares the ones that it gets. */
type Implementation = (...args: never[]) => Value;
type Factory = (call: Call, dialect: Dialect) => Implementation;

/** The rest are never called with a NULL. */
export const SEES_NULLS: readonly ScalarFunction[] = ["greatest", "least", "concat", "throw_unless"];

function dividing(operation: "divide" | "mod"): Factory {
  return ({ type }, dialect) => {
    const divide = arithmeticOf(type)[operation];
    return (a: Numeric, b: Numeric) => {
      if (b !== 0) return divide(a, b);
      if (dialect.divisionByZero === "error") throw DIVISION_BY_ZERO;
      return null;
    };
  };
}

function rounding(mode: Rounding): Factory {
  return ({ args, type }) => {
    const { kind } = args[0].type;
    if (kind === "integer") return (value: Numeric) => (type.kind === "integer" ? value : Number(value));
    const round = kind === "double" ? roundDouble : roundDecimal;
    return (value: Numeric, digits = 0) => round(Number(value), digits, mode);
  };
}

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

const real =
  (compute: (value: number) => number): Factory =>
  () =>
  (value: Numeric) =>
    finite(compute(Number(value)));
const trimming =
  (start: boolean, end: boolean): Factory =>
  () =>
  (text: string, characters: string) =>
    trimmed(text, characters, start, end);
const padding =
  (atStart: boolean): Factory =>
  () =>
  (text: string, length: Numeric, fill: string) =>
    padded(text, Number(length), fill, atStart);
const unitLength = (call: Call, position: number): number =>
  call.args[position].type.kind === "date" ? MS_PER_DAY : 1;

export const SCALARS: Readonly<Record<Exclude<ScalarFunction, ControlForm>, Factory>> = {
  add: ({ type }) => arithmeticOf(type).add,
  subtract: ({ type }) => arithmeticOf(type).subtract,
  multiply: ({ type }) => arithmeticOf(type).multiply,
  divide: dividing("divide"),
  mod: dividing("mod"),
  negate:
    ({ type }) =>
    (value: Numeric) =>
      arithmeticOf(type).subtract(0, value),
  abs:
    ({ type }) =>
    (value: Numeric) =>
      value < 0 ? arithmeticOf(type).subtract(0, value) : value,
  sign: () => (value: Numeric) => Math.sign(clearOf(0, Number(value))),
  floor: rounding("floor"),
  ceil: rounding("ceil"),
  round: rounding("halfAway"),
  greatest: variadic((a, b) => (b > a ? b : a), null),
  least: variadic((a, b) => (b < a ? b : a), null),
  power: () => (base: Numeric, exponent: Numeric) => finite(clearOf(0, Number(base)) ** Number(exponent)),
  sqrt: real((value) => Math.sqrt(clearOf(0, value))),
  ln: real((value) => Math.log(clearOf(0, value))),
  log10: real((value) => Math.log10(clearOf(0, value))),
  exp: real(Math.exp),
  concat_operator: () => (a: string, b: string) => a + b,
  concat: variadic((a, b) => `${a}${b}`, ""),
  upper: () => (text: string) => text.toUpperCase(),
  lower: () => (text: string) => text.toLowerCase(),
  length: () => lengthOf,
  substring:
    () =>
    (text: string, start: Numeric, length: Numeric = Infinity) => {
      if (length < 0) throw BAD_ARGUMENT;
      return sliceOf(text, Number(start) - 1, Number(start) - 1 + Number(length));
    },
  substr_from_zero:
    () =>
    (text: string, begin: Numeric, end: Numeric = Infinity) => {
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
  like: likeMatcher,
  extract: (call) => (unit: string, value: number) => FIELDS[unit](inCalendar(value * unitLength(call, 1))),
  date_trunc: (call) => (unit: string, value: Numeric) =>
    truncateInstant(unit, Number(value) * unitLength(call, 1)) / unitLength(call, 1),
  datetime_add: (call) => {
    const [size, byMonths] = [unitLength(call, 0), call.args[1].type.kind === "monthInterval"];
    return (value: number, step: Numeric) =>
      Math.floor(
        inCalendar(byMonths ? addMonths(value * size, Number(step)) : value * size + Number(step)) / size,
      );
  },
  timestamp_diff: () => (unit: string, from: number, to: number) =>
    Math.trunc((to - from) / UNIT_MS[unit]) + 0,
  throw_unless: () => (condition: Value) => {
    if (condition === false) throw FAILED_ASSERTION;
    return true;
  },
  sketch_estimate: () => estimateSketch,
  sketch_percentile: () => sketchPercentile,
};
