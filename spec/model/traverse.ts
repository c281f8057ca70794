/** Generic walks and rewrites of plans. */
import { argsOf, mapArgs, type Expr } from "./expr.js";
import {
  newColumn,
  outputIds,
  outputOf,
  type AggregateCall,
  type Column,
  type ColumnId,
  type Plan,
  type SortKey,
  type WindowCall,
} from "./plan.js";
import { flatMap, mapKeeping, withField } from "./lists.js";

export function inputsOf(plan: Plan): readonly Plan[] {
  switch (plan.kind) {
    case "scan":
    case "values":
      return [];
    case "join":
      return [plan.left, plan.right];
    case "setOp":
      return plan.inputs;
    default:
      return [plan.input];
  }
}

/** Returns the same node when no input changes. */
export function mapInputs(plan: Plan, change: (input: Plan, index: number) => Plan): Plan {
  switch (plan.kind) {
    case "scan":
    case "values":
      return plan;
    case "join":
      return withField(withField(plan, "left", change(plan.left, 0)), "right", change(plan.right, 1));
    case "setOp":
      return withField(plan, "inputs", mapKeeping(plan.inputs, change));
    default:
      return withField(plan, "input", change(plan.input, 0));
  }
}

/** Rewrites the node's own expressions, each as a whole. Returns the same node when none changes. */
export function mapExprs(plan: Plan, change: (expr: Expr) => Expr): Plan {
  const changeAll = (exprs: readonly Expr[]): readonly Expr[] => mapKeeping(exprs, (expr) => change(expr));
  const changeCall = <C extends { args: readonly Expr[]; filter?: Expr }>(call: C): C =>
    withField(withField(call, "args", changeAll(call.args)), "filter", call.filter && change(call.filter));
  switch (plan.kind) {
    case "filter":
      return withField(plan, "predicate", change(plan.predicate));
    case "project":
      return withField(
        plan,
        "items",
        mapKeeping(plan.items, (item) => withField(item, "expr", change(item.expr))),
      );
    case "join":
      return withField(plan, "condition", change(plan.condition));
    case "aggregate": {
      const calls = mapKeeping(plan.calls, (call) =>
        withField(changeCall(call), "withinDistinct", call.withinDistinct && changeAll(call.withinDistinct)),
      );
      return withField(plan, "calls", calls);
    }
    case "window":
      return withField(plan, "calls", mapKeeping(plan.calls, changeCall));
    default:
      return plan;
  }
}

/** In the order in which `mapExprs` meets them. */
export function exprsOf(plan: Plan): Expr[] {
  switch (plan.kind) {
    case "filter":
      return [plan.predicate];
    case "project":
      return plan.items.map((item) => item.expr);
    case "join":
      return [plan.condition];
    case "aggregate":
    case "window":
      return flatMap<AggregateCall | WindowCall, Expr>(plan.calls, callExprs);
    default:
      return [];
  }
}

export function callExprs(call: AggregateCall | WindowCall): readonly Expr[] {
  const keys = "withinDistinct" in call ? call.withinDistinct : undefined;
  return call.filter || keys ? call.args.concat(call.filter ?? [], keys ?? []) : call.args;
}

function addSubplans(expr: Expr, found: Plan[]): void {
  if (expr.kind === "column" || expr.kind === "literal") return;
  if (expr.kind === "subquery") found.push(expr.plan);
  const args = argsOf(expr);
  for (let i = 0; i < args.length; i++) addSubplans(args[i], found);
}

/** The plans of the subqueries in the node's own expressions. */
export function subplansOf(plan: Plan): Plan[] {
  const found: Plan[] = [];
  const exprs = exprsOf(plan);
  for (let i = 0; i < exprs.length; i++) addSubplans(exprs[i], found);
  return found;
}

/** Returns the same node when no subquery's plan changes. */
export function mapSubplans(plan: Plan, change: (subplan: Plan) => Plan): Plan {
  if (subplansOf(plan).length === 0) return plan;
  const visit = (expr: Expr): Expr => {
    const mapped = mapArgs(expr, visit);
    return mapped.kind === "subquery" ? withField(mapped, "plan", change(mapped.plan)) : mapped;
  };
  return mapExprs(plan, visit);
}

