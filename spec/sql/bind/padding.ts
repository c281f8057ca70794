/** Calcite brings CHAR values of several lengths to the longest, by padding them with spaces. */
import { cast, coerce } from "../../model/casts.js";
import type { Dialect } from "../../model/dialect.js";
import { literal, type Expr } from "../../model/expr.js";
import type { SqlType } from "../../model/types.js";
import { call } from "../../model/typing.js";

/** Converts one alternative of CASE, VALUES or a set operation to the type of them all. */
export function widen(expr: Expr, type: SqlType, dialect: Dialect): Expr {
  const missing = (type.length ?? 0) - (expr.type.length ?? 0);
  if (!dialect.padsChar || !type.fixed || !expr.type.fixed || missing <= 0)
    return coerce(expr, type, dialect);
  const isText = expr.kind === "literal" && typeof expr.value === "string";
  return isText ? literal(String(expr.value) + " ".repeat(missing), type) : cast(expr, type, dialect);
}

export function choiceAmong(fn: "case" | "coalesce", args: readonly Expr[], dialect: Dialect): Expr {
  const typed = call(fn, args, dialect);
  return {
    ...typed,
    args: typed.args.map((arg) => (arg.type.kind === "text" ? widen(arg, typed.type, dialect) : arg)),
  };
}
