/**
 * Aggregates that depend on an order, in terms of one that does not. COLLECT gathers a struct of each row's
 * keys and its value, and a scalar function then sorts those and computes the result.
 */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { InputError } from "./errors.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { ScalarFunction } from "./scalar-functions.js";
import { DOUBLE, INTEGER, isNumeric, NULL_TYPE, TEXT } from "./types.js";
import { call } from "./typing.js";

export interface OrderKey {
  readonly expr: Expr;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface OrderedAggregate {
  /** What COLLECT takes from each row. It is NULL for a row that does not count. */
  readonly entry: Expr;
  finish(collected: Expr): Expr;
}

/** Rows that tie may come in an order that the engine keeps, so a result that depends on it is doubted. */
export const DOUBTED_TIES = literal("doubted", TEXT);
export const ARBITRARY_TIES = literal("arbitrary", TEXT);

const CONSTANT_KEY: OrderKey = { expr: literal(0, INTEGER), descending: false, nullsFirst: false };

function ordered(
  fn: "in_order" | "first_in_order",
  value: Expr,
  written: readonly OrderKey[],
  required: Expr | undefined,
  dialect: Dialect,
  ties = DOUBTED_TIES,
): OrderedAggregate {
  // Only in PostgreSQL is a row of NULLs surely not NULL itself.
  const order = required || dialect.conventions.postgresRules ? written : [CONSTANT_KEY, ...written];
  const row = call("row", [...order.map(({ expr }) => expr), value], dialect);
  const counted = required && [predicate("is_not_null", required), row, literal(null, NULL_TYPE)];
  const directions = order.map((key) => (key.descending ? "D" : "A") + (key.nullsFirst ? "F" : "L")).join("");
  return {
    entry: counted ? call("case", counted, dialect) : row,
    finish: (collected) => call(fn, [collected, literal(directions, TEXT), ties], dialect),
  };
}

const followedBy = ({ entry, finish }: OrderedAggregate, next: (values: Expr) => Expr): OrderedAggregate => ({
  entry,
  finish: (collected) => next(finish(collected)),
});

/** NULLs are kept. */
export function arrayAggregate(value: Expr, order: readonly OrderKey[], dialect: Dialect): OrderedAggregate {
  return ordered("in_order", value, order, undefined, dialect);
}

/** The values as an array whose order means nothing. */
export function unorderedAggregate(value: Expr, skipsNulls: boolean, dialect: Dialect): OrderedAggregate {
  return ordered("in_order", value, [], skipsNulls ? value : undefined, dialect, ARBITRARY_TIES);
}

const orEmpty = (collection: Expr, dialect: Dialect): Expr =>
  call("coalesce", [collection, literal("", collection.type)], dialect);

/** Calcite keeps the order of WITHIN GROUP in the multiset, which is then read as an array. */
const multisets: Builder = (args, order, dialect) => {
  const [value] = args;
  if (args.length !== 1) return undefined;
  if (order.length > 0)
    return followedBy(ordered("in_order", value, order, value, dialect), (array) => orEmpty(array, dialect));
  return followedBy(unorderedAggregate(value, true, dialect), (array) =>
    orEmpty(call("multiset_of", [array], dialect), dialect),
  );
};

const fusion: Builder = (args, order, dialect) =>
  args.length === 1 && order.length === 0 && args[0].type.form === "multiset"
    ? { entry: args[0], finish: (all) => orEmpty(call("multiset_fusion", [all], dialect), dialect) }
    : undefined;

function textAggregate(
  args: readonly Expr[],
  order: readonly OrderKey[],
  dialect: Dialect,
): OrderedAggregate | undefined {
  const [value, separator = literal(",", TEXT)] = args;
  if (args.length > 2 || separator.kind !== "literal") return undefined;
  if (separator.value === null && !dialect.conventions.postgresRules) return undefined;
  const text = value.type.kind === "text" ? value : cast(value, TEXT, dialect);
  return followedBy(ordered("in_order", text, order, text, dialect), (texts) => {
    const joined = call("array_join", [texts, literal(String(separator.value ?? ""), TEXT)], dialect);
    return dialect.conventions.calciteShapes ? withinLength(joined, text.type.length, dialect) : joined;
  });
}

/** Calcite's plans cast LISTAGG to its argument's type, meaning no change by that. */
function withinLength(text: Expr, length: number | undefined, dialect: Dialect): Expr {
  if (length === undefined) return text;
  const isLonger = call("gt", [call("length", [text], dialect), literal(length, INTEGER)], dialect);
  const doubted = predicate("and", isLonger, predicate("doubts", literal("long_listagg", TEXT), text));
  return call("case", [doubted, cast(text, { kind: "text", length }, dialect), text], dialect);
}

function percentile(continuous: boolean): Builder {
  return (args, order, dialect) => {
    const [fraction] = args;
    if (args.length !== 1 || order.length !== 1 || fraction.kind !== "literal") return undefined;
    const [{ expr }] = order;
    if (!isNumeric(fraction.type) || (continuous && !isNumeric(expr.type))) return undefined;
    if (Number(fraction.value) < 0 || Number(fraction.value) > 1)
      throw new InputError("a percentile must be between 0 and 1");
    const apply = (fn: ScalarFunction, ...operands: Expr[]): Expr => call(fn, operands, dialect);
    const [one, share] = [literal(1, INTEGER), cast(fraction, DOUBLE, dialect)];
    return followedBy(ordered("in_order", expr, order, expr, dialect), (values) => {
      const count = apply("cardinality", values);
      const at = (position: Expr): Expr => apply("item", values, cast(position, INTEGER, dialect));
      if (!continuous) return at(apply("greatest", apply("ceil", apply("multiply", share, count)), one));
      const offset = apply("multiply", share, apply("subtract", count, one));
      const [below, above] = [apply("floor", offset), apply("ceil", offset)];
      const [low, high] = [below, above].map((each) => cast(at(apply("add", each, one)), DOUBLE, dialect));
      const step = apply("multiply", apply("subtract", offset, below), apply("subtract", high, low));
      return apply("case", apply("eq", below, above), low, apply("add", low, step));
    });
  };
}

/** The value of the row with the least or the greatest key that is not NULL. DuckDB skips a NULL value too. */
function extreme(descending: boolean): Builder {
  return (args, order, dialect) => {
    if (args.length !== 2 || order.length > 0) return undefined;
    const [value, expr] = args;
    const required = dialect.conventions.postgresRules
      ? call("case", [predicate("is_not_null", value), expr, literal(null, NULL_TYPE)], dialect)
      : expr;
    return ordered("first_in_order", value, [{ expr, descending, nullsFirst: false }], required, dialect);
  };
}

/** DuckDB's (value, fraction), for integers and doubles. */
function quantile(continuous: boolean): Builder {
  return ([expr, ...fraction], order, dialect) =>
    order.length === 0 &&
    (!continuous || expr.type.kind !== "decimal") &&
    fraction[0]?.kind === "literal" &&
    Number(fraction[0].value) >= 0
      ? percentile(continuous)(fraction, [{ expr, descending: false, nullsFirst: false }], dialect)
      : undefined;
}

const median: Builder = (args, order, dialect) =>
  args.length === 1 ? quantile(true)([args[0], literal(0.5, DOUBLE)], order, dialect) : undefined;

/** PostgreSQL's, whose order settles a tie. */
const mode: Builder = (args, order, dialect) => {
  if (args.length > 0 || order.length !== 1) return undefined;
  const [{ expr }] = order;
  return followedBy(ordered("in_order", expr, order, expr, dialect), (values) =>
    call("most_frequent", [values], dialect),
  );
};

/** The value, even a NULL, of the first or the last row in an order. */
function endOfOrder(isLast: boolean): Builder {
  return (args, order, dialect) => {
    if (args.length !== 1 || order.length === 0) return undefined;
    const keys = order.map((key) =>
      isLast ? { ...key, descending: !key.descending, nullsFirst: !key.nullsFirst } : key,
    );
    return ordered("first_in_order", args[0], keys, undefined, dialect);
  };
}

/** Undefined for a form that the model lacks. */
type Builder = (
  args: readonly Expr[],
  order: readonly OrderKey[],
  dialect: Dialect,
) => OrderedAggregate | undefined;

const arrays: Builder = (args, order, dialect) =>
  args.length === 1 && args[0].type.kind !== "array" ? arrayAggregate(args[0], order, dialect) : undefined;
/** MySQL's further arguments are more text, where those of other engines are the separator. */
function mysqlTexts(hasSeparator: boolean): Builder {
  return (args, order, dialect) => {
    const parts = hasSeparator ? args.slice(0, -1) : args;
    const text = parts.length === 1 ? parts[0] : call("concat", parts, dialect);
    return textAggregate([text, ...args.slice(parts.length)], order, dialect);
  };
}

const EXTREMES = {
  arg_min: extreme(false),
  arg_max: extreme(true),
  min_by: extreme(false),
  max_by: extreme(true),
};

const POSTGRES: Readonly<Record<string, Builder>> = {
  ...EXTREMES,
  array_agg: arrays,
  list: arrays,
  first: endOfOrder(false),
  last: endOfOrder(true),
  quantile_disc: quantile(false),
  quantile_cont: quantile(true),
  median,
  mode,
  string_agg: textAggregate,
  listagg: textAggregate,
  group_concat: textAggregate,
  $group_concat: textAggregate,
  percentile_cont: percentile(true),
  percentile_disc: percentile(false),
};
const CALCITE: Readonly<Record<string, Builder>> = {
  ...EXTREMES,
  collect: multisets,
  fusion,
  listagg: textAggregate,
  string_agg: textAggregate,
};
const MYSQL: Readonly<Record<string, Builder>> = {
  group_concat: mysqlTexts(false),
  $group_concat: mysqlTexts(true),
};

/** By lower-case name. Absent in a dialect whose engine the function has not been compared with. */
export function orderedAggregateNamed(name: string, { conventions }: Dialect): Builder | undefined {
  if (conventions.pinotFunctions) return undefined;
  const builders = conventions.postgresRules ? POSTGRES : conventions.mysqlText ? MYSQL : CALCITE;
  return Object.hasOwn(builders, name) ? builders[name] : undefined;
}
