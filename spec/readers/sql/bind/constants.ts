/** Evaluates the constant expressions that may stand as a LIMIT, an OFFSET or a frame's bound. */
import type { Expr } from "../../../model/expr.js";

/** The value of a number or interval: null for NULL, and undefined if it is not a constant. */
export function constantNumber(expr: Expr): number | null | undefined {
  if (expr.kind === "literal") return expr.value === null ? null : Number(expr.value);
  if (expr.kind === "cast" && expr.type.kind === "integer") return constantNumber(expr.operand);
  // Arithmetic on fractions would not be exact.
  if (expr.kind !== "call" || expr.type.kind === "decimal" || expr.type.kind === "double") return undefined;
  if (expr.fn === "abs" || expr.fn === "negate") {
    const value = constantNumber(expr.args[0]);
    return value && (expr.fn === "abs" ? Math.abs(value) : -value);
  }
  if (expr.fn !== "add" && expr.fn !== "subtract" && expr.fn !== "multiply") return undefined;
  const [a, b] = expr.args.map(constantNumber);
  if (a === undefined || b === undefined) return undefined;
  if (a === null || b === null) return null;
  return expr.fn === "add" ? a + b : expr.fn === "subtract" ? a - b : a * b;
}
