/** Tells by its name and clauses what kind of function a call is, and binds it. */
import type { FuncCall } from "libpg-query";
import type { AggregateFunction, WindowFunction } from "../../../model/aggregate-functions.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { literal, type Expr } from "../../../model/expr.js";
import { canonicalName, foreignCall, unknownAggregateName } from "../../../model/function-calls.js";
import { libraryCall } from "../../../model/library-spellings.js";
import { BIGINT, TEXT } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { soundsLikeAggregate, unknownCall } from "../../../model/unknown-functions.js";
import { unsignedOf } from "../../../model/unsigned.js";
import { volatileCall, volatileType } from "../../../model/volatile-functions.js";
import { pinotFunction } from "../../../model/pinot-functions.js";
import { uncalibratedName } from "../../../program/departures/signatures.js";
import { writtenAt } from "../../../program/functions/calls.js";
import { INTERVAL_MARKER } from "../text/expression-syntax.js";
import { bindAll, bindCondition, bindExpr } from "./expression.js";
import { SCALAR_FUNCTIONS } from "./functions.js";
import { bindOrderedAggregate, bindOrderedWindowCall } from "./ordered-aggregates.js";
import { fieldsNamed, type Context, type Scope } from "./scope.js";
import { bindSelectedUnnest } from "./unnest.js";
import { bindOrder } from "./window-spec.js";
import { bindAggregate, bindGrouping, collectAggregate, aggregateArgumentScope } from "./aggregate-calls.js";
import { RANKING_FUNCTIONS, bindWindowCall, bindUnknownWindowCall } from "./window-calls.js";

const WINDOW_AGGREGATES = [
  ...(["count", "sum", "sum0", "min", "max", "avg", "bit_and", "bit_or", "bit_xor"] as const),
  ...(["bool_and", "bool_or", "var_pop", "var_samp", "stddev_pop", "stddev_samp"] as const),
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

/** MySQL's bitwise aggregates are unsigned, and of no rows give what leaves any value as it is. */
function finished(
  fn: AggregateFunction | WindowFunction,
  result: Expr,
  { conventions, dialect }: Context,
): Expr {
  if (!fn.startsWith("bit_") || !conventions.unsignedBits) return result;
  return unsignedOf(call("coalesce", [result, literal(fn === "bit_and" ? -1 : 0, BIGINT)], dialect), dialect);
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
