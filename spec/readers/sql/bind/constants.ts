/** Evaluates constant expressions: those that stand as a LIMIT, an OFFSET or a frame's bound, and those that must fail. */
import { argsOf, type Call, type Expr } from "../../../model/expr.js";
import type { Plan } from "../../../model/plan.js";
import { exprsOf, inputsOf } from "../../../model/traverse.js";
import { typeName } from "../../../model/types.js";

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

/** Why this arithmetic on constants has no value, if it has none. */
export function failureOf(expr: Call): string | undefined {
  const [a, b] = expr.args.map(constantNumber);
  if (typeof a !== "number" || typeof b !== "number" || Number.isNaN(a)) return undefined;
  if (expr.fn === "divide" || expr.fn === "mod") return b === 0 ? "it divides by zero" : undefined;
  const { kind, bits = 32 } = expr.type;
  const value = constantNumber(expr) ?? 0;
  const overflows =
    kind === "integer" && bits < 64 && (value >= 2 ** (bits - 1) || value < -(2 ** (bits - 1)));
  return overflows ? `it overflows ${typeName(expr.type)}` : undefined;
}

const GUARDS = ["case", "coalesce", "and", "or"];

/** The parts of a plan's expressions that no condition keeps from being evaluated. */
export function unguardedParts(plan: Plan): Expr[] {
  const within = (expr: Expr): Expr[] =>
    expr.kind === "call" && GUARDS.includes(expr.fn) ? [] : [expr, ...argsOf(expr).flatMap(within)];
  const nodes = (node: Plan): Plan[] => [node, ...inputsOf(node).flatMap(nodes)];
  return nodes(plan).flatMap(exprsOf).flatMap(within);
}
