/** Argument checks, coercions and result types of the scalar functions. */
import { cast, coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import { literal, type Call, type Expr } from "./expr.js";
import { jsonOperands } from "./json-typing.js";
import { isJson } from "./json-values.js";
import {
  divide,
  multiply,
  numbers,
  realFunction,
  remainder,
  round,
  sign,
  sum,
  wholeNumber,
} from "./number-typing.js";
import { LIBRARY_SIGNATURES } from "./library-typing.js";
import { refuseMultiValues } from "./nested-typing.js";
import { comparedType, isCaseResult } from "./operands.js";
import { DIFF_UNITS, EXTRACT_UNITS, TRUNC_UNITS, type ScalarFunction } from "./scalar-functions.js";
import {
  asDecimal,
  BIGINT,
  BOOLEAN,
  DATE,
  DAY_INTERVAL,
  DOUBLE,
  INTEGER,
  isDatetime,
  isInterval,
  isNumeric,
  SKETCH,
  TEXT,
  TIMESTAMP,
  typeName,
  type SqlType,
} from "./types.js";
import { collated } from "./text-functions.js";
import { unify, type Typed } from "./unify.js";
import { GUESSED } from "./unknown-functions.js";
import { MS_PER_DAY } from "./values.js";

export type Signature = readonly [
  least: number,
  most: number,
  type: (args: readonly Expr[], dialect: Dialect) => Typed,
];

function fixed(parameters: readonly SqlType[], type: SqlType, least = parameters.length): Signature {
  const convert = (arg: Expr, wanted: SqlType, dialect: Dialect): Expr => {
    const fractional = wanted.kind === "integer" && isNumeric(arg.type) && arg.type.kind !== "integer";
    return fractional ? cast(arg, BIGINT, dialect) : coerce(arg, wanted, dialect);
  };
  return [
    least,
    parameters.length,
    (args, dialect) => ({ args: args.map((arg, i) => convert(arg, parameters[i], dialect)), type }),
  ];
}

function isWholeDays(step: Expr): boolean {
  if (step.type.kind !== "dayInterval") return step.type.kind === "monthInterval";
  if (step.kind === "literal") return Number(step.value) % MS_PER_DAY === 0;
  return (
    step.kind === "call" && (step.fn === "negate" || step.fn === "multiply") && step.args.some(isWholeDays)
  );
}

function additive(negated: boolean): Signature {
  const signed = (expr: Expr, dialect: Dialect): Expr => (negated ? call("negate", [expr], dialect) : expr);
  const type = ([a, b]: readonly Expr[], dialect: Dialect): Typed => {
    if (!negated && isDatetime(b.type) && !isDatetime(a.type)) return type([b, a], dialect);
    const { countsDays, datePlusInterval } = dialect.typing;
    if (countsDays && a.type.kind === "date" && b.type.kind === "integer") {
      const days = call("multiply", [b, literal(MS_PER_DAY, DAY_INTERVAL)], dialect);
      return { fn: "datetime_add", args: [a, signed(days, dialect)], type: DATE };
    }
    if (a.type.guessed && isInterval(b.type)) return type([coerce(a, TIMESTAMP, dialect), b], dialect);
    if (isDatetime(a.type) && isInterval(b.type)) {
      const keepsDate = datePlusInterval === "date" || (datePlusInterval === "byUnit" && isWholeDays(b));
      const start = keepsDate ? a : coerce(a, TIMESTAMP, dialect);
      const type = dialect.implicitTextCasts ? start.type : { ...start.type, precision: undefined };
      return { fn: "datetime_add", args: [start, signed(b, dialect)], type };
    }
    if (countsDays && negated && a.type.kind === "date" && b.type.kind === "date") {
      return { ...call("timestamp_diff", [literal("day", TEXT), b, a], dialect), type: INTEGER };
    }
    if (isInterval(a.type) && a.type.kind === b.type.kind) return { args: [a, b], type: a.type };
    if ([a, b].some((arg) => isDatetime(arg.type) || isInterval(arg.type) || arg.type.kind === "time")) {
      throw new UnsupportedError(`${typeName(a.type)} ${negated ? "-" : "+"} ${typeName(b.type)}`);
    }
    return sum([a, b], dialect);
  };
  return [2, 2, type];
}

function caseWhen(args: readonly Expr[], dialect: Dialect): Typed {
  if (args.length % 2 === 0) throw new InputError("CASE takes an odd number of operands");
  const isResult = (index: number): boolean => isCaseResult(index, args);
  // Where the first alternative decides the type, that is the ELSE.
  const results = args.filter((_, index) => isResult(index));
  const { type } = unify(dialect.values.blankPadded ? [...results.slice(-1), ...results] : results, dialect);
  return { args: args.map((arg, index) => coerce(arg, isResult(index) ? type : BOOLEAN, dialect)), type };
}

function unitOf(expr: Expr, known: readonly string[]): Expr {
  const unit = expr.kind === "literal" ? String(expr.value).toLowerCase() : "that is not a literal";
  if (!known.includes(unit)) throw new UnsupportedError(`time unit ${unit}`);
  return literal(unit, TEXT);
}

function extract([unit, source]: readonly Expr[], dialect: Dialect): Typed {
  if (isInterval(source.type)) throw new UnsupportedError("EXTRACT from an interval");
  const value =
    isDatetime(source.type) || source.type.kind === "time" ? source : coerce(source, TIMESTAMP, dialect);
  const field = unitOf(unit, EXTRACT_UNITS);
  const ofClock = field.kind === "literal" && /hour|minute|second/.test(String(field.value));
  if (dialect.conventions.postgresRules && value.type.kind === "date" && ofClock)
    throw new InputError("a DATE has no time of day to extract", {}, "Cast it to a TIMESTAMP");
  // PostgreSQL returns a numeric, which matters once it is divided.
  const type = dialect.bigintSumIsDecimal ? asDecimal(BIGINT) : BIGINT;
  return { args: [field, value], type };
}

function dateTrunc([unit, source]: readonly Expr[], dialect: Dialect): Typed {
  if (isInterval(source.type) || source.type.kind === "time")
    throw new UnsupportedError(`DATE_TRUNC of ${typeName(source.type)}`);
  const kept =
    (source.type.kind === "integer" && !source.type.guessed) ||
    (source.type.kind === "date" && dialect.implicitTextCasts);
  const zoned = source.type.kind === "date" && dialect.conventions.postgresRules;
  const value = kept ? source : coerce(source, zoned ? { ...TIMESTAMP, zoned } : TIMESTAMP, dialect);
  return {
    args: [unitOf(unit, TRUNC_UNITS), value],
    type: value.type.kind === "integer" ? BIGINT : value.type,
  };
}

/** A CHAR with the spaces that fill it, for the few functions that see them. */
export function withPadding(expr: Expr, dialect: Dialect): Expr {
  const { fixed, length } = expr.type;
  if (!fixed || !dialect.values.blankPadded) return expr;
  if (length !== undefined) return call("rpad", [expr, literal(length, INTEGER)], dialect);
  if (expr.kind !== "call" || (expr.fn !== "case" && expr.fn !== "coalesce"))
    throw new UnsupportedError("the padding of CHAR values of several lengths");
  return { ...expr, args: expr.args.map((arg) => withPadding(arg, dialect)), type: TEXT };
}

function like(args: readonly Expr[], dialect: Dialect): Typed {
  const escape = args[2] ?? literal(dialect.likeEscape, TEXT);
  if (escape.kind !== "literal" || typeof escape.value !== "string" || escape.value.length > 1) {
    throw new UnsupportedError("LIKE with an escape that is not a literal character");
  }
  const text = withPadding(coerce(args[0], TEXT, dialect), dialect);
  return { args: [text, coerce(args[1], TEXT, dialect), escape], type: BOOLEAN };
}

/** Beside an interval of days, PostgreSQL compares a month as 30. */
function withMonthsAsDays(args: readonly Expr[]): readonly Expr[] {
  if (!args.some(({ type }) => type.kind === "dayInterval")) return args;
  return args.map((arg) =>
    arg.kind === "literal" && arg.type.kind === "monthInterval" && arg.value !== null
      ? literal(Number(arg.value) * 30 * MS_PER_DAY, DAY_INTERVAL)
      : arg,
  );
}

function comparison(args: readonly Expr[], dialect: Dialect): Typed {
  refuseMultiValues("comparison", args, dialect);
  const typed = unify(dialect.conventions.postgresRules ? withMonthsAsDays(args) : args, dialect);
  if (typed.type.kind === "opaque" && !isJson(typed.type))
    throw new UnsupportedError(`comparison of ${typeName(typed.type)} values`);
  return { args: collated(typed.args, dialect), type: BOOLEAN };
}

/** In PostgreSQL the result is the first argument as it is compared. */
function nullIf(written: readonly Expr[], dialect: Dialect): Typed {
  const { args } = unify(written, dialect);
  const own = args[0].type;
  if (written[0].type.kind === "date" && own.kind === "timestamp")
    return { args: [written[0], args[1]], type: DATE };
  const asCompared = dialect.values.scalePerValue ? comparedType(args, dialect) : undefined;
  if (!asCompared || (own.kind === "decimal" && asCompared.kind === "decimal")) return { args, type: own };
  if (own.kind === "integer" && asCompared.kind === "decimal") return { args, type: asDecimal(own) };
  const stays =
    own.kind === "timestamp" ||
    own.kind === "double" ||
    (own.kind === "text" && Boolean(own.fixed) === Boolean(asCompared.fixed));
  return { args, type: stays ? own : asCompared };
}

function extreme(args: readonly Expr[], dialect: Dialect): Typed {
  const typed = unify(args, dialect);
  const mixesText = typed.type.kind !== "text" && args.some(({ type }) => type.kind === "text");
  if (mixesText && dialect.typing.textOperands === "widest")
    throw new UnsupportedError("GREATEST or LEAST of text and another type", {}, "Add a CAST");
  return typed;
}

const asText = (args: readonly Expr[], dialect: Dialect): Typed => ({
  args: args.map((arg) => (arg.type.kind === "text" ? arg : cast(arg, TEXT, dialect))),
  type: TEXT,
});

/** A text function whose last argument defaults to a space. */
function spaceFilled(parameters: readonly SqlType[]): Signature {
  const [, count, type] = fixed(parameters, TEXT);
  return [count - 1, count, (args, dialect) => type([...args, literal(" ", TEXT)].slice(0, count), dialect)];
}

const COMPARISON: Signature = [2, 2, comparison];
const CONNECTIVE: Signature = [
  1,
  Infinity,
  (args, dialect) => ({ args: args.map((arg) => coerce(arg, BOOLEAN, dialect)), type: BOOLEAN }),
];
const NULL_TEST: Signature = [1, 1, (args) => ({ args, type: BOOLEAN })];
const TRUTH_TEST = fixed([BOOLEAN], BOOLEAN);
const ANY_OF: Signature = [1, Infinity, unify];
const EXTREME: Signature = [1, Infinity, extreme];
const REAL_FUNCTION: Signature = [1, 1, realFunction];
const TEXT_FUNCTION = fixed([TEXT], TEXT);

const SIGNATURES: Readonly<Record<ScalarFunction, Signature>> = {
  ...LIBRARY_SIGNATURES,
  eq: COMPARISON,
  ne: COMPARISON,
  lt: COMPARISON,
  le: COMPARISON,
  gt: COMPARISON,
  ge: COMPARISON,
  is_distinct: COMPARISON,
  is_not_distinct: COMPARISON,
  and: CONNECTIVE,
  or: CONNECTIVE,
  not: TRUTH_TEST,
  is_null: NULL_TEST,
  is_not_null: NULL_TEST,
  is_true: TRUTH_TEST,
  is_not_true: TRUTH_TEST,
  is_false: TRUTH_TEST,
  is_not_false: TRUTH_TEST,
  case: [1, Infinity, caseWhen],
  coalesce: ANY_OF,
  greatest: EXTREME,
  least: EXTREME,
  nullif: [2, 2, nullIf],
  add: additive(false),
  subtract: additive(true),
  multiply: [2, 2, multiply],
  divide: [2, 2, divide],
  mod: [2, 2, remainder],
  negate: [
    1,
    1,
    (args, dialect) => (isInterval(args[0].type) ? { args, type: args[0].type } : numbers(args, dialect)),
  ],
  abs: [1, 1, numbers],
  sign: [1, 1, sign],
  floor: [1, 1, wholeNumber],
  ceil: [1, 1, wholeNumber],
  round: [1, 2, round],
  power: [2, 2, realFunction],
  sqrt: REAL_FUNCTION,
  ln: REAL_FUNCTION,
  log10: REAL_FUNCTION,
  exp: REAL_FUNCTION,
  concat_operator: [2, 2, asText],
  concat: [
    1,
    Infinity,
    (args, dialect) =>
      asText(
        args.map((arg) => withPadding(arg, dialect)),
        dialect,
      ),
  ],
  upper: TEXT_FUNCTION,
  lower: TEXT_FUNCTION,
  reverse: TEXT_FUNCTION,
  length: fixed([TEXT], INTEGER),
  substring: fixed([TEXT, INTEGER, INTEGER], TEXT, 2),
  substr_from_zero: fixed([TEXT, INTEGER, INTEGER], TEXT, 2),
  trim: spaceFilled([TEXT, TEXT]),
  ltrim: spaceFilled([TEXT, TEXT]),
  rtrim: spaceFilled([TEXT, TEXT]),
  lpad: spaceFilled([TEXT, INTEGER, TEXT]),
  rpad: spaceFilled([TEXT, INTEGER, TEXT]),
  replace: fixed([TEXT, TEXT, TEXT], TEXT),
  repeat: fixed([TEXT, INTEGER], TEXT),
  position: fixed([TEXT, TEXT], INTEGER),
  like: [2, 3, like],
  extract: [2, 2, extract],
  date_trunc: [2, 2, dateTrunc],
  datetime_add: additive(false),
  timestamp_diff: [
    3,
    3,
    ([unit, ...ends], dialect) => ({
      args: [unitOf(unit, DIFF_UNITS), ...ends.map((end) => coerce(end, TIMESTAMP, dialect))],
      type: { kind: "integer", bits: dialect.typing.differenceBits },
    }),
  ],
  readable: fixed([TEXT, TEXT], TEXT),
  leading_number: fixed([TEXT], DOUBLE),
  throw_unless: fixed([BOOLEAN, TEXT], BOOLEAN),
  sketch_estimate: fixed([SKETCH], BIGINT),
  sketch_percentile: fixed([SKETCH, DOUBLE], DOUBLE),
  within_budget: TRUTH_TEST,
  unknown: [1, Infinity, (args) => ({ args, type: GUESSED })],
  volatile: [1, Infinity, (args) => ({ args, type: DOUBLE })],
};

export const SCALAR_FUNCTION_NAMES = Object.keys(SIGNATURES) as readonly ScalarFunction[];

export { unify };

/** A checked call, with optional arguments filled in. Its errors carry no position: wrap it in `located`. */
export function call(fn: ScalarFunction, args: readonly Expr[], dialect: Dialect): Call {
  const [least, most, type] = SIGNATURES[fn];
  if (args.length < least || args.length > most) {
    throw new InputError(`${fn.toUpperCase()} cannot take ${args.length} arguments`);
  }
  const typed = type(jsonOperands(fn, args, dialect), dialect);
  return { kind: "call", fn: typed.fn ?? fn, args: typed.args, type: typed.type };
}
