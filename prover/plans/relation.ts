/** Symbolic rows, and the views of a database that they are drawn from. */
import type { Expr } from "../../spec/model/expr.js";
import type { Aggregate, AggregateCall, Column, ColumnId, Plan } from "../../spec/model/plan.js";
import type { Program } from "../../spec/program/program.js";
import type { Formula, Sort, Term } from "../smt/formula.js";
import { allSame, cellOf, type Cell, type Cells } from "../values/cells.js";
import type { Context } from "../values/context.js";
import type { Cluster } from "./cluster.js";

/** A row that a relation may hold. With `variables`, it stands for one row for each of their values. */
export interface SymbolicRow {
  readonly present: Term;
  /** Its live columns. */
  readonly cells: Cells;
  /** How it was derived. Paths order a relation's rows, and none is a prefix of another. */
  readonly path: readonly Term[];
  readonly variables: readonly Term[];
  /** Zero off a cluster. */
  readonly worker: Term;
}

export type SymbolicRelation = readonly SymbolicRow[];

/** A relation, as any view shows it. */
export type Source = (view: View) => SymbolicRelation;

/** The rows that one aggregate call takes in. Each holds the call's arguments, by position. */
export interface Bag {
  readonly rows: Source;
  /** What decides those rows. Absent for a window's frame. */
  readonly group?: {
    readonly node: Aggregate;
    readonly call: AggregateCall;
    readonly keys: readonly ColumnId[];
    /** The keys' values, and the correlated ones. */
    readonly identity: readonly Term[];
  };
}

/** Which of a database's rows the scans see. With a bound on the rows there is one view, which lists them all. */
export interface View {
  /** Every row of every table. */
  readonly whole: View;
  /** The same, for a reader to which duplicates make no difference. */
  readonly members: View;
  readonly ignoresDuplicates: boolean;
  /** It shows every row, and none has variables. */
  readonly listsAll: boolean;
  /** The rows of a scan, or of a plan that this view treats as a table. Undefined for any other. */
  stored(side: Side, plan: Plan): SymbolicRelation | undefined;
  /** The sum of a weight over the bag. `measure` names the weight. */
  total(side: Side, bag: Bag, measure: string, sort: Sort, weight: (row: SymbolicRow) => Term): Term;
  /** The best first argument in the bag, unless that is empty. */
  best(side: Side, bag: Bag, sort: Sort, beats: (a: Term, b: Term) => Term): Term;
}

export interface Place {
  readonly view: View;
  /** The columns of enclosing operators. */
  readonly outer: Cells;
  /** Absent off a cluster, and in a subquery or a lateral input, which see whole tables. */
  readonly cluster?: Cluster;
}

/** The encoder of one program. */
export interface Side extends Context {
  readonly program: Program;
  rowsOf(plan: Plan, place: Place): SymbolicRelation;
  liveOutput(plan: Plan): Column[];
  /** Encodes expressions over the row. */
  over<T>(row: SymbolicRow, place: Place, encode: (value: (expr: Expr) => Cell) => T): T;
  /** A variable that this side has not used. */
  variable(): Term;
  /**
   * A free number for each row, for an arbitrary choice. Each side's nth choice gets the same ones. That leaves
   * the right side free to choose anything, and has the left side make one of the choices that it may.
   */
  choice(rows: SymbolicRelation): Term[];
}

export function cellsAt({ cells }: SymbolicRow, ids: readonly ColumnId[]): Cell[] {
  return ids.map((id) => cellOf(cells, id));
}

export function where(
  f: Formula,
  rows: SymbolicRelation,
  test: (row: SymbolicRow, index: number) => Term,
): SymbolicRow[] {
  f.spend(rows.length);
  return rows
    .map((row, index) => ({ ...row, present: f.and(row.present, test(row, index)) }))
    .filter(({ present }) => present !== f.false);
}

export function anyRow(
  f: Formula,
  rows: SymbolicRelation,
  test: (row: SymbolicRow) => Term = () => f.true,
): Term {
  return f.some(where(f, rows, test).map(({ variables, present }) => f.exists(variables, present)));
}

/** Only for rows without variables. */
export function countRows(
  f: Formula,
  rows: SymbolicRelation,
  test: (row: SymbolicRow, index: number) => Term = () => f.true,
): Term {
  if (rows.some(({ variables }) => variables.length > 0)) throw new Error("the prover counted unlisted rows");
  return f.count(where(f, rows, test).map(({ present }) => present));
}

/** Marks the rows as one branch of a relation. */
export function branch(f: Formula, index: number, rows: SymbolicRelation): SymbolicRelation {
  return rows.map((row) => ({ ...row, path: [f.number(index), ...row.path] }));
}

export function derivedBefore(f: Formula, a: SymbolicRow, b: SymbolicRow): Term {
  return a.path
    .slice(0, b.path.length)
    .reduceRight(
      (rest, step, at) => f.or(f.less(step, b.path[at]), f.and(f.equal(step, b.path[at]), rest)),
      f.false,
    );
}

/** That the rows are on one worker, and alike in these columns. */
export function together(f: Formula, a: SymbolicRow, b: SymbolicRow, ids: readonly ColumnId[]): Term {
  return f.and(f.equal(a.worker, b.worker), allSame(f, cellsAt(a, ids), cellsAt(b, ids)));
}

/** Of the rows that are together, the one that was derived first. */
export function distinctRows(
  f: Formula,
  source: Source,
  view: View,
  ids: readonly ColumnId[],
): SymbolicRelation {
  const rows = source(view);
  if (view.ignoresDuplicates) return rows;
  const others = source(view.whole);
  return where(f, rows, (row) =>
    f.not(
      anyRow(f, others, (other) => {
        const before = derivedBefore(f, other, row);
        return before === f.false ? before : f.and(before, together(f, other, row, ids));
      }),
    ),
  );
}

/** A relation of one row, which has no columns yet. */
export function loneRow(f: Formula, worker = f.zero): SymbolicRow {
  return { present: f.true, cells: new Map(), path: [], variables: [], worker };
}
