/** Which parts of an expression can raise an error. */
import type { Expr } from "./expr.js";
import { isComparison, type ScalarFunction } from "./scalar-functions.js";

const NEVER_FAIL: readonly ScalarFunction[] = ["and", "or", "not", "nullif"];
/** They evaluate an operand only if those before it allow. */
export const GUARDS: readonly ScalarFunction[] = ["case", "coalesce"];

/** Its operands and its subquery may still fail. */
export function neverFailsItself(expr: Expr): boolean {
  if (expr.kind !== "call") return expr.kind !== "cast";
  return isComparison(expr.fn) || expr.fn.startsWith("is_") || [...NEVER_FAIL, ...GUARDS].includes(expr.fn);
}
