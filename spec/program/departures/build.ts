/** Short names for the expressions that restatements are made of. */
import type { Caution } from "../../model/doubt.js";
import { literal, type Call, type Expr } from "../../model/expr.js";
import type { ScalarFunction } from "../../model/scalar-functions.js";
import { BIGINT, TEXT, type SqlType } from "../../model/types.js";
import { call } from "../../model/typing.js";
import type { Surroundings } from "./departure.js";

export const text = (value: string): Expr => literal(value, TEXT);
export const integer = (value: number): Expr => literal(value, BIGINT);
export const castTo = (operand: Expr, type: SqlType): Expr => ({ kind: "cast", operand, type });

export function caller({ dialect }: Surroundings): (fn: ScalarFunction, ...args: Expr[]) => Call {
  return (fn, ...args) => call(fn, args, dialect);
}

/** CASE, of the first result's type. */
export function choose(condition: Expr, then: Expr, otherwise: Expr = literal(null, then.type)): Expr {
  return { kind: "call", fn: "case", args: [condition, then, otherwise], type: then.type };
}

/** The same value, as a COALESCE of itself that carries the cautions. */
export function watched(value: Expr, cautions: readonly Caution[]): Expr {
  return { kind: "call", fn: "coalesce", args: [value], type: value.type, cautions };
}

/** The value of a numeric literal, or of its negation. */
export function constantOf(expr: Expr): number | undefined {
  if (expr.kind === "literal") return typeof expr.value === "number" ? expr.value : undefined;
  const negated = expr.kind === "call" && expr.fn === "negate" ? constantOf(expr.args[0]) : undefined;
  return negated === undefined ? undefined : -negated;
}
