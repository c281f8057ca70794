/** A plan over one table, read as the clauses of one SELECT. Views are defined and matched in this form. */
import { conjuncts, ref, subexpressions, type Expr } from "./expr.js";
import {
  hasLimit,
  passThrough,
  type Aggregate,
  type AggregateCall,
  type Plan,
  type ProjectItem,
  type Scan,
  type Sort,
  type SortKey,
} from "./plan.js";
import { exprsOf, substitute } from "./traverse.js";

/** Keys and arguments are expressions over the scan's columns. */
export interface Grouping {
  readonly keys: readonly ProjectItem[];
  readonly calls: readonly AggregateCall[];
  /** Conjuncts over the columns of the keys and the calls. */
  readonly having: readonly Expr[];
}

export interface OrderItem extends Omit<SortKey, "column"> {
  readonly expr: Expr;
}

/** `select` and `order` read the columns of the grouping if there is one, else the scan's. */
export interface SelectBlock {
  readonly scan: Scan;
  /** Conjuncts over the scan's columns. */
  readonly where: readonly Expr[];
  readonly grouping?: Grouping;
  readonly select: readonly ProjectItem[];
  readonly order: readonly OrderItem[];
  readonly limit?: Pick<Sort, "offset" | "fetch">;
}

/** Restates an expression over the block's output in the terms of its select list. */
function inlined(block: SelectBlock, expr: Expr): Expr {
  return substitute(expr, new Map(block.select.map((item) => [item.column.id, item.expr])));
}

function grouped(input: SelectBlock, node: Aggregate): SelectBlock | undefined {
  if (input.grouping || node.groupingSets || node.calls.some((call) => call.withinDistinct)) return undefined;
  const keys = node.keys.flatMap((id) => input.select.filter((item) => item.column.id === id));
  const calls = node.calls.map((call) => ({
    ...call,
    args: call.args.map((arg) => inlined(input, arg)),
    filter: call.filter && inlined(input, call.filter),
  }));
  const select = [...keys, ...calls].map(({ column }) => passThrough(column));
  return { ...input, grouping: { keys, calls, having: [] }, select, order: [] };
}

function filtered(input: SelectBlock, predicate: Expr): SelectBlock {
  const added = conjuncts(inlined(input, predicate));
  if (!input.grouping) return { ...input, where: [...input.where, ...added] };
  return { ...input, grouping: { ...input.grouping, having: [...input.grouping.having, ...added] } };
}

function sorted(input: SelectBlock, node: Sort): SelectBlock {
  const order = node.keys.flatMap(({ column, ...direction }) =>
    input.select.filter((item) => item.column.id === column).map(({ expr }) => ({ ...direction, expr })),
  );
  const limit = hasLimit(node) ? { offset: node.offset, fetch: node.fetch } : undefined;
  return { ...input, order: order.length > 0 ? order : input.order, limit };
}

export function isVolatile(expr: Expr): boolean {
  return expr.kind === "call" && expr.fn === "volatile";
}

/** Undefined when the plan has a join, a subquery, a window, a volatile function or more than one level of grouping. */
export function selectBlockOf(plan: Plan): SelectBlock | undefined {
  if (plan.kind === "scan")
    return { scan: plan, where: [], select: plan.columns.map(passThrough), order: [] };
  if (
    plan.kind !== "project" &&
    plan.kind !== "filter" &&
    plan.kind !== "aggregate" &&
    plan.kind !== "sort"
  ) {
    return undefined;
  }
  const parts = exprsOf(plan).flatMap((expr) => subexpressions(expr));
  if (parts.some((part) => part.kind === "subquery" || isVolatile(part))) return undefined;
  const input = selectBlockOf(plan.input);
  if (input === undefined) return undefined;
  if (plan.kind === "project") {
    return {
      ...input,
      select: plan.items.map(({ column, expr }) => ({ column, expr: inlined(input, expr) })),
    };
  }
  if (input.limit) return undefined;
  if (plan.kind === "aggregate") return grouped(input, plan);
  return plan.kind === "filter" ? filtered(input, plan.predicate) : sorted(input, plan);
}

/** The expression over the scan's columns that a selected group key stands for. Undefined for any other item of a grouping. */
export function keyExpression({ grouping }: SelectBlock, expr: Expr): Expr | undefined {
  if (!grouping) return expr;
  return grouping.keys.find((key) => expr.kind === "column" && key.column.id === expr.id)?.expr;
}

export function scanColumn(block: SelectBlock, position: number): Expr {
  return ref(block.scan.columns[position]);
}
