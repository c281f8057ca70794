/** Argument checks, coercions and result types of the scalar functions. */
import { cast, coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import { literal, type Call, type Expr } from "./expr.js";
import { DIFF_UNITS, EXTRACT_UNITS, TRUNC_UNITS, type ScalarFunction } from "./scalar-functions.js";
import {
  asDecimal,
  BIGINT,
  BOOLEAN,
  commonType,
  DATE,
  DAY_INTERVAL,
  DECIMAL,
  DOUBLE,
  INTEGER,
  isDatetime,
  isInterval,
  isNumeric,
  NULL_TYPE,
  SKETCH,
  TEXT,
  TIMESTAMP,
  typeName,
  type SqlType,
} from "./types.js";
import { MS_PER_DAY } from "./values.js";

interface Typed {
  readonly args: readonly Expr[];
  readonly type: SqlType;
  /** Set when the arguments select another function, as a date does for `add`. */
  readonly fn?: ScalarFunction;
}

type Signature = readonly [
  least: number,
  most: number,
  type: (args: readonly Expr[], dialect: Dialect) => Typed,
];

/** Brings expressions to one type, as the branches of CASE or UNION need. Text gives way to other types. */
export function unify(exprs: readonly Expr[], dialect: Dialect): Typed {
  const typed = exprs.filter(({ type }) => type.kind !== "text" && type.kind !== "null");
  const type = (typed.length > 0 ? typed : exprs).reduce((soFar, expr) => {
    const common = commonType(soFar, expr.type);
    if (common) return common;
    if (dialect.implicitTextCasts && [soFar.kind, expr.type.kind].sort().join() === "integer,timestamp")
      return TIMESTAMP;
    if (dialect.booleanIsInteger && [soFar.kind, expr.type.kind].sort().join() === "boolean,integer")
      return soFar.kind === "integer" ? soFar : expr.type;
    throw new InputError(`${typeName(soFar)} and ${typeName(expr.type)} cannot be matched`, {}, "Add a CAST");
  }, NULL_TYPE);
  return { args: exprs.map((expr) => coerce(expr, type, dialect)), type };
}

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

function numbers(args: readonly Expr[], dialect: Dialect): Typed {
  const model = args.find((arg) => isNumeric(arg.type))?.type;
  const fallback = args.every((arg) => arg.type.kind === "null") ? INTEGER : DECIMAL;
  return unify(
    args.map((arg) => coerce(arg, model ?? fallback, dialect)),
    dialect,
  );
}

function exactDecimal(args: readonly Expr[], scaleOf: (a: number, b: number) => number): SqlType {
  const [a, b] = args.map((arg) => asDecimal(arg.type));
  if (a.precision === undefined || b.precision === undefined) return DECIMAL;
  return {
    kind: "decimal",
    precision: a.precision + b.precision,
    scale: scaleOf(a.scale ?? 0, b.scale ?? 0),
  };
}

function additive(negated: boolean): Signature {
  const signed = (expr: Expr, dialect: Dialect): Expr => (negated ? call("negate", [expr], dialect) : expr);
  const type = ([a, b]: readonly Expr[], dialect: Dialect): Typed => {
    if (!negated && isDatetime(b.type) && !isDatetime(a.type)) return type([b, a], dialect);
    if (a.type.kind === "date" && b.type.kind === "integer") {
      const days = call("multiply", [b, literal(MS_PER_DAY, DAY_INTERVAL)], dialect);
      return { fn: "datetime_add", args: [a, signed(days, dialect)], type: DATE };
    }
    if (isDatetime(a.type) && isInterval(b.type)) {
      // PostgreSQL makes a timestamp of a date; the engines that follow the standard keep the date.
      const start = dialect.implicitTextCasts ? a : coerce(a, TIMESTAMP, dialect);
      return { fn: "datetime_add", args: [start, signed(b, dialect)], type: start.type };
    }
    if (negated && a.type.kind === "date" && b.type.kind === "date") {
      return { ...call("timestamp_diff", [literal("day", TEXT), b, a], dialect), type: INTEGER };
    }
    if (isInterval(a.type) && a.type.kind === b.type.kind) return { args: [a, b], type: a.type };
    if ([a, b].some((arg) => isDatetime(arg.type) || isInterval(arg.type) || arg.type.kind === "time")) {
      throw new UnsupportedError(`${typeName(a.type)} ${negated ? "-" : "+"} ${typeName(b.type)}`);
    }
    const typed = numbers([a, b], dialect);
    return typed.type.kind === "decimal" ? { ...typed, type: exactDecimal(typed.args, Math.max) } : typed;
  };
  return [2, 2, type];
}

function multiply(args: readonly Expr[], dialect: Dialect): Typed {
  const interval = args.find((arg) => isInterval(arg.type));
  if (interval && args.some((arg) => arg.type.kind === "integer")) return { args, type: interval.type };
  if (interval) throw new UnsupportedError("an interval times a fraction");
  const typed = numbers(args, dialect);
  return typed.type.kind === "decimal"
    ? { ...typed, type: exactDecimal(typed.args, (a, b) => a + b) }
    : typed;
}

function divide(args: readonly Expr[], dialect: Dialect): Typed {
  if (isInterval(args[0].type)) throw new UnsupportedError("division of an interval");
  const typed = numbers(args, dialect);
  if (typed.type.kind === "decimal") return { ...typed, type: quotientType(dialect) };
  return typed.type.kind === "integer" && dialect.integerDivision === "real"
    ? { ...typed, type: DOUBLE }
    : typed;
}

/** Engines cut a decimal quotient at different digits, so it is compared as a float. */
export function quotientType(dialect: Dialect): SqlType {
  return dialect.coarseQuotients ? { kind: "double", coarse: true } : DOUBLE;
}

function wholeNumber(args: readonly Expr[], dialect: Dialect): Typed {
  const typed = numbers(args, dialect);
  if (typed.type.kind === "integer" && !dialect.implicitTextCasts) return { ...typed, type: DOUBLE };
  return typed.type.scale === undefined ? typed : { ...typed, type: { ...typed.type, scale: 0 } };
}

function round([value, digits]: readonly Expr[], dialect: Dialect): Typed {
  const places = digits === undefined ? 0 : digits.kind === "literal" ? digits.value : undefined;
  if (typeof places !== "number" || !Number.isInteger(places) || places < 0 || places > 12) {
    throw new UnsupportedError("ROUND to a number of digits that is not a literal from 0 to 12");
  }
  const { args, type } = numbers([value], dialect);
  const widened = type.kind === "integer" && !dialect.implicitTextCasts;
  const result = widened ? (digits ? { ...asDecimal(type), scale: places } : DOUBLE) : type;
  return {
    args: [args[0], literal(places, INTEGER)],
    type:
      result.precision === undefined
        ? result
        : { ...result, precision: result.precision + places + 1, scale: places },
  };
}

function caseWhen(args: readonly Expr[], dialect: Dialect): Typed {
  if (args.length % 2 === 0) throw new InputError("CASE takes an odd number of operands");
  const isResult = (index: number): boolean => index % 2 === 1 || index === args.length - 1;
  const { type } = unify(
    args.filter((_, index) => isResult(index)),
    dialect,
  );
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
  // PostgreSQL returns a numeric, which matters once it is divided.
  const type = dialect.bigintSumIsDecimal ? asDecimal(BIGINT) : BIGINT;
  return { args: [unitOf(unit, EXTRACT_UNITS), value], type };
}

function dateTrunc([unit, source]: readonly Expr[], dialect: Dialect): Typed {
  const kept = source.type.kind === "integer" || (source.type.kind === "date" && dialect.implicitTextCasts);
  const value = kept ? source : coerce(source, TIMESTAMP, dialect);
  return {
    args: [unitOf(unit, TRUNC_UNITS), value],
    type: value.type.kind === "integer" ? BIGINT : value.type,
  };
}

function like(args: readonly Expr[], dialect: Dialect): Typed {
  const escape = args[2] ?? literal(dialect.likeEscape, TEXT);
  if (escape.kind !== "literal" || typeof escape.value !== "string" || escape.value.length > 1) {
    throw new UnsupportedError("LIKE with an escape that is not a literal character");
  }
  return { args: [coerce(args[0], TEXT, dialect), coerce(args[1], TEXT, dialect), escape], type: BOOLEAN };
}

/** PostgreSQL reads a literal beside a CHAR as a CHAR, whose trailing spaces do not count. */
function unpadded(args: readonly Expr[], dialect: Dialect): readonly Expr[] {
  if (dialect.implicitTextCasts || !args.some((arg) => arg.kind !== "literal" && arg.type.fixed)) return args;
  return args.map((arg) =>
    arg.kind === "literal" && typeof arg.value === "string"
      ? literal(arg.value.replace(/(?<! ) +$/, ""), arg.type)
      : arg,
  );
}

function comparison(args: readonly Expr[], dialect: Dialect): Typed {
  const typed = unify(unpadded(args, dialect), dialect);
  if (typed.type.kind === "opaque")
    throw new UnsupportedError(`comparison of ${typeName(typed.type)} values`);
  return { ...typed, type: BOOLEAN };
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
const REAL_FUNCTION = fixed([DOUBLE], DOUBLE);
const TEXT_FUNCTION = fixed([TEXT], TEXT);

const SIGNATURES: Readonly<Record<ScalarFunction, Signature>> = {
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
  greatest: ANY_OF,
  least: ANY_OF,
  nullif: [
    2,
    2,
    (args, dialect) => {
      const typed = unify(args, dialect);
      return { ...typed, type: typed.args[0].type };
    },
  ],
  add: additive(false),
  subtract: additive(true),
  multiply: [2, 2, multiply],
  divide: [2, 2, divide],
  mod: [2, 2, numbers],
  negate: [
    1,
    1,
    (args, dialect) => (isInterval(args[0].type) ? { args, type: args[0].type } : numbers(args, dialect)),
  ],
  abs: [1, 1, numbers],
  sign: [1, 1, wholeNumber],
  floor: [1, 1, wholeNumber],
  ceil: [1, 1, wholeNumber],
  round: [1, 2, round],
  power: fixed([DOUBLE, DOUBLE], DOUBLE),
  sqrt: REAL_FUNCTION,
  ln: REAL_FUNCTION,
  log10: REAL_FUNCTION,
  exp: REAL_FUNCTION,
  concat_operator: [2, 2, asText],
  concat: [1, Infinity, asText],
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
      type: BIGINT,
    }),
  ],
  throw_unless: fixed([BOOLEAN, TEXT], BOOLEAN),
  sketch_estimate: fixed([SKETCH], BIGINT),
  sketch_percentile: fixed([SKETCH, DOUBLE], DOUBLE),
  volatile: [1, Infinity, (args) => ({ args, type: DOUBLE })],
};

/** A checked call, with optional arguments filled in. Its errors carry no position: wrap it in `located`. */
export function call(fn: ScalarFunction, args: readonly Expr[], dialect: Dialect): Call {
  const [least, most, type] = SIGNATURES[fn];
  if (args.length < least || args.length > most) {
    throw new InputError(`${fn.toUpperCase()} cannot take ${args.length} arguments`);
  }
  const typed = type(args, dialect);
  return { kind: "call", fn: typed.fn ?? fn, args: typed.args, type: typed.type };
}
