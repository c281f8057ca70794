/** Builds the Window operators of one SELECT. */
import type { Dialect } from "../../../model/dialect.js";
import { ref, type Expr } from "../../../model/expr.js";
import { outputOf, type Plan, type SortKey, type Window, type WindowCall } from "../../../model/plan.js";
import { underFilter } from "./alternatives.js";
import type { WindowUse } from "./window-calls.js";
import { Projection } from "./projection.js";
import type { OrderItem } from "./window-spec.js";

/** The keys of an order. A column that was already listed cannot decide anything, and is left out. */
export function sortKeys(order: readonly OrderItem[], columnOf: (expr: Expr) => number): SortKey[] {
  const keys = order.map(({ expr, descending, nullsFirst }) => ({
    column: columnOf(expr),
    descending,
    nullsFirst,
  }));
  return keys.filter((key, index) => keys.findIndex((other) => other.column === key.column) === index);
}

/**
 * One Window for each distinct specification, over a Project that computes their operands if any needs it.
 * `regroup` restates an expression over the aggregate below, if there is one.
 */
export function addWindows(
  input: Plan,
  uses: readonly WindowUse[],
  regroup: (expr: Expr) => Expr,
  dialect: Dialect,
): Plan {
  if (uses.length === 0) return input;
  const operands = new Projection(input);
  const inputColumns = outputOf(input);
  for (const column of inputColumns) operands.add(ref(column), column.name);
  const columnOf = (expr: Expr): number => operands.require(regroup(expr), `$${operands.items.length}`).id;
  const operand = (expr: Expr): Expr =>
    expr.kind === "literal" ? expr : { kind: "column", id: columnOf(expr), type: expr.type };

  const windows = new Map<string, Omit<Window, "input"> & { calls: WindowCall[] }>();
  for (const { spec, ...use } of uses) {
    const window = windows.get(spec.shape) ?? {
      kind: "window",
      partitionBy: [...new Set(spec.partitionBy.map(columnOf))],
      orderBy: sortKeys(spec.orderBy, columnOf),
      frame: spec.frame,
      calls: [],
    };
    windows.set(spec.shape, window);
    const name = `w${[...windows.keys()].indexOf(spec.shape)}$o${window.calls.length}`;
    window.calls.push({
      ...use,
      column: { ...use.column, name },
      args: use.args.map((arg) => operand(underFilter(arg, use.filter, dialect))),
      ...(use.filter && { filter: operand(use.filter) }),
    });
  }
  const base = operands.items.length > inputColumns.length ? operands.build() : input;
  return [...windows.values()].reduce<Plan>((below, window) => ({ ...window, input: below }), base);
}
