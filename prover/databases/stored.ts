/** Stored values, and the constraints on them. Leaving a constraint out only makes a proof cover more. */
import { positionsIn, tableKey, type Catalog, type Table } from "../../spec/model/catalog.js";
import { fromScaled } from "../../spec/model/exact.js";
import type { Expr } from "../../spec/model/expr.js";
import type { SqlType } from "../../spec/model/types.js";
import { NoProof, type Term } from "../smt/formula.js";
import { fits, isExact } from "../values/arithmetic.js";
import { compare, isFalse, isTrue, same, sortOf, type Cell } from "../values/cells.js";
import { keyOf, type Context, type Shared } from "../values/context.js";
import { Expressions } from "../values/expressions.js";
import { Hazards } from "../values/hazards.js";
import { admitExpr, admitType } from "../plans/admission.js";

export interface StoredRow {
  readonly present: Term;
  /** Tells it from the table's other rows. */
  readonly id: Term;
  cellAt(position: number): Cell;
}

/** The table as the catalog has it, since hints may add keys and placements there. */
export function declared(catalog: Catalog, table: Table): Table {
  return catalog.tables.find((known) => tableKey(known) === tableKey(table)) ?? table;
}

/** Any value of the type. With `args`, it is a function of them. */
export function storedCell(
  { f, lengths }: Shared,
  name: string,
  column: { type: SqlType; notNull?: boolean },
  args: readonly Term[] = [],
): Cell {
  const { type, notNull } = column;
  admitType(type);
  const scale = type.kind === "decimal" && type.precision !== undefined ? (type.scale ?? 0) : undefined;
  const value =
    scale === undefined
      ? f.unknown(`stored ${name}`, sortOf(type), args)
      : f.real(f.multiply(f.unknown(`stored ${name}`, "Int", args), f.number(fromScaled(1n, scale))));
  if (isExact(type) && value.variables.length === 0) f.assume(fits(f, value, type));
  if (type.kind === "text" && type.length !== undefined) lengths.set(value, type.length);
  return { isNull: notNull ? f.false : f.unknown(`null ${name}`, "Bool", args), value };
}

/** For each call it gives rows that cover a table: listed ones, or one with a variable of its own. */
export type RowsOf = (table: Table) => readonly StoredRow[];

/** Assumes the constraints that bear on the columns in `read`, which lists positions for each table. */
export function assumeConstraints(
  shared: Shared,
  read: ReadonlyMap<Table, ReadonlySet<number>>,
  rowsOf: RowsOf,
): void {
  const { f, dialect } = shared;
  const context: Context = { ...shared, hazards: new Hazards(f) };
  const ifEncodable = (assume: () => void): void => {
    try {
      assume();
    } catch (error) {
      if (!(error instanceof NoProof)) throw error;
    }
  };

  for (const [table, positions] of read) {
    const valueIn = (row: StoredRow, expr: Expr): Cell => {
      admitExpr(expr);
      const cells = positionsIn(table, [expr]).map((at) => [table.columns[at].id, row.cellAt(at)] as const);
      return new Expressions(context, new Map(cells)).value(expr);
    };
    const unique = (
      parts: (row: StoredRow) => Cell[],
      nullsCollide: boolean,
      counts = (row: StoredRow): Term => row.present,
    ): void => {
      const others = rowsOf(table);
      for (const a of rowsOf(table)) {
        for (const b of others) {
          const [x, y] = [parts(a), parts(b)];
          const agree = x.map((cell, at) =>
            nullsCollide ? same(f, cell, y[at]) : isTrue(f, compare(f, "eq", cell, y[at])),
          );
          f.assume(f.implies(f.and(counts(a), counts(b), ...agree), f.equal(a.id, b.id)));
        }
      }
    };
    // Under a collation, a constraint compares in a way of its own.
    const isPlain = (at: number): boolean => table.columns[at].collation === undefined;
    const bears = (exprs: readonly Expr[]): boolean => {
      const columns = positionsIn(table, exprs);
      return columns.every(isPlain) && columns.some((at) => positions.has(at));
    };

    for (const key of table.keys.filter((columns) => columns.every((at) => positions.has(at))))
      ifEncodable(() => unique((row) => key.map((at) => row.cellAt(at)), dialect.uniqueNullsCollide));
    for (const check of table.checks.filter((expr) => bears([expr])))
      ifEncodable(() =>
        rowsOf(table).forEach((row) => f.assume(f.not(f.and(row.present, isFalse(f, valueIn(row, check)))))),
      );
    for (const { parts, where, nullsCollide } of table.uniqueIndexes ?? []) {
      const counts = (row: StoredRow): Term => f.and(row.present, isTrue(f, valueIn(row, where)));
      if (bears([...parts, where]))
        ifEncodable(() => unique((row) => parts.map((part) => valueIn(row, part)), nullsCollide, counts));
    }
    for (const { columns, parent: key, parentColumns } of table.foreignKeys) {
      const parent = [...read.keys()].find((other) => tableKey(other) === key);
      const kindOf = ({ type, collation }: Table["columns"][number]): string =>
        keyOf([type.kind, type.fixed, collation !== undefined]);
      if (
        !parent ||
        !columns.every(
          (at, i) => isPlain(at) && kindOf(table.columns[at]) === kindOf(parent.columns[parentColumns[i]]),
        )
      )
        continue;
      ifEncodable(() => {
        for (const row of rowsOf(table)) {
          const cells = columns.map((at) => row.cellAt(at));
          const found = rowsOf(parent).map((other) => {
            const agree = cells.map((cell, i) => same(f, cell, other.cellAt(parentColumns[i])));
            return f.exists(other.id.variables, f.and(other.present, ...agree));
          });
          f.assume(f.implies(row.present, f.or(...cells.map(({ isNull }) => isNull), ...found)));
        }
      });
    }
  }
}
