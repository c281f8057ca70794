/** Every database with at most so many rows in each table. Each row has a flag that says whether it is there. */
import { tableKey, type Catalog, type Table } from "../../spec/model/catalog.js";
import type { Plan } from "../../spec/model/plan.js";
import type { Sort, Term } from "../smt/formula.js";
import { cellOf, valueAs, nullCell, type Cell } from "../values/cells.js";
import type { Shared } from "../values/context.js";
import type { Cluster } from "../plans/cluster.js";
import type { Bag, SymbolicRelation, Side, SymbolicRow, View } from "../plans/relation.js";
import { assumeConstraints, declared, storedCell, type StoredRow } from "./stored.js";

export interface ListedRow extends StoredRow {
  readonly worker: Term;
  /** Those that have been asked for, by position. */
  readonly cells: ReadonlyMap<number, Cell>;
}

export class BoundedDatabase implements View {
  readonly whole = this;
  readonly members = this;
  readonly ignoresDuplicates = false;
  readonly listsAll = true;
  readonly tables = new Map<Table, readonly ListedRow[]>();
  private readonly read = new Map<Table, Set<number>>();

  constructor(
    private readonly shared: Shared,
    private readonly catalog: Catalog,
    private readonly size: number,
    private readonly cluster?: Cluster,
  ) {}

  private rowsOf(table: Table): readonly ListedRow[] {
    const { f } = this.shared;
    let rows = this.tables.get(table);
    if (rows) return rows;
    rows = Array.from({ length: this.size }, (_, index): ListedRow => {
      const name = `${index} ${tableKey(table)}`;
      const cells = new Map<number, Cell>();
      const cellAt = (position: number): Cell => {
        const cell =
          cells.get(position) ?? storedCell(this.shared, `${position} ${name}`, table.columns[position]);
        cells.set(position, cell);
        return cell;
      };
      const worker = this.cluster?.storing(table, name, cellAt) ?? f.zero;
      return { present: f.unknown(`present ${name}`, "Bool"), id: f.number(index), cells, cellAt, worker };
    });
    // A table is a bag, so its rows may as well come first.
    for (let index = 1; index < rows.length; index++)
      f.assume(f.implies(rows[index].present, rows[index - 1].present));
    this.tables.set(table, rows);
    return rows;
  }

  stored(side: Side, plan: Plan): SymbolicRelation | undefined {
    if (plan.kind !== "scan") return undefined;
    const table = declared(this.catalog, plan.table);
    const positions = side.liveOutput(plan).map((column) => plan.columns.indexOf(column));
    this.read.set(table, new Set([...(this.read.get(table) ?? []), ...positions]));
    return this.rowsOf(table).map((row) => ({
      present: row.present,
      cells: new Map(positions.map((at) => [plan.columns[at].id, row.cellAt(at)])),
      path: [row.id],
      variables: [],
      worker: row.worker,
    }));
  }

  total({ f }: Side, bag: Bag, _measure: string, _sort: Sort, weight: (row: SymbolicRow) => Term): Term {
    return f.sum(bag.rows(this).map((row) => f.ite(row.present, weight(row), f.zero)));
  }

  best({ f }: Side, bag: Bag, sort: Sort, beats: (a: Term, b: Term) => Term): Term {
    let [found, best] = [f.false, valueAs(f, nullCell(f), sort)];
    for (const { present, cells } of bag.rows(this)) {
      const { value } = cellOf(cells, 0);
      best =
        found === f.false
          ? value
          : f.ite(f.or(f.not(found), f.and(present, beats(value, best))), value, best);
      found = f.or(found, present);
    }
    return best;
  }

  /** Call it once the plans are encoded. */
  constrain(): void {
    assumeConstraints(this.shared, this.read, (table) => this.rowsOf(table));
  }
}
