/**
 * The aggregate and window functions, what they mean and their result types.
 * Aggregates skip NULL arguments and give NULL over nothing, unless stated.
 */
import type { Dialect } from "./dialect.js";
import { InputError } from "./errors.js";
import type { Expr } from "./expr.js";
import { arrayOf } from "./nested-types.js";
import { memberAt } from "./nested-types.js";
import { refuseMultiValues, takesElements } from "./nested-typing.js";
import { quotientType } from "./number-typing.js";
import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  INTEGER,
  isNumeric,
  isReal,
  SKETCH,
  typeName,
  type SqlType,
} from "./types.js";
import { sharedType } from "./unify.js";
import { GUESSED } from "./unknown-functions.js";

/** The aggregates that the executor and the oracle implement. */
export type CoreAggregate =
  /** Rows whose arguments, any number of them, are all non-NULL. 0 over nothing. */
  | "count"
  | "sum"
  /** 0 over nothing. */
  | "sum0"
  | "min"
  | "max"
  /** The quotient, cast to the result type as the dialect casts. */
  | "avg"
  /** Any of the non-NULL values. */
  | "any_value"
  | "bit_and"
  | "bit_or"
  | "bit_xor"
  | "bool_and"
  | "bool_or"
  /** The value, even NULL, of the only row. Several rows are an error. */
  | "single_value"
  /** Its literal, even over nothing. */
  | "literal_agg"
  /** A bit for each argument, the first most significant: 1 if that key is outside the grouping set. */
  | "grouping"
  /**
   * (sum(x * x) - sum(x) * sum(x) / n) / (n or n - 1), and its square root, cast to the result type.
   * With an integer result type each division truncates. A sample of one row gives NULL.
   */
  | "var_pop"
  | "var_samp"
  | "stddev_pop"
  | "stddev_samp"
  /** (x, kind, size): `buildSketch` of the values, never NULL. Kind and size are literals. */
  | "sketch"
  /** `mergeSketches` of the values. */
  | "sketch_merge"
  /** The values as an array, in ascending order. ordered-aggregates.ts builds on it. */
  | "collect";

/** Aggregates that `prepare` rewrites into core ones. Those of sketches merge an argument that is itself a sketch. */
export type DerivedAggregate =
  /** (name, …): some value that depends only on the bag of its arguments. */
  | "unknown"
  /** COUNT(DISTINCT x), whose state is an exact set. */
  | "distinct_count"
  /** (x, percent): the sorted element at floor(n * percent / 100), or the last. */
  | "percentile"
  /** (x[, log2m]), (x[, p[, sp]]) and (x[, 'nominalEntries=n']): an estimate, 0 over nothing. */
  | "hll"
  | "hll_plus"
  | "theta"
  /** The same, returning the sketch itself. */
  | "raw_hll"
  | "raw_hll_plus"
  | "raw_theta";

export type AggregateFunction = CoreAggregate | DerivedAggregate;

export const RANKING_FUNCTIONS = [
  "row_number",
  "rank",
  "dense_rank",
  "percent_rank",
  "cume_dist",
  /** (buckets), a positive literal. */
  "ntile",
  /** (x[, offset[, default]]). The offset is a literal. They ignore the frame. */
  "lag",
  "lead",
  "first_value",
  "last_value",
  /** (x, n), n a positive literal. */
  "nth_value",
] as const;
export type RankingFunction = (typeof RANKING_FUNCTIONS)[number];

export type WindowFunction =
  | RankingFunction
  | Exclude<
      CoreAggregate,
      "any_value" | "single_value" | "literal_agg" | "grouping" | "sketch" | "sketch_merge"
    >;

type AnyFunction = AggregateFunction | RankingFunction;
type Signature = readonly [
  least: number,
  most: number,
  accepts: "any" | "number" | "integer" | "boolean",
  type: (arg: SqlType, dialect: Dialect) => SqlType,
];

function sumType(arg: SqlType, dialect: Dialect): SqlType {
  if (arg.kind === "double") return isReal(arg) && !dialect.typing.realArithmetic ? DOUBLE : arg;
  if (arg.kind === "decimal") {
    if (arg.precision === undefined) return arg;
    return { ...arg, precision: Math.max(arg.precision, dialect.values.scalePerValue ? 38 : 19) };
  }
  const { integerSum } = dialect.typing;
  if (integerSum === "decimal" || (arg.bits === 64 && dialect.bigintSumIsDecimal))
    return { kind: "decimal", precision: 38, scale: 0 };
  return integerSum === "argument" && arg.kind === "integer" ? arg : BIGINT;
}

function averageType(arg: SqlType, dialect: Dialect): SqlType {
  if (arg.kind === "double") return isReal(arg) && !dialect.averageKeepsType ? DOUBLE : arg;
  if (dialect.averageKeepsType && (arg.kind === "integer" || arg.scale !== undefined)) return arg;
  const exact = arg.kind === "decimal" || dialect.values.quotient !== "approximate";
  return exact ? quotientType(arg, BIGINT, dialect) : DOUBLE;
}