/** Every node, parents first, subqueries included. */
export function nodesOf(plan: Plan, found: Plan[] = []): Plan[] {
  found.push(plan);
  const subplans = subplansOf(plan);
  const inputs = inputsOf(plan);
  for (let i = 0; i < subplans.length; i++) nodesOf(subplans[i], found);
  for (let i = 0; i < inputs.length; i++) nodesOf(inputs[i], found);
  return found;
}

/** Rewrites every node, children first, subqueries included. */
export function transformUp(plan: Plan, change: (node: Plan) => Plan): Plan {
  const descend = (child: Plan): Plan => change(mapSubplans(mapInputs(child, descend), descend));
  return descend(plan);
}

/** The input columns that a node names outside its expressions: to group, sort or route by. */
export function keyColumnsOf(plan: Plan): ColumnId[] {
  const ids = (keys: readonly SortKey[] = []): ColumnId[] => keys.map((key) => key.column);
  switch (plan.kind) {
    case "aggregate":
      return [...plan.keys];
    case "window":
      return [...plan.partitionBy, ...ids(plan.orderBy), ...(plan.tiesBy === undefined ? [] : [plan.tiesBy])];
    case "sort":
      return ids(plan.keys);
    case "exchange":
      return [...plan.keys, ...ids(plan.order)];
    default:
      return [];
  }
}

/** The columns that an expression reads, its subqueries' correlated ones included. */
export function columnsOf(expr: Expr): ColumnId[] {
  return expr.kind === "column" ? [expr.id] : [...addColumns(expr, new Set())];
}

/** Adds the columns of `columnsOf` to a set, and returns it. */
export function addColumns(expr: Expr, ids: Set<ColumnId>): Set<ColumnId> {
  if (expr.kind === "column") return ids.add(expr.id);
  if (expr.kind === "subquery") for (const id of freeColumnsOf(expr.plan)) ids.add(id);
  const args = argsOf(expr);
  for (let i = 0; i < args.length; i++) addColumns(args[i], ids);
  return ids;
}

const NO_COLUMNS: readonly ColumnId[] = [];
const freeColumns = new WeakMap<Plan, readonly ColumnId[]>();

/** The columns that a plan reads from enclosing operators. Empty unless it is correlated. */
export function freeColumnsOf(plan: Plan): readonly ColumnId[] {
  if (plan.kind === "scan" || plan.kind === "values") return NO_COLUMNS;
  let free = freeColumns.get(plan);
  if (free === undefined) freeColumns.set(plan, (free = deriveFreeColumns(plan)));
  return free;
}

function deriveFreeColumns(plan: Plan): readonly ColumnId[] {
  const ids = new Set<ColumnId>();
  const inputs = inputsOf(plan);
  exprsOf(plan).forEach((expr) => addColumns(expr, ids));
  keyColumnsOf(plan).forEach((id) => ids.add(id));
  if (ids.size > 0) inputs.forEach((input) => outputOf(input).forEach(({ id }) => ids.delete(id)));
  inputs.forEach((input, index) => {
    const bound = index > 0 && plan.kind === "join" && plan.lateral ? outputIds(plan.left) : NO_COLUMNS;
    for (const id of freeColumnsOf(input)) if (!bound.includes(id)) ids.add(id);
  });
  return ids.size > 0 ? [...ids] : NO_COLUMNS;
}

/** Replaces column references, correlated ones inside subqueries included. */
export function substitute(expr: Expr, replacements: ReadonlyMap<ColumnId, Expr>): Expr {
  if (expr.kind === "column") return replacements.get(expr.id) ?? expr;
  const mapped = mapArgs(expr, (arg) => substitute(arg, replacements));
  return mapped.kind === "subquery" ? { ...mapped, plan: substituteFree(mapped.plan, replacements) } : mapped;
}

