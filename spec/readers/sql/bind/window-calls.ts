/** A window call becomes a reference to a new column, and waits in its query's scope for the operator that computes it. */
import type { FuncCall } from "libpg-query";
import {
  aggregateType,
  type RankingFunction,
  type WindowFunction,
} from "../../../model/aggregate-functions.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { literal, ref, type Expr } from "../../../model/expr.js";
import { canonicalName } from "../../../model/function-calls.js";
import { newColumn, type WindowCall } from "../../../model/plan.js";
import { columnsOf } from "../../../model/traverse.js";
import { TEXT } from "../../../model/types.js";
import { soundsLikeAggregate, unknownCall } from "../../../model/unknown-functions.js";
import { bindAll, bindCondition } from "./expression.js";
import type { Context, Scope } from "./scope.js";
import { shapeOf } from "./shape.js";
import { bindWindowSpec, type WindowSpec } from "./window-spec.js";
import { argumentsOf } from "./call-arguments.js";

export interface WindowUse extends WindowCall {
  readonly spec: WindowSpec;
}

export const RANKING_FUNCTIONS: readonly RankingFunction[] = [
  ...(["row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile"] as const),
  ...(["lag", "lead", "first_value", "last_value", "nth_value"] as const),
];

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

/** The sum of a function of each row stands for the frame's rows, and a function of that for the result. */
export function bindUnknownWindowCall(node: FuncCall, name: string, scope: Scope): Expr {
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