const same = (arg: SqlType): SqlType => arg;
const PICK: Signature = [1, 1, "any", same];
/** PostgreSQL has these for TEXT and CHAR, but not for VARCHAR. That matters once the result meets a CHAR. */
const EXTREME: typeof PICK = [
  1,
  1,
  "any",
  (arg, { values }) => {
    const isVarchar = arg.kind === "text" && !arg.fixed && (arg.varying || arg.length !== undefined);
    return values.blankPadded && isVarchar ? { ...arg, varying: undefined, length: undefined } : arg;
  },
];
const BITWISE: Signature = [1, 1, "integer", same];
const LOGICAL: Signature = [1, 1, "boolean", () => BOOLEAN];
const AVERAGE: Signature = [1, 1, "number", averageType];
/** An engine whose quotients have a fixed scale computes these as doubles. */
const SPREAD: Signature = [
  1,
  1,
  "number",
  (arg, dialect) => (typeof dialect.values.quotient === "function" ? DOUBLE : averageType(arg, dialect)),
];
const RANK: Signature = [0, 0, "any", () => BIGINT];
const RELATIVE_RANK: Signature = [0, 0, "any", () => DOUBLE];

const SIGNATURES: Readonly<Record<AnyFunction, Signature>> = {
  count: [0, Infinity, "any", () => BIGINT],
  sum: [1, 1, "number", sumType],
  sum0: [1, 1, "number", sumType],
  min: EXTREME,
  max: EXTREME,
  any_value: PICK,
  single_value: PICK,
  literal_agg: PICK,
  avg: AVERAGE,
  var_pop: SPREAD,
  var_samp: SPREAD,
  stddev_pop: SPREAD,
  stddev_samp: SPREAD,
  bit_and: BITWISE,
  bit_or: BITWISE,
  bit_xor: BITWISE,
  bool_and: LOGICAL,
  bool_or: LOGICAL,
  grouping: [1, 31, "any", () => BIGINT],
  sketch: [3, 3, "any", () => SKETCH],
  sketch_merge: PICK,
  collect: [1, 1, "any", (arg) => arrayOf(arg)],
  unknown: [1, Infinity, "any", () => GUESSED],
  distinct_count: [1, 1, "any", () => BIGINT],
  percentile: [2, 2, "any", () => DOUBLE],
  hll: [1, 2, "any", () => BIGINT],
  hll_plus: [1, 3, "any", () => BIGINT],
  theta: [1, 2, "any", () => BIGINT],
  raw_hll: [1, 2, "any", () => SKETCH],
  raw_hll_plus: [1, 3, "any", () => SKETCH],
  raw_theta: [1, 2, "any", () => SKETCH],
  row_number: RANK,
  rank: RANK,
  dense_rank: RANK,
  percent_rank: RELATIVE_RANK,
  cume_dist: RELATIVE_RANK,
  ntile: [1, 1, "integer", (_, { conventions }) => (conventions.postgresRules ? INTEGER : BIGINT)],
  lag: [1, 3, "any", same],
  lead: [1, 3, "any", same],
  first_value: PICK,
  last_value: PICK,
  nth_value: [2, 2, "any", same],
};

export const AGGREGATE_FUNCTIONS = Object.keys(SIGNATURES) as readonly AnyFunction[];

/** Checks a call's arguments and gives its finished result's type. Its errors carry no position. */
export function aggregateType(fn: AnyFunction, args: readonly Expr[], dialect: Dialect): SqlType {
  const [least, most, accepts, type] = SIGNATURES[fn];
  const name = fn.toUpperCase();
  if (args.length < least || args.length > most)
    throw new InputError(`${name} cannot take ${args.length} arguments`);
  const whole = args[0]?.type ?? BIGINT;
  const spreads = dialect.conventions.pinotFunctions && whole.kind === "array" && takesElements(fn);
  const arg = spreads && isNumeric(memberAt(whole).type) ? memberAt(whole).type : whole;
  if (fn !== "count" && arg === whole) refuseMultiValues(name, args, dialect);
  const accepted =
    accepts === "any" ||
    arg.kind === "null" ||
    (accepts === "number" ? isNumeric(arg) : arg.kind === accepts);
  if (!accepted) throw new InputError(`${name} cannot take ${typeName(arg)}`, {}, "Add a CAST");
  const fallback = fn === "lag" || fn === "lead" ? args[2]?.type : undefined;
  return (fallback && sharedType(arg, fallback, dialect)) ?? type(arg, dialect);
}

const MERGEABLE_STATES: readonly AggregateFunction[] = [
  "distinct_count",
  "percentile",
  "hll",
  "hll_plus",
  "theta",
];

/** The type of a call's column in the leaf and intermediate phases, given its finished type. */
export function stateType(fn: AggregateFunction, finished: SqlType): SqlType {
  return MERGEABLE_STATES.includes(fn) ? SKETCH : finished;
}
