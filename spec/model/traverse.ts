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
  const before = inputsOf(plan);
  const inputs = before.map(change);
  if (plan.kind === "scan" || plan.kind === "values") return plan;
  if (inputs.every((input, index) => input === before[index])) return plan;
  if (plan.kind === "join") return { ...plan, left: inputs[0], right: inputs[1] };
  return plan.kind === "setOp" ? { ...plan, inputs } : { ...plan, input: inputs[0] };
}

/** Rewrites the node's own expressions, each as a whole. */
export function mapExprs(plan: Plan, change: (expr: Expr) => Expr): Plan {
  const changeCall = <C extends { args: readonly Expr[]; filter?: Expr }>(call: C): C => ({
    ...call,
    args: call.args.map((arg) => change(arg)),
    ...(call.filter && { filter: change(call.filter) }),
  });
  switch (plan.kind) {
    case "filter":
      return { ...plan, predicate: change(plan.predicate) };
    case "project":
      return { ...plan, items: plan.items.map(({ column, expr }) => ({ column, expr: change(expr) })) };
    case "join":
      return { ...plan, condition: change(plan.condition) };
    case "aggregate": {
      const calls = plan.calls.map((call) => ({
        ...changeCall(call),
        ...(call.withinDistinct && { withinDistinct: call.withinDistinct.map((key) => change(key)) }),
      }));
      return { ...plan, calls };
    }
    case "window":
      return { ...plan, calls: plan.calls.map(changeCall) };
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
    case "window": {
      const exprs: Expr[] = [];
      for (const call of plan.calls) exprs.push(...callExprs(call));
      return exprs;
    }
    default:
      return [];
  }
}

export function callExprs(call: AggregateCall | WindowCall): Expr[] {
  const keys = "withinDistinct" in call ? (call.withinDistinct ?? []) : [];
  return [...call.args, ...(call.filter ? [call.filter] : []), ...keys];
}

function addSubplans(expr: Expr, found: Plan[]): void {
  if (expr.kind === "column" || expr.kind === "literal") return;
  if (expr.kind === "subquery") found.push(expr.plan);
  for (const arg of argsOf(expr)) addSubplans(arg, found);
}

/** The plans of the subqueries in the node's own expressions. */
export function subplansOf(plan: Plan): Plan[] {
  const found: Plan[] = [];
  for (const expr of exprsOf(plan)) addSubplans(expr, found);
  return found;
}

/** Returns the same node when no subquery's plan changes. */
export function mapSubplans(plan: Plan, change: (subplan: Plan) => Plan): Plan {
  if (subplansOf(plan).length === 0) return plan;
  let changed = false;
  const visit = (expr: Expr): Expr => {
    const mapped = mapArgs(expr, visit);
    if (mapped.kind !== "subquery") return mapped;
    const subplan = change(mapped.plan);
    changed ||= subplan !== mapped.plan;
    return { ...mapped, plan: subplan };
  };
  const mapped = mapExprs(plan, visit);
  return changed ? mapped : plan;
}

/** Every node, parents first, subqueries included. */
export function nodesOf(plan: Plan, found: Plan[] = []): Plan[] {
  found.push(plan);
  for (const subplan of subplansOf(plan)) nodesOf(subplan, found);
  for (const input of inputsOf(plan)) nodesOf(input, found);
  return found;
}

/** Rewrites every node, children first, subqueries included. */
export function transformUp(plan: Plan, change: (node: Plan) => Plan): Plan {
  const descend = (child: Plan): Plan => transformUp(child, change);
  return change(mapSubplans(mapInputs(plan, descend), descend));
}

/** The input columns that a node names outside its expressions: to group, sort or route by. */
export function keyColumnsOf(plan: Plan): ColumnId[] {
  const ids = (keys: readonly SortKey[] = []): ColumnId[] => keys.map((key) => key.column);
  switch (plan.kind) {
    case "aggregate":
      return [...plan.keys];
    case "window":
      return [...plan.partitionBy, ...ids(plan.orderBy)];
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
  for (const arg of argsOf(expr)) addColumns(arg, ids);
  return ids;
}

const freeColumns = new WeakMap<Plan, readonly ColumnId[]>();

/** The columns that a plan reads from enclosing operators. Empty unless it is correlated. */
export function freeColumnsOf(plan: Plan): readonly ColumnId[] {
  let free = freeColumns.get(plan);
  if (free === undefined) {
    const ids = new Set<ColumnId>();
    const inputs = inputsOf(plan);
    for (const expr of exprsOf(plan)) addColumns(expr, ids);
    for (const id of keyColumnsOf(plan)) ids.add(id);
    for (const input of inputs) for (const { id } of outputOf(input)) ids.delete(id);
    inputs.forEach((input, index) => {
      const bound = index > 0 && plan.kind === "join" && plan.lateral ? outputIds(plan.left) : [];
      for (const id of freeColumnsOf(input)) if (!bound.includes(id)) ids.add(id);
    });
    freeColumns.set(plan, (free = [...ids]));
  }
  return free;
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

/** A copy with ids replaced wherever they are defined or read. `beforeDefining` may add to `ids`. */
export function withColumnIds(
  root: Plan,
  ids: ReadonlyMap<ColumnId, ColumnId>,
  beforeDefining?: (column: Column) => void,
): Plan {
  const id = (old: ColumnId): ColumnId => ids.get(old) ?? old;
  const define = (column: Column): Column => {
    beforeDefining?.(column);
    return { ...column, id: id(column.id) };
  };
  const defineIn = <T extends { column: Column }>(item: T): T => ({ ...item, column: define(item.column) });
  const order = (keys: readonly SortKey[]): SortKey[] =>
    keys.map((key) => ({ ...key, column: id(key.column) }));
  const copyExpr = (expr: Expr): Expr => {
    if (expr.kind === "column") return { ...expr, id: id(expr.id) };
    const mapped = mapArgs(expr, copyExpr);
    return mapped.kind === "subquery" ? { ...mapped, plan: copy(mapped.plan) } : mapped;
  };
  const copy = (original: Plan): Plan => {
    const plan = mapExprs(mapInputs(original, copy), copyExpr);
    switch (plan.kind) {
      case "scan":
      case "values":
      case "setOp":
        return { ...plan, columns: plan.columns.map(define) };
      case "filter":
        return plan;
      case "project":
        return { ...plan, items: plan.items.map(defineIn) };
      case "join":
        return plan.mark ? { ...plan, mark: define(plan.mark) } : plan;
      case "aggregate":
        return {
          ...plan,
          keys: plan.keys.map(id),
          calls: plan.calls.map(defineIn),
          ...(plan.groupingSets && { groupingSets: plan.groupingSets.map((set) => set.map(id)) }),
          ...(plan.trim?.order && { trim: { ...plan.trim, order: order(plan.trim.order) } }),
        };
      case "window":
        return {
          ...plan,
          partitionBy: plan.partitionBy.map(id),
          orderBy: order(plan.orderBy),
          calls: plan.calls.map(defineIn),
        };
      case "sort":
        return { ...plan, keys: order(plan.keys) };
      case "exchange":
        return { ...plan, keys: plan.keys.map(id), ...(plan.order && { order: order(plan.order) }) };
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