/** Replaces the correlated references of a plan. */
export function substituteFree(plan: Plan, replacements: ReadonlyMap<ColumnId, Expr>): Plan {
  if (!freeColumnsOf(plan).some((id) => replacements.has(id))) return plan;
  const below = mapInputs(plan, (input) => substituteFree(input, replacements));
  return mapExprs(below, (expr) => substitute(expr, replacements));
}

/** A copy that defines new column ids, so that it can stand in one tree with the original. */
export function withFreshColumns(root: Plan): Plan {
  const fresh = new Map<ColumnId, ColumnId>();
  return withColumnIds(root, fresh, (column) => {
    if (!fresh.has(column.id)) fresh.set(column.id, newColumn(column.name, column.type).id);
  });
}

/** Replaces ids wherever they are defined or read. `beforeDefining` may add to `ids`. */
export function withColumnIds(
  root: Plan,
  ids: ReadonlyMap<ColumnId, ColumnId>,
  beforeDefining?: (column: Column) => void,
): Plan {
  const id = (old: ColumnId): ColumnId => ids.get(old) ?? old;
  const define = (column: Column): Column => {
    beforeDefining?.(column);
    return withField(column, "id", id(column.id));
  };
  const defineAll = <T extends { column: Column }>(items: readonly T[]): readonly T[] =>
    mapKeeping(items, (item) => withField(item, "column", define(item.column)));
  const all = (old: readonly ColumnId[]): readonly ColumnId[] => mapKeeping(old, id);
  const order = (keys: readonly SortKey[]): readonly SortKey[] =>
    mapKeeping(keys, (key) => withField(key, "column", id(key.column)));
  const copyExpr = (expr: Expr): Expr => {
    if (expr.kind === "column") return withField(expr, "id", id(expr.id));
    const mapped = mapArgs(expr, copyExpr);
    return mapped.kind === "subquery" ? withField(mapped, "plan", copy(mapped.plan)) : mapped;
  };
  const copy = (original: Plan): Plan => {
    const plan = mapExprs(mapInputs(original, copy), copyExpr);
    switch (plan.kind) {
      case "scan":
      case "values":
      case "setOp":
        // A leaf without columns has only its identity to tell it from a copy.
        return plan.columns.length === 0
          ? { ...plan }
          : withField(plan, "columns", mapKeeping(plan.columns, define));
      case "filter":
        return plan;
      case "project":
        return withField(plan, "items", defineAll(plan.items));
      case "join":
        return withField(plan, "mark", plan.mark && define(plan.mark));
      case "aggregate": {
        const { keys, calls, groupingSets, trim } = plan;
        const defined = withField(withField(plan, "keys", all(keys)), "calls", defineAll(calls));
        const grouped = withField(defined, "groupingSets", groupingSets && mapKeeping(groupingSets, all));
        return withField(grouped, "trim", trim?.order ? withField(trim, "order", order(trim.order)) : trim);
      }
      case "window": {
        const settled = plan.tiesBy === undefined ? plan : withField(plan, "tiesBy", id(plan.tiesBy));
        const partitioned = withField(settled, "partitionBy", all(plan.partitionBy));
        return withField(
          withField(partitioned, "orderBy", order(plan.orderBy)),
          "calls",
          defineAll(plan.calls),
        );
      }
      case "sort":
        return withField(plan, "keys", order(plan.keys));
      case "exchange":
        return withField(withField(plan, "keys", all(plan.keys)), "order", plan.order && order(plan.order));
    }
  };
  return copy(root);
}

function firstLeaf(plan: Plan): Plan {
  const [input] = inputsOf(plan);
  return input ? firstLeaf(input) : plan;
}

/** An alias, BETWEEN or an IN list may repeat a subquery, but each column must be defined only once. */
export function separateRepeatedSubqueries(root: Plan): Plan {
  const seen = new Set<number>();
  return transformUp(root, (node) =>
    mapSubplans(node, (subplan) => {
      const { id } = outputOf(firstLeaf(subplan))[0];
      if (seen.has(id)) return withFreshColumns(subplan);
      seen.add(id);
      return subplan;
    }),
  );
}
