/** Where each column of a plan gets its values from, and which columns an optimizer may take for each other. */
import { literal, mapArgs, ref, subexpressions, type Expr } from "../../../spec/model/expr.js";
import {
  newColumn,
  outputOf,
  type Column,
  type ColumnId,
  type Plan,
  type Scan,
} from "../../../spec/model/plan.js";
import { exprsOf, nodesOf } from "../../../spec/model/traverse.js";
import { isNumeric, type SqlType } from "../../../spec/model/types.js";
import { isForeign } from "../../../spec/program/functions/calls.js";

export type ColumnSource =
  | { readonly kind: "stored"; readonly scan: Scan; readonly position: number }
  | { readonly kind: "computed"; readonly exprs: readonly Expr[] }
  /** An aggregate's or a subquery's result, which depends on the rows that reach it. */
  | { readonly kind: "summary"; readonly type: SqlType; readonly exprs: readonly Expr[] };

const alike = (a: SqlType, b: SqlType): boolean => a.kind === b.kind || (isNumeric(a) && isNumeric(b));
const uncast = (expr: Expr): Expr => (expr.kind === "cast" ? uncast(expr.operand) : expr);

export class ColumnSources {
  readonly sources = new Map<ColumnId, ColumnSource>();
  /** The plan's expressions, with a column in place of each subquery and each function that is only drawn. */
  readonly exprs: Expr[] = [];
  private readonly equals = new Map<ColumnId, Set<Expr>>();

  constructor(root: Plan) {
    for (const node of nodesOf(root)) {
      this.define(node);
      if (node.kind !== "project")
        this.exprs.push(...exprsOf(node).map((expr) => this.withoutSubqueries(expr)));
    }
    for (const expr of this.exprs.flatMap((whole) => subexpressions(whole))) {
      if (expr.kind === "call" && (expr.fn === "eq" || expr.fn === "is_not_distinct")) this.equate(expr.args);
    }
  }

  /** What some condition sets the column equal to. A rewrite may evaluate the column's expressions on those. */
  equalTo(id: ColumnId): Iterable<Expr> {
    return this.equals.get(id) ?? [];
  }

  private equate(exprs: readonly Expr[]): void {
    for (const column of exprs.map(uncast).filter((expr) => expr.kind === "column")) {
      const others = exprs.filter((other) => other !== column && alike(other.type, column.type));
      this.equals.set(column.id, new Set([...this.equalTo(column.id), ...others]));
    }
  }

  private summarise({ id, type }: Column, inputs: readonly Expr[]): void {
    this.sources.set(id, { kind: "summary", type, exprs: inputs.filter((input) => alike(input.type, type)) });
  }

  private define(node: Plan): void {
    const compute = ({ id }: Column, exprs: readonly Expr[]): unknown =>
      this.sources.set(id, { kind: "computed", exprs });
    switch (node.kind) {
      case "scan":
        return node.columns.forEach(({ id }, position) =>
          this.sources.set(id, { kind: "stored", scan: node, position }),
        );
      case "values":
        return node.columns.forEach((column, at) =>
          compute(
            column,
            node.rows.map((row) => ({ kind: "literal", value: row[at], type: column.type })),
          ),
        );
      case "project":
        for (const { column, expr } of node.items) {
          if (expr.kind === "column" && expr.id === column.id) continue;
          const plain = this.withoutSubqueries(expr);
          this.exprs.push(plain);
          compute(column, [plain]);
        }
        return;
      case "setOp":
        return node.columns.forEach((column, at) => {
          const branches = node.inputs.map((input) => ref(outputOf(input)[at]));
          compute(column, branches);
          if (node.op !== "union") this.equate(branches);
        });
      case "aggregate":
      case "window":
        return node.calls.forEach(({ column, args }) => this.summarise(column, args));
      case "join":
        if (node.mark) this.summarise(node.mark, []);
    }
  }

  private withoutSubqueries(original: Expr): Expr {
    const expr = mapArgs(original, (arg) => this.withoutSubqueries(arg));
    if (isForeign(expr)) {
      const result = newColumn("", expr.type);
      this.summarise(
        result,
        (expr.draw?.results ?? []).map((value) => literal(value, expr.type)),
      );
      this.exprs.push(...expr.args);
      return ref(result);
    }
    if (expr.kind !== "subquery") return expr;
    const [result, output] = [newColumn("", expr.type), outputOf(expr.plan).map(ref)];
    this.summarise(result, expr.form === "scalar" ? output : []);
    expr.operands.forEach((operand, at) => this.equate([operand, output[at]]));
    this.exprs.push(...expr.operands);
    return ref(result);
  }
}
