/**
 * Binds function calls. An aggregate or window call becomes a reference to a new column, and is
 * collected in its query's scope until the operator that computes it is built.
 */
import type { FuncCall, Node } from "libpg-query";
import {
  aggregateType,
  type AggregateFunction,
  type RankingFunction,
  type WindowFunction,
} from "../../../model/aggregate-functions.js";
import { coerce, unmodelledConversion } from "../../../model/casts.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { literal, ref, type Expr } from "../../../model/expr.js";
import { canonicalName, foreignCall, unknownAggregateName } from "../../../model/function-calls.js";
import { asGuess } from "../../../model/json-typing.js";
import { isJson } from "../../../model/json-values.js";
import { libraryCall } from "../../../model/library-spellings.js";
import { newColumn, type AggregateCall, type WindowCall } from "../../../model/plan.js";
import { columnsOf } from "../../../model/traverse.js";
import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  INTEGER,
  isDatetime,
  isInterval,
  isNumeric,
  TEXT,
  typeName,
} from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { soundsLikeAggregate, unknownCall } from "../../../model/unknown-functions.js";
import { bitsOf, unsignedOf } from "../../../model/unsigned.js";
import { volatileCall, volatileType } from "../../../model/volatile-functions.js";
import { pinotFunction } from "../../../model/pinot-functions.js";
import { uncalibratedName } from "../../../program/departures/signatures.js";
import { writtenAt } from "../../../program/functions/calls.js";
import { INTERVAL_MARKER, WITHIN_DISTINCT_MARKER } from "../text/expression-syntax.js";
import { bindAll, bindCondition, bindExpr, locationOf } from "./expression.js";
import { SCALAR_FUNCTIONS } from "./functions.js";
import { bindOrderedAggregate, bindOrderedWindowCall } from "./ordered-aggregates.js";
import { fieldsNamed, type Context, type Scope } from "./scope.js";
import { shapeOf } from "./shape.js";
import { bindSelectedUnnest } from "./unnest.js";
import { bindOrder, bindWindowSpec, type WindowSpec } from "./window-spec.js";

/** Calls whose arguments are still any expressions. */
export interface AggregateUse extends AggregateCall {
  readonly location?: number;
}

export interface WindowUse extends WindowCall {
  readonly spec: WindowSpec;
}

const WINDOW_AGGREGATES = [
  ...(["count", "sum", "sum0", "min", "max", "avg", "bit_and", "bit_or", "bit_xor"] as const),
  ...(["bool_and", "bool_or", "var_pop", "var_samp", "stddev_pop", "stddev_samp"] as const),
];

const RANKING_FUNCTIONS: readonly RankingFunction[] = [
  ...(["row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile"] as const),
  ...(["lag", "lead", "first_value", "last_value", "nth_value"] as const),
];

/** Without underscores, which Pinot ignores. */
const AGGREGATES: ReadonlyMap<string, AggregateFunction> = new Map([
  ...[...WINDOW_AGGREGATES, "any_value" as const, "single_value" as const, "percentile" as const].map(
    (fn) => [fn.replaceAll("_", ""), fn] as const,
  ),
  ["$sum0", "sum0"],
  ["every", "bool_and"],
  ["logicaland", "bool_and"],
  ["logicalor", "bool_or"],
  ["variance", "var_samp"],
  ["stddev", "stddev_samp"],
  ["minstring", "min"],
  ["maxstring", "max"],
  ["distinctcount", "distinct_count"],
  ["distinctcountbitmap", "distinct_count"],
  ["distinctcounthll", "hll"],
  ["distinctcounthllplus", "hll_plus"],
  ["distinctcountthetasketch", "theta"],
  ["distinctcountrawhll", "raw_hll"],
  ["distinctcountrawhllplus", "raw_hll_plus"],
  ["distinctcountrawthetasketch", "raw_theta"],
]);

/** MySQL's spellings of the population forms, which elsewhere are the sample forms. */
const MYSQL_AGGREGATES: ReadonlyMap<string, AggregateFunction> = new Map([
  ["variance", "var_pop"],
  ["stddev", "stddev_pop"],
  ["std", "stddev_pop"],
]);

