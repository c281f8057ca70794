/** Expressions over a row of which nothing is known but its columns' types. */
import type { Expr } from "../../spec/model/expr.js";
import { sortOf, type Cell } from "../values/cells.js";
import { keyOf, type Context } from "../values/context.js";
import { Expressions } from "../values/expressions.js";
import { isEncodedOnOneRow } from "./admission.js";

/** A subquery of the test stands in `expr` as the column whose id is minus its position, counted from 1. */
export interface RowTest {
  readonly expr: Expr;
  readonly subqueries: readonly Expr[];
}

/** There is only one row, so what has no encoding has one value wherever it is spelled alike. It may also fail. */
export class AnyRow extends Expressions {
  constructor(private readonly row: Context) {
    super(row, new Map());
  }

  override value(expr: Expr): Cell {
    if (expr.kind !== "column" && isEncodedOnOneRow(expr)) return super.value(expr);
    const { f, hazards } = this.row;
    const key = keyOf(expr.kind === "column" ? expr.id : expr);
    if (expr.kind !== "column" || expr.id < 0) hazards.add("error", f.unknown(`fails ${key}`, "Bool"));
    return { isNull: f.unknown(`null ${key}`, "Bool"), value: f.unknown(`value ${key}`, sortOf(expr.type)) };
  }
}
