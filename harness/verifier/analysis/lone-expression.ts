/** Evaluates an expression apart from its plan, on any values of its columns and in any order that SQL allows. */
import type { Table } from "../../../spec/model/catalog.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import {
  mapArgs,
  predicate,
  subexpressions,
  TRUE,
  type ColumnRef,
  type Expr,
} from "../../../spec/model/expr.js";
import { newColumn, type Plan } from "../../../spec/model/plan.js";
import type { Value } from "../../../spec/model/values.js";
import type { Compiled, Executor } from "../../../spec/program/backend.js";
import { prepare } from "../../../spec/program/prepare/index.js";
import { Rows } from "../../../spec/program/rows.js";

const TRIAL = { seed: 0, workers: 1 };

/** An engine may start with any operand of AND or OR, so none guards another. Here each is evaluated first. */
function eager(expr: Expr): Expr {
  if (expr.kind !== "call" || (expr.fn !== "and" && expr.fn !== "or")) return mapArgs(expr, eager);
  const forced = expr.args.map((arg) => predicate("or", predicate("is_null", eager(arg)), TRUE));
  return predicate("and", ...forced, expr);
}

export class LoneExpression {
  readonly columns: readonly ColumnRef[];
  private readonly row: Rows;
  private readonly compiled: Compiled;

  /** The expression holds no subquery. */
  constructor(executor: Executor, expr: Expr, dialect: Dialect) {
    const refs = subexpressions(expr).filter((part) => part.kind === "column");
    this.columns = [...new Map(refs.map((column) => [column.id, column])).values()];
    const columns = this.columns.map(({ id, type }) => ({ id, type, name: "", notNull: false }));
    const table: Table = {
      name: "",
      columns,
      keys: [],
      foreignKeys: [],
      checks: [],
      placement: { kind: "random" },
    };
    const items = [{ column: newColumn("", expr.type), expr: eager(expr) }];
    const plan: Plan = { kind: "project", input: { kind: "scan", table, columns }, items };
    this.row = Rows.of(columns.length + 1, [[...columns.map(() => null), 0]]);
    this.compiled = executor.compile(prepare({ plan, source: "plan" }, dialect), {
      tableRows: () => this.row,
    });
  }

  /** Throws RunAborted. */
  valueOn(values: readonly Value[]): Value {
    values.forEach((value, at) => (this.row.cells[at] = value));
    return this.compiled.run(TRIAL).cells[0];
  }
}