const NUMERIC_AGGREGATE = /^(sum0?|avg|var_|stddev_|percentile)/;

/** The position of the first argument that must be a constant, such as a precision or an offset. */
export function firstParameter(fn: AggregateFunction | WindowFunction): number {
  if (fn === "ntile" || fn === "literal_agg") return 0;
  return /^(percentile|(raw_)?(hll|hll_plus|theta)|nth_value)$/.test(fn) ? 1 : Infinity;
}

function checkedArguments(
  fn: AggregateFunction | WindowFunction,
  args: readonly Expr[],
  context: Context,
): Expr[] {
  const name = fn.toUpperCase();
  const { dialect } = context;
  const isOffset = fn === "lag" || fn === "lead";
  return args.map((written, index) => {
    const arg = NUMERIC_AGGREGATE.test(fn) || fn === "min" || fn === "max" ? asGuess(written) : written;
    const unreadable =
      (arg.type.kind === "opaque" && !isJson(arg.type)) ||
      ((isInterval(arg.type) || (arg.type.members && !dialect.conventions.pinotFunctions)) &&
        NUMERIC_AGGREGATE.test(fn));
    if (unreadable && fn !== "count") throw new UnsupportedError(`${name} of ${typeName(arg.type)} values`);
    if (index >= firstParameter(fn) || (isOffset && index === 1)) {
      if (arg.kind !== "literal" || arg.value === null)
        throw new UnsupportedError(`${name} with a computed parameter`);
      const counts = isOffset || fn === "ntile" || fn === "nth_value";
      if (counts && (arg.type.kind !== "integer" || (!isOffset && Number(arg.value) < 1))) {
        throw new InputError(`${name} needs ${isOffset ? "an" : "a positive"} integer here`);
      }
      return arg;
    }
    if (isOffset && index === 2) return coerce(arg, args[0].type, dialect);
    if (fn.startsWith("bool_") && arg.type.guessed) return coerce(arg, BOOLEAN, dialect);
    const mayBeNumber = arg.type.kind === "time" || (isDatetime(arg.type) && dialect.typing.convertsAnything);
    if (mayBeNumber && NUMERIC_AGGREGATE.test(fn)) throw unmodelledConversion(arg.type, DOUBLE);
    if (arg.type.kind === "boolean" && dialect.booleanIsInteger && NUMERIC_AGGREGATE.test(fn))
      return coerce(arg, INTEGER, dialect);
    const convertible = arg.type.kind === "text" && dialect.implicitTextCasts;
    const converts =
      NUMERIC_AGGREGATE.test(fn) && !isNumeric(arg.type) && (convertible || fn === "percentile");
    return converts ? coerce(arg, DOUBLE, dialect) : arg;
  });
}

function argumentsOf(
  fn: AggregateFunction | WindowFunction,
  node: FuncCall,
  written: readonly Expr[],
  context: Context,
): Expr[] {
  if (fn.startsWith("bit_") && context.conventions.mysqlText) {
    const bits =
      context.conventions.unsignedBits && written.length === 1 && bitsOf(written[0], context.dialect);
    if (!bits) throw new UnsupportedError(`${fn.toUpperCase()} of these values in this dialect`);
    return [bits];
  }
  if (fn === "count" && !node.agg_star && !node.args) throw new InputError("COUNT needs * or an argument");
  const args = checkedArguments(fn, written, context);
  // COUNT(1) counts rows.
  const countsRows = fn === "count" && !node.agg_distinct;
  return countsRows ? args.filter((arg) => arg.kind !== "literal" || arg.value === null) : args;
}

function callShape({ fn, distinct, args, filter, withinDistinct }: Omit<AggregateCall, "column">): string {
  return JSON.stringify([
    fn,
    distinct,
    args.map(shapeOf),
    filter && shapeOf(filter),
    withinDistinct?.map(shapeOf),
  ]);
}

