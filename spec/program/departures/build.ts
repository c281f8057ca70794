/** Short names for the expressions that restatements are made of. */
import type { Caution } from "../../model/doubt.js";
import { literal, ref, type Call, type Expr } from "../../model/expr.js";
import { newColumn, outputOf, passThrough, type Plan, type SetOp } from "../../model/plan.js";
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

/** `watch` gets each column of each input, with those that it meets, and gives it back as it is or `watched`. */
export function watchingInputs(
  node: SetOp,
  watch: (value: Expr, alternatives: readonly Expr[]) => Expr,
): SetOp {
  const outputs = node.inputs.map(outputOf);
  const inputs = node.inputs.map((input, side): Plan => {
    const items = outputs[side].map((column, at) => {
      const expr = watch(
        ref(column),
        outputs.map((columns) => ref(columns[at])),
      );
      return expr.kind === "column"
        ? passThrough(column)
        : { column: newColumn(column.name, column.type), expr };
    });
    return items.every(({ expr }) => expr.kind === "column") ? input : { kind: "project", input, items };
  });
  return inputs.every((input, side) => input === node.inputs[side]) ? node : { ...node, inputs };
}

/** The value of a numeric literal, or of its negation. */
export function constantOf(expr: Expr): number | undefined {
  if (expr.kind === "literal") return typeof expr.value === "number" ? expr.value : undefined;
  const negated = expr.kind === "call" && expr.fn === "negate" ? constantOf(expr.args[0]) : undefined;
  return negated === undefined ? undefined : -negated;
}
