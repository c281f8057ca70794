import { aggregateType } from "../../../spec/model/aggregate-functions.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import { exprKey, literal, predicate, ref, type Expr } from "../../../spec/model/expr.js";
import { mayBeNull, nullableColumns } from "../../../spec/model/nullability.js";
import {
  newColumn,
  type Aggregate,
  type AggregateCall,
  type Column,
  type Plan,
} from "../../../spec/model/plan.js";
import { BIGINT, INTEGER, isReal } from "../../../spec/model/types.js";
import { defineRule } from "../driver/rule.js";
import { restored } from "../support/build.js";
import { hasEmptyGroupingSet } from "../support/grouping.js";

/**
 * SUM(x) => CASE WHEN COUNT(x) = 0 THEN NULL ELSE $SUM0(x) END
 * AVG(x) => SUM(x) / COUNT(x)
 * COUNT(x) => COUNT(*), where x is never NULL
 *
 * SUM and $SUM0 differ only over no values, so the CASE is left out where every group has one.
 * What remains can be split between workers, and equal calls are computed once.
 */
export const aggregateReduceFunctions = defineRule({
  name: "AggregateReduceFunctions",
  match: (plan) =>
    plan.kind === "aggregate" && plan.calls.some((each) => isReducible(each, plan)) ? plan : undefined,
  rewrite: (aggregate, { dialect }) =>
    reduceCalls(aggregate, dialect, (sum) => alwaysHasValues(sum, aggregate)),
});

function readsNoNull({ args }: AggregateCall, aggregate: Aggregate): boolean {
  return !args.some((arg) => mayBeNull(arg, nullableColumns(aggregate.input)));
}

function alwaysHasValues(sum: AggregateCall, aggregate: Aggregate): boolean {
  return readsNoNull(sum, aggregate) && !sum.filter && !hasEmptyGroupingSet(aggregate);
}

function isReducible(original: AggregateCall, aggregate: Aggregate): boolean {
  const { fn, args, column } = original;
  if (original.distinct || original.withinDistinct) return false;
  if (fn === "count") return args.length > 0 && readsNoNull(original, aggregate);
  if (fn !== "sum" && fn !== "avg") return false;
  // An average of a declared scale is cut as the dialect says, and one of REALs is not summed as a REAL.
  const isQuotient =
    column.type.kind !== "integer" && column.type.scale === undefined && !isReal(args[0].type);
  return (fn === "sum" || isQuotient) && args[0].type.kind !== "null";
}

export function reduceCalls(
  aggregate: Aggregate,
  dialect: Dialect,
  hasValues: (sum: AggregateCall) => boolean,
): Plan {
  const calls = new Map<string, AggregateCall>();
  const share = (wanted: AggregateCall): Expr => {
    const { fn, distinct = false, args, filter, withinDistinct } = wanted;
    const key = JSON.stringify([
      fn,
      distinct,
      args.map(exprKey),
      filter && exprKey(filter),
      withinDistinct?.map(exprKey),
    ]);
    const shared = calls.get(key) ?? wanted;
    calls.set(key, shared);
    return ref(shared.column);
  };
  const countOf = (original: AggregateCall, column = newColumn("count", BIGINT)): Expr =>
    share({ ...original, column, fn: "count", args: readsNoNull(original, aggregate) ? [] : original.args });
  const sumOf = (original: AggregateCall, type: Column["type"]): Expr => {
    const sum = share({ ...original, column: newColumn(original.column.name, type), fn: "sum0" });
    if (hasValues(original)) return sum;
    const none = predicate("eq", countOf(original), literal(0, INTEGER));
    return { kind: "call", fn: "case", args: [none, literal(null, type), sum], type };
  };
  const reduce = (original: AggregateCall): Expr => {
    const { type } = original.column;
    if (!isReducible(original, aggregate)) return share(original);
    if (original.fn === "count") return countOf(original, original.column);
    if (original.fn === "sum") return sumOf(original, type);
    const sum = sumOf(original, aggregateType("sum", original.args, dialect));
    const dividend: Expr = sum.type.kind === "integer" ? { kind: "cast", operand: sum, type } : sum;
    return { kind: "call", fn: "divide", args: [dividend, countOf(original)], type };
  };
  const results = new Map(aggregate.calls.map((original) => [original.column.id, reduce(original)]));
  return restored(aggregate, { ...aggregate, calls: [...calls.values()] }, results);
}
