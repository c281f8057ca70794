/** How EXPLAIN text spells the model's functions and exchanges. The printer and the reader share it. */
import type { AggregateFunction, RankingFunction } from "../../../model/aggregate-functions.js";
import { LIBRARY_NAMES } from "../../../model/library-functions.js";
import type { ExchangeStrategy, Frame } from "../../../model/plan.js";
import type { ScalarFunction } from "../../../model/scalar-functions.js";

export type PlanStyle = "calcite" | "pinot-logical" | "pinot-physical";

export const SCALAR_NAMES: Readonly<Record<Exclude<ScalarFunction, "unknown" | "volatile">, string>> = {
  ...LIBRARY_NAMES,
  eq: "=",
  ne: "<>",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
  and: "AND",
  or: "OR",
  not: "NOT",
  is_distinct: "IS DISTINCT FROM",
  is_not_distinct: "IS NOT DISTINCT FROM",
  is_null: "IS NULL",
  is_not_null: "IS NOT NULL",
  is_true: "IS TRUE",
  is_not_true: "IS NOT TRUE",
  is_false: "IS FALSE",
  is_not_false: "IS NOT FALSE",
  case: "CASE",
  coalesce: "COALESCE",
  nullif: "NULLIF",
  greatest: "GREATEST",
  least: "LEAST",
  add: "+",
  subtract: "-",
  multiply: "*",
  divide: "/",
  mod: "MOD",
  negate: "-",
  abs: "ABS",
  sign: "SIGN",
  floor: "FLOOR",
  ceil: "CEIL",
  round: "ROUND",
  power: "POWER",
  sqrt: "SQRT",
  ln: "LN",
  log10: "LOG10",
  exp: "EXP",
  concat_operator: "||",
  concat: "CONCAT",
  upper: "UPPER",
  lower: "LOWER",
  length: "CHAR_LENGTH",
  substring: "SUBSTRING",
  substr_from_zero: "SUBSTR",
  trim: "TRIM",
  ltrim: "LTRIM",
  rtrim: "RTRIM",
  replace: "REPLACE",
  reverse: "REVERSE",
  repeat: "REPEAT",
  lpad: "LPAD",
  rpad: "RPAD",
  position: "POSITION",
  like: "LIKE",
  extract: "EXTRACT",
  date_trunc: "DATETRUNC",
  datetime_add: "+",
  timestamp_diff: "TIMESTAMPDIFF",
  readable: "$READABLE",
  leading_number: "$LEADING_NUMBER",
  within_budget: "$WITHIN_BUDGET",
  throw_unless: "$THROW_UNLESS",
  sketch_estimate: "SKETCH_ESTIMATE",
  sketch_percentile: "SKETCH_PERCENTILE",
};

/** The side that TRIM's flag names. */
export const TRIM_SIDES = { trim: "BOTH", ltrim: "LEADING", rtrim: "TRAILING" } as const;

export const AGGREGATE_NAMES: Readonly<Record<AggregateFunction, string>> = {
  count: "COUNT",
  sum: "SUM",
  sum0: "$SUM0",
  min: "MIN",
  max: "MAX",
  avg: "AVG",
  any_value: "ANY_VALUE",
  bit_and: "BIT_AND",
  bit_or: "BIT_OR",
  bit_xor: "BIT_XOR",
  bool_and: "BOOL_AND",
  bool_or: "BOOL_OR",
  single_value: "SINGLE_VALUE",
  literal_agg: "LITERAL_AGG",
  grouping: "GROUPING",
  var_pop: "VAR_POP",
  var_samp: "VAR_SAMP",
  stddev_pop: "STDDEV_POP",
  stddev_samp: "STDDEV_SAMP",
  sketch: "SKETCH",
  collect: "$COLLECT",
  sketch_merge: "SKETCH_MERGE",
  unknown: "$UNKNOWN",
  distinct_count: "DISTINCTCOUNT",
  percentile: "PERCENTILE",
  hll: "DISTINCTCOUNTHLL",
  hll_plus: "DISTINCTCOUNTHLLPLUS",
  theta: "DISTINCTCOUNTTHETASKETCH",
  raw_hll: "DISTINCTCOUNTRAWHLL",
  raw_hll_plus: "DISTINCTCOUNTRAWHLLPLUS",
  raw_theta: "DISTINCTCOUNTRAWTHETASKETCH",
};

export const RANKING_NAMES: Readonly<Record<RankingFunction, string>> = {
  row_number: "ROW_NUMBER",
  rank: "RANK",
  dense_rank: "DENSE_RANK",
  percent_rank: "PERCENT_RANK",
  cume_dist: "CUME_DIST",
  ntile: "NTILE",
  lag: "LAG",
  lead: "LEAD",
  first_value: "FIRST_VALUE",
  last_value: "LAST_VALUE",
  nth_value: "NTH_VALUE",
};

export const EXCLUSION_NAMES: Readonly<Record<NonNullable<Frame["exclude"]>, string>> = {
  currentRow: "CURRENT ROW",
  group: "GROUP",
  ties: "TIES",
};

export const SET_OP_NAMES = { union: "Union", intersect: "Intersect", except: "Minus" } as const;

/** The `distribution` of an exchange. Calcite's `single` gathers, and Pinot's does not. */
export const DISTRIBUTION_NAMES: Readonly<Record<PlanStyle, Readonly<Record<ExchangeStrategy, string>>>> = {
  calcite: {
    hash: "hash",
    gather: "single",
    identity: "any",
    broadcast: "broadcast",
    random: "random",
    lookup: "lookup",
  },
  "pinot-logical": {
    hash: "hash",
    gather: "hash",
    identity: "single",
    broadcast: "broadcast",
    random: "random",
    lookup: "lookup",
  },
  "pinot-physical": {
    hash: "PARTITIONING_EXCHANGE",
    gather: "SINGLETON_EXCHANGE",
    identity: "IDENTITY_EXCHANGE",
    broadcast: "BROADCAST_EXCHANGE",
    random: "RANDOM_EXCHANGE",
    lookup: "LOOKUP_LOCAL_EXCHANGE",
  },
};

/** The first key that a table spells this way. */
export function spelledAs<Key extends string>(
  names: Readonly<Record<Key, string>>,
  spelling: string,
): Key | undefined {
  return (Object.keys(names) as Key[]).find((key) => names[key] === spelling);
}

/** Renames clashes as Calcite does, by appending the first number that is free. */
export function uniqueNames(names: readonly string[]): string[] {
  const used = new Set<string>();
  return names.map((name) => {
    let unique = name;
    for (let suffix = 0; used.has(unique); suffix++) unique = `${name}${suffix}`;
    used.add(unique);
    return unique;
  });
}
