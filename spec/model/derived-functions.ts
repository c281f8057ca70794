/** Functions that are written in terms of the model's own. SQL and EXPLAIN text spell them alike. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { UnsupportedError } from "./errors.js";
import { literal, type Call, type Expr } from "./expr.js";
import {
  BIGINT,
  DATE,
  DAY_INTERVAL,
  DECIMAL,
  INTEGER,
  isDatetime,
  isUnsigned,
  MONTH_INTERVAL,
  TEXT,
  UNSIGNED_BIGINT,
} from "./types.js";
import { call, withPadding } from "./typing.js";
import { MS_PER_DAY } from "./values.js";

export type Derivation = (args: readonly Expr[], dialect: Dialect, name: string) => Expr;

const text = (value: string): Expr => literal(value, TEXT);
const integer = (value: number): Expr => literal(value, INTEGER);

/** Other forms of the function exist, so another number of arguments is no mistake. */
export function taking(counts: readonly number[], derive: Derivation): Derivation {
  return (args, dialect, name) => {
    if (counts.includes(args.length)) return derive(args, dialect, name);
    throw new UnsupportedError(`${name.toUpperCase()} with ${args.length} arguments`);
  };
}

/** LEFT and RIGHT, whose meaning for a negative count differs between engines. */
const textEnd: Derivation = ([value, count], dialect, name) => {
  if (count.kind !== "literal" || typeof count.value !== "number" || count.value < 0) {
    throw new UnsupportedError(`${name.toUpperCase()} with a count that is not a literal of at least 0`);
  }
  const start = (whole: Expr): Expr => call("substring", [whole, integer(1), count], dialect);
  const reverse = (whole: Expr): Expr => call("reverse", [whole], dialect);
  return name === "left" ? start(value) : reverse(start(reverse(value)));
};

const startsWith: Derivation = ([value, prefix], dialect) =>
  call("eq", [call("position", [prefix, value], dialect), integer(1)], dialect);

const endsWith: Derivation = (args, dialect, name) =>
  startsWith(
    args.map((arg) => call("reverse", [arg], dialect)),
    dialect,
    name,
  );

export function likeIgnoringCase(args: readonly Expr[], dialect: Dialect): Expr {
  const like = call("like", args, dialect);
  const [value, pattern, escape] = like.args;
  if (escape.kind === "literal" && /\p{L}/u.test(String(escape.value))) {
    throw new UnsupportedError("ILIKE with a letter as its escape");
  }
  const lower = (expr: Expr): Expr =>
    expr.kind === "literal" && typeof expr.value === "string"
      ? literal(expr.value.toLowerCase(), expr.type)
      : call("lower", [expr], dialect);
  return { ...like, args: [lower(value), lower(pattern), escape] };
}

/** Puts the separator before each part that is not NULL, and then cuts off the first. */
const concatWithSeparator: Derivation = ([separator, ...parts], dialect) => {
  if (parts.length === 0 || parts.some(({ type }) => type.kind === "boolean")) {
    throw new UnsupportedError("CONCAT_WS of nothing, or of a BOOLEAN");
  }
  const join = (a: Expr, b: Expr): Call => call("concat_operator", [a, b], dialect);
  const whole = parts
    .map((part) => call("coalesce", [join(separator, withPadding(part, dialect)), text("")], dialect))
    .reduce(join);
  const start = call("add", [call("length", [separator], dialect), integer(1)], dialect);
  return call("substring", [whole, start], dialect);
};

/** Division that truncates in every dialect. */
export function integerQuotient(args: readonly Expr[], dialect: Dialect): Expr {
  const isWhole = args.every(({ type }) => type.kind === "integer" || isUnsigned(type));
  if (
    isWhole &&
    args.some(({ type }) => type.kind === "decimal" || (isUnsigned(type) && dialect.conventions.unsignedBits))
  ) {
    const multiple = call("subtract", [args[0], call("mod", args, dialect)], dialect);
    // The product only gives the quotient the type, and the range, of an unsigned result.
    const quotient = cast(call("divide", [multiple, args[1]], dialect), UNSIGNED_BIGINT, dialect);
    return call("multiply", [quotient, integer(1)], dialect);
  }
  if (
    !isWhole &&
    dialect.name === "mysql" &&
    args.every(({ type }) => /^(integer|decimal)$/.test(type.kind))
  ) {
    const multiple = call("subtract", [args[0], call("mod", args, dialect)], dialect);
    return cast(call("divide", [multiple, args[1]], dialect), BIGINT, dialect);
  }
  if (!isWhole) {
    throw new UnsupportedError("integer division of values that are not integers");
  }
  return call("divide", args, { ...dialect, integerDivision: "truncate" });
}