/** An aggregate belongs to the innermost query whose columns it reads. */
export function collectAggregate(use: Omit<AggregateUse, "column">, name: string, scope: Scope): Expr {
  const reads = [...use.args, ...(use.filter ? [use.filter] : []), ...(use.withinDistinct ?? [])].flatMap(
    columnsOf,
  );
  let owner: Scope | undefined = scope;
  while (owner && !reads.some((id) => owner?.columns.has(id))) owner = owner.parent;
  const { aggregates, clause } = owner ?? scope;
  if (aggregates === undefined)
    throw new InputError(`the aggregate ${name.toUpperCase()} is not allowed in ${clause}`);
  if (aggregates.some((other) => reads.includes(other.column.id))) {
    throw new InputError("an aggregate cannot be nested in another");
  }
  const known = aggregates.find((other) => callShape(other) === callShape(use));
  const column = known?.column ?? newColumn("", aggregateType(use.fn, use.args, scope.context.dialect));
  if (!known) aggregates.push({ ...use, column });
  return ref(column);
}

export function aggregateArgumentScope(scope: Scope): Scope {
  const aliases = scope.aliases && { ...scope.aliases, first: false };
  return { ...scope, aliases, aggregates: undefined, windows: undefined, clause: "an aggregate's arguments" };
}

function bindWithinDistinct(node: FuncCall, name: string, scope: Scope): Expr[] | undefined {
  if (!node.agg_order) return undefined;
  const [first, ...keys] = node.agg_order.map((key) => ("SortBy" in key ? key.SortBy.node : undefined));
  const marker = first && "ColumnRef" in first ? scope.context.source.lastName(first.ColumnRef.fields) : "";
  if (marker === WITHIN_DISTINCT_MARKER) return keys.map((key) => bindExpr(key, scope));
  if (node.agg_within_group) throw new UnsupportedError(`${name.toUpperCase()} WITHIN GROUP`);
  if (/^(count|sum|avg|min|max|(bool|bit)_\w+|var\w+|stddev\w*)$/.test(name) && !node.agg_distinct) {
    // The result does not depend on the order, which need only be valid.
    bindAll(
      [first, ...keys].filter((key) => key !== undefined),
      scope,
    );
    return undefined;
  }
  throw new UnsupportedError(`ORDER BY inside ${name.toUpperCase()}`);
}

function bindAggregate(fn: AggregateFunction, node: FuncCall, name: string, scope: Scope): Expr {
  const inner = aggregateArgumentScope(scope);
  const withinDistinct = bindWithinDistinct(node, name, inner);
  const written = bindAll(node.args, inner);
  const [type] = written.map((arg) => arg.type);
  const isOpen =
    (fn === "sum" || fn === "avg") && written.length === 1 && isInterval(type) && !withinDistinct;
  const use = {
    fn: isOpen ? ("unknown" as const) : fn,
    args: isOpen
      ? [literal(fn.toUpperCase(), TEXT), ...written]
      : argumentsOf(fn, node, written, scope.context),
    ...(node.agg_distinct && { distinct: true }),
    ...(node.agg_filter && { filter: bindCondition(node.agg_filter, inner) }),
    ...(withinDistinct && { withinDistinct }),
  };
  return collectAggregate(use, name, scope);
}

export function bindGrouping(args: readonly Node[] | undefined, scope: Scope): Expr {
  const location = locationOf(args);
  return collectAggregate(
    { fn: "grouping", args: bindAll(args, aggregateArgumentScope(scope)), location },
    "grouping",
    scope,
  );
}

function windowShape(use: Omit<WindowUse, "column">): string {
  const { fn, distinct, ignoreNulls, args, filter, spec } = use;
  return JSON.stringify([
    fn,
    distinct,
    ignoreNulls,
    args.map(shapeOf),
    filter && shapeOf(filter),
    spec.shape,
  ]);
}

export function collectWindow(use: Omit<WindowUse, "column">, windows: WindowUse[], context: Context): Expr {
  const known = windows.find((other) => windowShape(other) === windowShape(use));
  const column = known?.column ?? newColumn("", aggregateType(use.fn, use.args, context.dialect));
  if (!known) windows.push({ ...use, column });
  return ref(column);
}

