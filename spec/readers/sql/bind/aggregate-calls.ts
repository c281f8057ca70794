/** An aggregate call becomes a reference to a new column, and waits in its query's scope for the operator that computes it. */
import type { FuncCall, Node } from "libpg-query";
import { aggregateType, type AggregateFunction } from "../../../model/aggregate-functions.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { literal, ref, type Expr } from "../../../model/expr.js";
import { newColumn, type AggregateCall } from "../../../model/plan.js";
import { columnsOf } from "../../../model/traverse.js";
import { isInterval, TEXT } from "../../../model/types.js";
import { WITHIN_DISTINCT_MARKER } from "../text/expression-syntax.js";
import { bindAll, bindCondition, bindExpr, locationOf } from "./expression.js";
import type { Scope } from "./scope.js";
import { shapeOf } from "./shape.js";
import { argumentsOf } from "./call-arguments.js";

/** Calls whose arguments are still any expressions. */
export interface AggregateUse extends AggregateCall {
  readonly location?: number;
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

export function bindAggregate(fn: AggregateFunction, node: FuncCall, name: string, scope: Scope): Expr {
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
