import { ref } from "../../model/expr.js";
import { newColumn, passThrough, type Plan, type Scan } from "../../model/plan.js";
import { substitute } from "../../model/traverse.js";

/** Computes a table's generated columns above its scan, so that no stored value can contradict them. */
export function computeGeneratedColumns(scan: Scan): Plan {
  const exprs = scan.table.columns.map(({ generated }) => generated?.from);
  if (exprs.every((expr) => expr === undefined)) return scan;
  const columns = scan.columns.map((column, position) =>
    exprs[position] ? newColumn(column.name, column.type) : column,
  );
  const stored = new Map(scan.table.columns.map(({ id }, position) => [id, ref(columns[position])]));
  const items = scan.columns.map((column, position) => {
    const expr = exprs[position];
    return expr ? { column, expr: substitute(expr, stored) } : passThrough(column);
  });
  return { kind: "project", input: { ...scan, columns, origin: undefined }, items, origin: scan.origin };
}