/** `restate` turns the written arguments into those of `fn`. */
export function bindWindowCall(
  fn: WindowFunction,
  node: FuncCall,
  scope: Scope,
  restate: (args: readonly Expr[], spec: WindowSpec) => Expr[] = (args) =>
    argumentsOf(fn, node, args, scope.context),
): Expr {
  const { windows, context } = scope;
  const name = fn.toUpperCase();
  if (windows === undefined)
    throw new InputError(`the window function ${name} is not allowed in ${scope.clause}`);
  if (node.agg_order) throw new UnsupportedError(`WITHIN or ORDER BY on the window function ${name}`);
  const ranks = RANKING_FUNCTIONS.some((ranking) => ranking === fn);
  if (ranks && (node.agg_distinct || node.agg_filter))
    throw new InputError(`${name} takes no DISTINCT or FILTER`);
  const isWindowFree = ({ expr }: { expr: Expr }): boolean =>
    columnsOf(expr).every((id) => windows.every((use) => use.column.id !== id));
  const aliases = scope.aliases && { ...scope.aliases, fields: scope.aliases.fields.filter(isWindowFree) };
  const inner = { ...scope, aliases, windows: undefined, clause: "another window function" };
  const written = bindAll(node.args, inner);
  const spec = bindWindowSpec(node.over ?? {}, fn, inner);
  const use = {
    fn,
    args: restate(written, spec),
    spec,
    ...(node.agg_distinct && { distinct: true }),
    ...(node.agg_filter && { filter: bindCondition(node.agg_filter, inner) }),
    ...(context.source.tokenAt(node.location).mark === "ignoreNulls" && ranks && { ignoreNulls: true }),
  };
  return collectWindow(use, windows, context);
}

/** MySQL's bitwise aggregates are unsigned, and of no rows give what leaves any value as it is. */
function finished(
  fn: AggregateFunction | WindowFunction,
  result: Expr,
  { conventions, dialect }: Context,
): Expr {
  if (!fn.startsWith("bit_") || !conventions.unsignedBits) return result;
  return unsignedOf(call("coalesce", [result, literal(fn === "bit_and" ? -1 : 0, BIGINT)], dialect), dialect);
}

/** The sum of a function of each row stands for the frame's rows, and a function of that for the result. */
function bindUnknownWindowCall(node: FuncCall, name: string, scope: Scope): Expr {
  const { catalog, dialect } = scope.context;
  const declared = catalog.functions?.get(name);
  if (
    node.agg_distinct ||
    node.agg_order ||
    !(declared ? declared.kind === "aggregate" : soundsLikeAggregate(name))
  )
    throw new UnsupportedError(`the window function ${name.toUpperCase()}`);
  const shown = canonicalName(name, dialect);
  const sum = bindWindowCall("sum0", node, scope, (args) => [
    { ...unknownCall(shown, args), converts: true },
  ]);
  return unknownCall(shown, [literal("over", TEXT), sum]);
}

function bindForeignCall(node: FuncCall, name: string, scope: Scope): Expr {
  const { catalog, dialect } = scope.context;
  const declared = catalog.functions?.get(name.split(".").at(-1) ?? "");
  const hasClauses = node.agg_star || node.agg_distinct || node.agg_filter || node.agg_order;
  const isAggregate = declared ? declared.kind === "aggregate" : soundsLikeAggregate(name);
  if (!hasClauses && !isAggregate) {
    const args = (node.args ?? []).flatMap((arg) =>
      "NamedArgExpr" in arg
        ? [
            literal(`${scope.context.source.name(arg.NamedArgExpr.name).text.toLowerCase()} =>`, TEXT),
            bindExpr(arg.NamedArgExpr.arg, scope),
          ]
        : [bindExpr(arg, scope)],
    );
    const isNamed = args.length > (node.args?.length ?? 0);
    // Outside a select list, REGEXP_MATCHES can only be the test that DuckDB has.
    const spelled = name === "regexp_matches" && !scope.unnesting ? "regexp_like" : name;
    const bound =
      (declared || isNamed
        ? undefined
        : (volatileCall(name, args, dialect) ?? libraryCall(spelled, args, dialect))) ??
      foreignCall(name, args, catalog, dialect);
    // Calcite's plans hold a copy of an operand wherever it is needed, and evaluate each.
    const isVolatile = declared?.kind === "volatile" || volatileType(name.toUpperCase()) !== undefined;
    return isVolatile && !dialect.conventions.calciteShapes ? writtenAt(node.location, bound) : bound;
  }
  const inner = aggregateArgumentScope(scope);
  const order = bindOrder(node.agg_order, scope.context, (key) => bindExpr(key, inner));
  const args = [...bindAll(node.args, inner), ...order.map(({ expr }) => expr)];
  const use = {
    fn: "unknown" as const,
    args: [literal(unknownAggregateName(name, order, dialect), TEXT), ...args],
    ...(node.agg_distinct && { distinct: true }),
    ...(node.agg_filter && { filter: bindCondition(node.agg_filter, inner) }),
  };
  return collectAggregate(use, name, scope);
}

