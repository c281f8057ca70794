/** Binds the aggregates that depend on an order. */
import type { FuncCall } from "libpg-query";
import { UnsupportedError } from "../../../model/errors.js";
import { argsOf, type Expr } from "../../../model/expr.js";
import { orderedAggregateNamed, type OrderedAggregate } from "../../../model/ordered-aggregates.js";
import { aggregateArgumentScope, collectAggregate } from "./aggregate-calls.js";
import { bindWindowCall } from "./window-calls.js";
import { bindAll, bindCondition, bindExpr } from "./expression.js";
import type { Scope } from "./scope.js";
import { shapeOf } from "./shape.js";
import { bindOrder } from "./window-spec.js";

/** Undefined for any other function, and for a form that the model lacks. */
export function bindOrderedAggregate(node: FuncCall, name: string, scope: Scope): Expr | undefined {
  const { context } = scope;
  const build = orderedAggregateNamed(name, context.dialect);
  const { mark } = context.source.tokenAt(node.location);
  if (!build || node.over || (!node.args && name !== "mode") || mark === "ignoreNulls") return undefined;
  const inner = aggregateArgumentScope(scope);
  const args = bindAll(node.args, inner);
  const order = bindOrder(node.agg_order, context, (key) => {
    const expr = bindExpr(key, inner);
    const isPosition =
      context.conventions.mysqlText && expr.kind === "literal" && expr.type.kind === "integer";
    return (isPosition && args[Number(expr.value) - 1]) || expr;
  });
  const ordered = build(args, order, context.dialect);
  if (!ordered) return undefined;
  if (node.agg_distinct && order.some(({ expr }) => !isComputedFrom(expr, args[0])))
    throw new UnsupportedError(`${name.toUpperCase()} of DISTINCT values in the order of others`);
  const use = {
    fn: "collect" as const,
    args: [ordered.entry],
    ...(node.agg_distinct && { distinct: true }),
    ...(node.agg_filter && { filter: bindCondition(node.agg_filter, inner) }),
  };
  return ordered.finish(collectAggregate(use, name, scope));
}

/** Over a window, the values come in the window's order. Undefined for any other function. */
export function bindOrderedWindowCall(node: FuncCall, name: string, scope: Scope): Expr | undefined {
  const { dialect, conventions } = scope.context;
  const build = orderedAggregateNamed(name, dialect);
  if (
    !build ||
    /^(first|last|mode)$/.test(name) ||
    !conventions.postgresRules ||
    node.agg_distinct ||
    !node.args
  )
    return undefined;
  let ordered: OrderedAggregate | undefined;
  const collected = bindWindowCall("collect", node, scope, (args, { orderBy }) => {
    ordered = build(args, /^(arg_m..|m.._by|quantile_.*|median)$/.test(name) ? [] : orderBy, dialect);
    if (!ordered) throw new UnsupportedError(`this form of ${name.toUpperCase()} over a window`);
    return [ordered.entry];
  });
  return ordered?.finish(collected);
}

function isComputedFrom(key: Expr, value: Expr): boolean {
  if (shapeOf(key) === shapeOf(value)) return true;
  return (
    key.kind !== "column" && key.kind !== "subquery" && argsOf(key).every((arg) => isComputedFrom(arg, value))
  );
}
