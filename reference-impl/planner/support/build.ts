/** Small plans that several rules build. */
import { allOf, ref, type Expr } from "../../../spec/model/expr.js";
import {
  outputOf,
  passThrough,
  type Column,
  type Plan,
  type Project,
  type Values,
} from "../../../spec/model/plan.js";

/** The input itself when there is no condition. */
export function filtered(input: Plan, conditions: readonly Expr[]): Plan {
  return conditions.length === 0 ? input : { kind: "filter", input, predicate: allOf(conditions) };
}

export function projected(input: Plan, columns: readonly Column[], exprs: readonly Expr[]): Project {
  return { kind: "project", input, items: columns.map((column, index) => ({ column, expr: exprs[index] })) };
}

/** Exactly these columns of the input, in this order. */
export function narrowed(input: Plan, columns: readonly Column[]): Plan {
  const output = outputOf(input);
  const same = output.length === columns.length && output.every(({ id }, index) => id === columns[index].id);
  return same ? input : { kind: "project", input, items: columns.map(passThrough) };
}

/** Outputs what `original` does, from an input that lacks some of its columns: `computed` gives those. */
export function restored(original: Plan, input: Plan, computed: ReadonlyMap<number, Expr>): Plan {
  const columns = outputOf(original);
  if (computed.size === 0) return narrowed(input, columns);
  return projected(
    input,
    columns,
    columns.map((column) => computed.get(column.id) ?? ref(column)),
  );
}

/** No rows, in the plan's columns. */
export function emptyLike(plan: Plan): Values {
  return { kind: "values", columns: outputOf(plan), rows: [] };
}

export function isEmpty(plan: Plan): boolean {
  return plan.kind === "values" && plan.rows.length === 0;
}