export function bindCall(node: FuncCall, scope: Scope): Expr {
  const { context } = scope;
  const path = context.source.names(node.funcname).map((part) => part.text.toLowerCase());
  const name = (path[0] === "pg_catalog" ? path.slice(1) : path).join(".");
  const shown = name.toUpperCase();
  if (path.length > 1 && fieldsNamed(scope.fields, { text: path[path.length - 2] }, context).length > 0)
    throw new UnsupportedError("a function that is called on a column with a dot");
  const aggregate =
    (context.conventions.mysqlText ? MYSQL_AGGREGATES.get(name) : undefined) ??
    AGGREGATES.get(name.replaceAll("_", ""));
  const ranking = RANKING_FUNCTIONS.find((fn) => fn === name);
  if (context.catalog.functions?.get(name)?.arbitrary && !node.over)
    return bindForeignCall(node, name, scope);
  if (name === "unnest") return bindSelectedUnnest(node, scope);
  const ordered = bindOrderedAggregate(node, name, scope);
  if (ordered) return ordered;
  if (node.over) {
    const fn = ranking ?? WINDOW_AGGREGATES.find((each) => each === aggregate);
    if (fn === undefined)
      return bindOrderedWindowCall(node, name, scope) ?? bindUnknownWindowCall(node, name, scope);
    return finished(fn, bindWindowCall(fn, node, scope), context);
  }
  // Pinot and Calcite have scalar functions of the same names as the bitwise aggregates.
  if (aggregate?.startsWith("bit_") && node.args?.length === 2) return bindForeignCall(node, name, scope);
  if (aggregate) return finished(aggregate, bindAggregate(aggregate, node, name, scope), context);
  if (/^count_?if$/.test(name) && node.args?.length === 1 && !node.agg_filter && !node.agg_distinct) {
    return bindAggregate("count", { agg_star: true, agg_filter: node.args[0] }, name, scope);
  }
  if (name === "grouping_id") return bindGrouping(node.args, scope);
  // GROUP_ID numbers the copies of a repeated grouping set. `aggregate` checks that there are none.
  if (name === "group_id" && !node.args) {
    return collectAggregate(
      { fn: "literal_agg", args: [literal(0, BIGINT)], location: node.location },
      name,
      scope,
    );
  }
  if (ranking && !node.agg_within_group) throw new InputError(`${shown} needs an OVER clause`);
  const bind = SCALAR_FUNCTIONS.get(
    context.conventions.pinotFunctions && !SCALAR_FUNCTIONS.has(name) ? name.replaceAll("_", "") : name,
  );
  if (bind === undefined) return bindForeignCall(node, name, scope);
  if (node.agg_star || node.agg_distinct || node.agg_filter || node.agg_order) {
    throw new InputError(`${shown} is not an aggregate, so it takes no *, DISTINCT, FILTER or ORDER BY`);
  }
  const args = bindAll(node.args, scope);
  const fromLibrary = libraryCall(name, args, context.dialect);
  if (fromLibrary) return fromLibrary;
  const doubt = !context.dialect.isBeingCalibrated && uncalibratedName(name, context.dialect.name);
  const hadDoubt = doubt && context.doubts.has(doubt);
  if (doubt) context.doubts.add(doubt);
  try {
    return pinotFunction(name, context.dialect)?.(args, context.dialect, name) ?? bind(args, context, name);
  } catch (error) {
    // With a unit or in a form that the model lacks, it is an unknown function.
    if (!(error instanceof UnsupportedError) || name === INTERVAL_MARKER) throw error;
    if (doubt && !hadDoubt) context.doubts.delete(doubt);
    return unknownCall(canonicalName(name, context.dialect), args);
  }
}
