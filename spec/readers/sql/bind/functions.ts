/** Scalar functions by the names that engines give them. */
import { cast, coerce } from "../../../model/casts.js";
import { dateCeil, DERIVED_FUNCTIONS, type Derivation } from "../../../model/derived-functions.js";
import type { Dialect } from "../../../model/dialect.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { literal, type Expr } from "../../../model/expr.js";
import { parseTimestamp } from "../../../model/instants.js";
import { EPOCH_FUNCTIONS } from "../../../model/pinot-functions.js";
import type { ScalarFunction } from "../../../model/scalar-functions.js";
import { BIGINT, DATE, DOUBLE, NULL_TYPE, TEXT, TIMESTAMP, typeName } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { strictly, unknownCall } from "../../../model/unknown-functions.js";
import { INTERVAL_MARKER } from "../text/expression-syntax.js";
import { SPECIAL_CAST_MARKER } from "../text/library-syntax.js";
import { intervalOf } from "./intervals.js";
import { integerLiteral, sessionLiteral, stringLiteral } from "./literals.js";
import { choiceAmong } from "./alternatives.js";
import type { Context } from "./scope.js";

export type FunctionBinder = (args: readonly Expr[], context: Context, name: string) => Expr;

const text = (value: string): Expr => literal(value, TEXT);

function constantText(expr: Expr, what: string): string {
  if (expr.kind === "literal" && expr.type.kind === "text" && expr.value !== null) return String(expr.value);
  throw new UnsupportedError(`${what} that is not a literal`);
}

function taking(least: number, most: number, bind: FunctionBinder): FunctionBinder {
  return (args, context, name) => {
    if (args.length >= least && args.length <= most) return bind(args, context, name);
    throw new InputError(`${name.toUpperCase()} cannot take ${args.length} arguments`);
  };
}

/** Other forms of the function exist, so another number of arguments is no mistake. */
function only(count: number, bind: FunctionBinder): FunctionBinder {
  return (args, context, name) => {
    if (args.length === count) return bind(args, context, name);
    throw new UnsupportedError(`${name.toUpperCase()} with ${args.length} arguments`);
  };
}

const plain = (fn: ScalarFunction): FunctionBinder => {
  return (args, { dialect }) => call(fn, args, dialect);
};

/** The most whole digits that every BIGINT can have. */
const BIGINT_DIGITS = 18;

const wholeNumber = (fn: "sign" | "floor" | "ceil"): FunctionBinder => {
  return (args, { dialect }) => {
    const result = call(fn, args, dialect);
    const { kind, precision = Infinity, scale = 0 } = result.args[0].type;
    const fits = fn === "sign" || (kind === "decimal" && precision - scale <= BIGINT_DIGITS);
    const converts = dialect.typing.wholeNumbersAreIntegers && fits && result.type.kind !== "integer";
    return converts ? cast(result, BIGINT, dialect) : result;
  };
};

const swapped = (fn: ScalarFunction): FunctionBinder =>
  only(2, (args, { dialect }) => call(fn, args.toReversed(), dialect));

/** PostgreSQL's seconds keep their fraction. */
function withFraction(field: string, whole: Expr, instant: Expr, dialect: Dialect): Expr {
  const microseconds = call("extract", [text("microseconds"), instant], dialect);
  const millionth = literal(1e-6, { kind: "decimal", precision: 6, scale: 6 });
  const seconds = call("multiply", [microseconds, millionth], dialect);
  if (field === "second") return seconds;
  return call("add", [whole, call("mod", [seconds, integerLiteral(1)], dialect)], dialect);
}

