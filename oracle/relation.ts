/** What the printers of operators and expressions share. */
import { InvalidPlanError } from "../spec/model/errors.js";
import type { Expr } from "../spec/model/expr.js";
import type { ColumnId, Plan, SortKey } from "../spec/model/plan.js";
import type { SqlType } from "../spec/model/types.js";
import type { Program } from "../spec/program/program.js";
import { Bindings } from "./bindings.js";
import type { Chain } from "./chain.js";
import type { CallHost } from "./host-functions.js";
import type { Tools } from "./operands.js";
import { conjunction } from "./sql-text.js";
import type { StoredTables } from "./tables.js";

/**
 * An operator runs once per worker on a cluster, and once per outer row in a correlated subquery. One
 * relation holds the rows of all those evaluations, and every operator joins and groups by `context`.
 */
export interface Scope {
  /** The columns that say which evaluation a row belongs to: its worker, or the correlated values. */
  readonly context: readonly string[];
  readonly worker?: string;
  readonly correlated: ReadonlyMap<ColumnId, string>;
  /** The step that lists every value of the context. */
  readonly evaluations?: string;
}

export const ONE_EVALUATION: Scope = { context: [], correlated: new Map() };

export interface PrintedRows {
  readonly step: string;
  /** Those that are read further up. Two ids may share a name. */
  readonly columns: ReadonlyMap<ColumnId, string>;
  readonly scope: Scope;
}

export interface Printer {
  readonly program: Program;
  readonly chain: Chain;
  readonly tables: StoredTables;
  readonly callHost: CallHost;
  /** Of every column of the program. */
  readonly types: ReadonlyMap<ColumnId, SqlType>;
  /** The columns read so far. An operator adds its own before it prints its inputs. */
  readonly wanted: Set<ColumnId>;
  print(plan: Plan, scope: Scope): PrintedRows;
  /** The SQL for an expression: an atom, a call, or a formula in parentheses. */
  express(expr: Expr, site: Site): string;
}

/** Where expressions are evaluated: on each row of a relation. */
export class Site {
  readonly bindings: Bindings;
  readonly tools: Tools;

  constructor(
    readonly printer: Printer,
    readonly relation: PrintedRows,
  ) {
    this.bindings = new Bindings(printer.chain);
    this.tools = { dialect: printer.program.dialect, bind: this.bindings.bind, callHost: printer.callHost };
  }

  column(id: ColumnId): string {
    return columnOf(this.relation, id);
  }

  express(expr: Expr): string {
    return this.printer.express(expr, this);
  }

  /** The step to select from, once every expression is printed. */
  source(): string {
    return this.bindings.addTo(this.relation.step);
  }
}

export function columnOf(relation: PrintedRows, id: ColumnId): string {
  const name = relation.columns.get(id) ?? relation.scope.correlated.get(id);
  if (name === undefined)
    throw new InvalidPlanError("an operator reads a column that its input does not have");
  return name;
}

export function want(printer: Printer, ids: Iterable<ColumnId>): void {
  for (const id of ids) printer.wanted.add(id);
}

export function orderTerms(relation: PrintedRows, keys: readonly SortKey[]): string[] {
  return keys.map(
    ({ column, descending, nullsFirst }) =>
      `${columnOf(relation, column)}${descending ? " DESC" : ""} NULLS ${nullsFirst ? "FIRST" : "LAST"}`,
  );
}

/** Whether two lists of columns hold the same values, NULLs included. */
export function allSame(left: readonly string[], right: readonly string[]): string {
  return conjunction(left.map((name, i) => `${name} IS ${right[i]}`));
}

/** Second names for some columns, so that they can meet the originals in a join. */
export function copiesOf(printer: Printer, columns: readonly string[]): { names: string[]; items: string[] } {
  const names = columns.map((column) => printer.chain.names.fresh(column.replace(/_\d+$/, "")));
  return { names, items: columns.map((column, i) => `${column} AS ${names[i]}`) };
}
