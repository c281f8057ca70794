/** Compares and measures bound expressions, which may share subtrees. */
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { argsOf, exprKey, type Expr } from "../../../model/expr.js";
import { MAX_SQL_COLUMNS, MAX_SQL_DEPTH, MAX_STATEMENT_NODES } from "../../../model/limits.js";
import type { Plan } from "../../../model/plan.js";
import { exprsOf, freeColumnsOf, inputsOf } from "../../../model/traverse.js";
import { typeName } from "../../../model/types.js";
import type { Context } from "./scope.js";

const shapes = new WeakMap<Expr, string>();
const subqueryTexts = new WeakMap<Plan, string>();
const sizes = new WeakMap<Expr | Plan, number>();

/** Two subqueries that are written alike have different column ids, so they are compared by their text. */
export function rememberText(plan: Plan, fingerprint: string): void {
  subqueryTexts.set(plan, fingerprint);
}

function headOf(expr: Expr): string {
  switch (expr.kind) {
    case "column":
      return `#${expr.id}`;
    case "call":
      return expr.fn;
    case "cast":
      return typeName(expr.type);
    case "subquery": {
      const text = subqueryTexts.get(expr.plan) ?? exprKey(expr);
      return [expr.form, expr.comparison, text, ...freeColumnsOf(expr.plan)].join(" ");
    }
    default:
      return exprKey(expr);
  }
}

/** Equal for expressions that are written alike over the same columns. */
export function shapeOf(expr: Expr): string {
  if (expr.kind === "column") return headOf(expr);
  let shape = shapes.get(expr);
  if (shape === undefined) shapes.set(expr, (shape = `${headOf(expr)}(${argsOf(expr).map(shapeOf).join()})`));
  return shape;
}

function measure<T extends Expr | Plan>(node: T, parts: () => number[]): number {
  let size = sizes.get(node);
  if (size === undefined) sizes.set(node, (size = parts().reduce((sum, part) => sum + part, 1)));
  return size;
}

export function exprSize(expr: Expr): number {
  if (expr.kind === "column" || expr.kind === "literal") return 1;
  return measure(expr, () => [
    ...argsOf(expr).map(exprSize),
    expr.kind === "subquery" ? planSize(expr.plan) : 0,
  ]);
}

export function planSize(plan: Plan): number {
  return measure(plan, () => [...inputsOf(plan).map(planSize), ...exprsOf(plan).map(exprSize)]);
}

export function checkSize(size: number): void {
  if (size > MAX_STATEMENT_NODES) {
    throw new UnsupportedError(
      `a statement of more than ${MAX_STATEMENT_NODES} operators and expressions, once its CTEs, views and steps of recursion are written out`,
    );
  }
}

export function checkWidth(count: number): void {
  if (count > MAX_SQL_COLUMNS) throw new InputError(`this list has more than ${MAX_SQL_COLUMNS} columns`);
}

export function checkDepth(depth: number): void {
  if (depth > MAX_SQL_DEPTH)
    throw new UnsupportedError(`a statement that nests more than ${MAX_SQL_DEPTH} operators deep`);
}

/** Binds something one level further from the root. */
export function deeper<T>(context: Context, action: () => T): T {
  checkDepth(++context.depth);
  const result = action();
  context.depth--;
  return result;
}