const extract: FunctionBinder = taking(2, 2, ([unit, value], { dialect, conventions }, name) => {
  const whole = call("extract", [unit, value], dialect);
  const field = constantText(whole.args[0], "a unit");
  const fractional =
    conventions.postgresRules && /^(second|epoch)$/.test(field) && whole.args[1].type.kind !== "date";
  const extracted = fractional ? withFraction(field, whole, whole.args[1], dialect) : whole;
  if (name === "date_part" && conventions.postgresRules) return cast(extracted, DOUBLE, dialect);
  // Outside PostgreSQL, Sunday is day 1.
  const fromOne = !conventions.postgresRules && field === "dow";
  if (fromOne) throw new UnsupportedError("EXTRACT(DOW), which engines number differently");
  return extracted;
});

const dateTrunc: FunctionBinder = only(2, (args, { dialect }) =>
  // Doris also takes the unit last.
  call("date_trunc", args[0].type.kind === "text" ? args : args.toReversed(), dialect),
);

const substring: FunctionBinder = (args, { dialect, conventions }, name) => {
  if (name === "substr" && dialect.substrBase === 0) return call("substr_from_zero", args, dialect);
  const start = args[1];
  if (conventions.postgresRules && start?.type.kind === "text")
    throw new UnsupportedError("SUBSTRING by a pattern");
  return call("substring", args, dialect);
};

const length: FunctionBinder = (args, { dialect, conventions }, name) =>
  call(name === "length" && conventions.mysqlText ? "octet_length" : "length", args, dialect);

const concat: FunctionBinder = (args, { dialect, conventions }) => {
  // PostgreSQL writes `t` here, where a cast writes `true`.
  if (conventions.postgresRules && args.some((arg) => arg.type.kind === "boolean")) {
    throw new UnsupportedError("CONCAT of a BOOLEAN");
  }
  return call("concat", args, dialect);
};

const log: FunctionBinder = only(1, (args, { dialect, conventions }) =>
  call(conventions.postgresRules ? "log10" : "ln", args, dialect),
);

const nvl2: FunctionBinder = taking(3, 3, ([value, ...results], { dialect }) =>
  choiceAmong("case", [call("is_not_null", [value], dialect), ...results], dialect),
);

/** Oracle's DECODE, in which NULL matches NULL. With two arguments it is PostgreSQL's, of bytes. */
const decode: FunctionBinder = ([value, ...rest], { dialect }) => {
  if (rest.length < 2) throw new UnsupportedError("DECODE of bytes");
  const branches = rest.length % 2 === 0 ? [...rest, literal(null, NULL_TYPE)] : rest;
  const isKey = (index: number): boolean => index % 2 === 0 && index < branches.length - 1;
  const args = branches.map((arg, index) =>
    isKey(index) ? call("is_not_distinct", [value, arg], dialect) : arg,
  );
  return choiceAmong("case", args, dialect);
};

const derived = (derive: Derivation): FunctionBinder => {
  return (args, { dialect }, name) => derive(args, dialect, name);
};

/** Its argument is a precision, which a whole second does not need. */
const now: FunctionBinder = taking(0, 1, (_, context) => {
  const instant = sessionLiteral("current_timestamp", context);
  return context.conventions.pinotFunctions ? literal(instant.value, BIGINT) : instant;
});

const interval: FunctionBinder = ([amount, first, last = first], { dialect }) => {
  const [from, to] = [first, last].map((unit) => constantText(unit, "a unit"));
  // The sign of `INTERVAL -'1' DAY` has been bound as a negation of the text.
  const negated = amount.kind === "call" && amount.fn === "negate" && amount.args[0].kind === "literal";
  if (!negated) return intervalOf(amount, from, to, dialect);
  return call("negate", [intervalOf(amount.args[0], from, to, dialect)], dialect);
};

/** An unknown function. An unsigned integer needs a wider type than its signed namesake. */
const specialCast: FunctionBinder = ([value, { type }, rest]) => {
  const how = constantText(rest, "a format");
  const result = how === "unsigned" && type.kind === "integer" ? BIGINT : type;
  return strictly(unknownCall(`cast as ${typeName(type)} ${how.split(" ")[0]}`, [value, rest], result));
};