/** PostgreSQL's DIV takes and returns numerics. */
const divide: Derivation = (args, dialect) => {
  if (!dialect.bigintSumIsDecimal) return integerQuotient(args, dialect);
  const [a, b] = args.map((arg) => cast(arg, DECIMAL, dialect));
  const multiple = call("subtract", [a, call("mod", [a, b], dialect)], dialect);
  return call("round", [call("divide", [multiple, b], dialect)], dialect);
};

/** Toward zero: takes away the remainder below the last digit kept. */
const truncate: Derivation = ([value, digits = integer(0)], dialect, name) => {
  const places = digits.kind === "literal" ? digits.value : undefined;
  const exact = value.type.kind === "integer" || value.type.kind === "decimal";
  if (typeof places !== "number" || places < 0 || (places > 0 && !exact) || isDatetime(value.type)) {
    throw new UnsupportedError(`${name.toUpperCase()} with these arguments`);
  }
  if (value.type.kind === "integer" && !dialect.values.scalePerValue) return value;
  if (places > 0 || (exact && dialect.typing.roundingKeepsScale)) {
    const unit = literal(Number(`1e-${places}`), { kind: "decimal", precision: places + 1, scale: places });
    const cut = call("subtract", [value, call("mod", [value, unit], dialect)], dialect);
    return call("round", [cut, digits], dialect);
  }
  const negative = call("lt", [value, integer(0)], dialect);
  return call("case", [negative, call("ceil", [value], dialect), call("floor", [value], dialect)], dialect);
};

const lastDay: Derivation = ([value], dialect) => {
  const month = call("date_trunc", [text("month"), cast(value, DATE, dialect)], dialect);
  const next = call("add", [month, literal(1, MONTH_INTERVAL)], dialect);
  return cast(call("subtract", [next, literal(MS_PER_DAY, DAY_INTERVAL)], dialect), DATE, dialect);
};

/** MySQL's form: the days from the second date to the first, whatever their times. */
const dateDiff: Derivation = (args, dialect) =>
  call("timestamp_diff", [text("day"), ...args.map((arg) => cast(arg, DATE, dialect)).reverse()], dialect);

const STEPS: ReadonlyMap<string, Expr> = new Map([
  ["year", literal(12, MONTH_INTERVAL)],
  ["quarter", literal(3, MONTH_INTERVAL)],
  ["month", literal(1, MONTH_INTERVAL)],
  ["day", literal(MS_PER_DAY, DAY_INTERVAL)],
  ["hour", literal(3_600_000, DAY_INTERVAL)],
  ["minute", literal(60_000, DAY_INTERVAL)],
  ["second", literal(1000, DAY_INTERVAL)],
]);

/** `CEIL(value TO unit)`, with the unit first. */
export function dateCeil([unit, value]: readonly Expr[], dialect: Dialect): Expr {
  const name = unit.kind === "literal" ? String(unit.value).toLowerCase() : "";
  const step = STEPS.get(name);
  if (!step || !isDatetime(value.type)) throw new UnsupportedError(`CEIL to the time unit ${name}`);
  const floor = call("date_trunc", [unit, value], dialect);
  return call(
    "case",
    [call("eq", [floor, value], dialect), floor, call("add", [floor, step], dialect)],
    dialect,
  );
}

const field = (unit?: string): Derivation =>
  taking([1], (args, dialect, name) => call("extract", [text(unit ?? name), ...args], dialect));

const SPELLINGS: readonly (readonly [names: string, derive: Derivation])[] = [
  ["left|right", taking([2], textEnd)],
  ["starts_with|startswith", taking([2], startsWith)],
  ["ends_with|endswith", taking([2], endsWith)],
  ["concat_ws", concatWithSeparator],
  ["div", taking([2], divide)],
  ["trunc|truncate", taking([1, 2], truncate)],
  ["year|quarter|month|day|hour|minute|second", field()],
  ["dayofmonth", field("day")],
  ["dayofyear", field("doy")],
  ["last_day", taking([1], lastDay)],
  ["datediff", taking([2], dateDiff)],
];

/** By lower-case name. */
export const DERIVED_FUNCTIONS: ReadonlyMap<string, Derivation> = new Map(
  SPELLINGS.flatMap(([names, derive]) => names.split("|").map((name) => [name, derive] as const)),
);
