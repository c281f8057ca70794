/** Brings the alternatives of CASE, COALESCE, VALUES or a set operation to one type. */
import { cast, coerce } from "../../../model/casts.js";
import type { Dialect } from "../../../model/dialect.js";
import { literal, type Expr } from "../../../model/expr.js";
import { TEXT, type SqlType } from "../../../model/types.js";
import { call, unify } from "../../../model/typing.js";

/** Where text converts implicitly, one text alternative makes them all text. A comparison does the reverse. */
export function typeOfAlternatives(exprs: readonly Expr[], dialect: Dialect): SqlType {
  const kinds = new Set(exprs.map((expr) => expr.type.kind).filter((kind) => kind !== "null"));
  const becomesText =
    dialect.implicitTextCasts && kinds.has("text") && kinds.size > 1 && !kinds.has("boolean");
  return becomesText ? TEXT : unify(exprs, dialect).type;
}

/** Converts one alternative. Calcite pads a CHAR with spaces to the length of the longest. */
export function widen(expr: Expr, type: SqlType, dialect: Dialect): Expr {
  const missing = (type.length ?? 0) - (expr.type.length ?? 0);
  if (!dialect.padsChar || !type.fixed || !expr.type.fixed || missing <= 0)
    return coerce(expr, type, dialect);
  const isText = expr.kind === "literal" && typeof expr.value === "string";
  return isText ? literal(String(expr.value) + " ".repeat(missing), type) : cast(expr, type, dialect);
}

export function choiceAmong(fn: "case" | "coalesce", args: readonly Expr[], dialect: Dialect): Expr {
  const isResult = (index: number): boolean =>
    fn === "coalesce" || index % 2 === 1 || index === args.length - 1;
  const type = typeOfAlternatives(
    args.filter((_, index) => isResult(index)),
    dialect,
  );
  return call(
    fn,
    args.map((arg, index) => (isResult(index) ? widen(arg, type, dialect) : arg)),
    dialect,
  );
}

/** PostgreSQL computes an aggregate's argument only for the rows that pass its FILTER. Calcite computes it for all. */
export function underFilter(arg: Expr, filter: Expr | undefined, dialect: Dialect): Expr {
  const mayRaise = arg.kind !== "column" && arg.kind !== "literal" && !arg.type.members;
  if (!filter || !mayRaise || !dialect.conventions.postgresRules) return arg;
  return { kind: "call", fn: "case", args: [filter, arg, literal(null, arg.type)], type: arg.type };
}