const timestampAdd: FunctionBinder = taking(3, 3, ([unit, amount, value], { dialect }) => {
  const name = constantText(unit, "a unit");
  const start =
    value.type.kind === "date" && /day|week|month|quarter|year/i.test(name)
      ? value
      : coerce(value, TIMESTAMP, dialect);
  return call("add", [start, intervalOf(amount, name, name, dialect)], dialect);
});

/** Pinot's FROMDATETIME, for a literal in one of the ISO patterns. */
const fromDateTime: FunctionBinder = only(2, ([value, pattern]) => {
  const format = constantText(pattern, "a date pattern");
  const written = constantText(value, "FROMDATETIME of a text");
  if (!/^yyyy-MM-dd( HH:mm(:ss(\.SSS)?)?)?$/.test(format))
    throw new UnsupportedError(`the date pattern '${format}'`);
  const instant = written.length === format.length ? parseTimestamp(written) : undefined;
  if (instant === undefined) throw new InputError(`'${written}' does not match the pattern '${format}'`);
  return literal(instant, BIGINT);
});

const OWN_NAME: readonly ScalarFunction[] = [
  ...(["abs", "round", "power", "sqrt", "ln", "log10", "exp", "mod"] as const),
  ...(["upper", "lower", "reverse", "trim", "ltrim", "rtrim", "lpad", "rpad"] as const),
  ...(["replace", "repeat"] as const),
];

const SPELLINGS: readonly (readonly [names: string, bind: FunctionBinder])[] = [
  ...OWN_NAME.map((fn) => [fn, plain(fn)] as const),
  ...[...DERIVED_FUNCTIONS, ...EPOCH_FUNCTIONS].map(([name, derive]) => [name, derived(derive)] as const),
  ["concat", concat],
  ["sign", wholeNumber("sign")],
  ["floor", wholeNumber("floor")],
  ["ceil|ceiling", wholeNumber("ceil")],
  ["pow", plain("power")],
  ["log", log],
  ["pi", taking(0, 0, () => literal(Math.PI, DOUBLE))],
  ["btrim", plain("trim")],
  ["ucase", plain("upper")],
  ["lcase", plain("lower")],
  ["length|char_length|character_length", length],
  ["substring|substr", substring],
  // The grammar has already put the operands of POSITION(a IN b) in the order of STRPOS.
  ["position|strpos|instr", swapped("position")],
  ["locate", only(2, plain("position"))],
  [
    "space",
    taking(1, 1, (args, context) => call("repeat", [stringLiteral(" ", context), ...args], context.dialect)),
  ],
  ["nvl|ifnull", taking(2, 2, (args, { dialect }) => choiceAmong("coalesce", args, dialect))],
  ["if|iif", taking(3, 3, (args, { dialect }) => choiceAmong("case", args, dialect))],
  ["nvl2", nvl2],
  ["decode", decode],
  ["isnull", only(1, plain("is_null"))],
  ["extract|date_part", extract],
  ["date_ceil", only(2, derived(dateCeil))],
  ["date_trunc|datetrunc", dateTrunc],
  ["date", only(1, ([value], { dialect }) => cast(value, DATE, dialect))],
  ["timestampdiff", plain("timestamp_diff")],
  ["timestampadd", timestampAdd],
  ["date_add", only(2, plain("add"))],
  ["date_sub", only(2, plain("subtract"))],
  ["fromdatetime", fromDateTime],
  ["now", now],
  ["curdate", taking(0, 0, (_, context) => sessionLiteral("current_date", context))],
  [INTERVAL_MARKER, interval],
  [SPECIAL_CAST_MARKER, specialCast],
];

/** By lower-case name. */
export const SCALAR_FUNCTIONS: ReadonlyMap<string, FunctionBinder> = new Map(
  SPELLINGS.flatMap(([names, bind]) => names.split("|").map((name) => [name, bind] as const)),
);
