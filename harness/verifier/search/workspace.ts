/** The database under test, held in the buffers that compiled plans read. */
import type { Executor, RowTest, RowValue } from "../../../spec/program/backend.js";
import { livenessOf } from "../../../spec/program/prepare/liveness.js";
import { Rows } from "../../../spec/program/rows.js";
import { positionsIn, tableKey, type Catalog, type Table } from "../../../spec/model/catalog.js";
import type { Trial } from "../../../spec/program/choices.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import { UnsupportedError } from "../../../spec/model/errors.js";
import type { Database, Program, StoredRow } from "../../../spec/program/program.js";
import type { Expr } from "../../../spec/model/expr.js";
import type { Value } from "../../../spec/model/values.js";
import { compileIndex, type IndexEntry } from "./unique-index.js";
import { ValueSpace } from "./value-space.js";

/** A column whose values the search draws. */
export interface Field {
  /** Among the workspace's fields. */
  readonly index: number;
  readonly data: TableData;
  readonly position: number;
  readonly space: ValueSpace;
  readonly nullable: boolean;
  /** A plan reads it. Otherwise only a constraint does. */
  readonly read: boolean;
}

export interface Reference {
  readonly fields: readonly Field[];
  readonly parent: TableData;
  readonly parentFields: readonly Field[];
}

/** The expressions that decide whether a table takes a row. */
function rulesOf({ checks, uniqueIndexes = [], partitions }: Table): Expr[] {
  const indexed = uniqueIndexes.flatMap(({ parts, where }) => [...parts, where]);
  return [...checks, ...indexed, ...(partitions ? [partitions.admits] : [])];
}

export class TableData {
  /** The columns, and then the worker. Cells of columns that are not fields hold nothing of use. */
  readonly rows: Rows;
  readonly fields: Field[] = [];
  /** The keys and foreign keys that consist of fields. Filler values satisfy the others. */
  readonly keys: (readonly Field[])[] = [];
  readonly references: Reference[] = [];
  readonly passesChecks?: RowTest;
  readonly fitsPartition?: RowTest;
  readonly partitionKey: readonly RowValue[];
  /** With the positions that each reads. */
  readonly indexes: readonly { readonly entryOf: IndexEntry; readonly positions: readonly number[] }[];
  readonly rules: readonly Expr[];
  readonly spaces: readonly ValueSpace[];
  /** By position, for the generated columns. */
  readonly computed: readonly (RowValue | undefined)[];

  constructor(
    readonly table: Table,
    dialect: Dialect,
    executor: Executor,
    /** A plan reads it. Otherwise it only holds parents. */
    readonly scanned: boolean,
    /** Among the workspace's tables. */
    readonly index: number,
  ) {
    this.rows = new Rows(table.columns.length + 1);
    this.spaces = table.columns.map(({ type }) => new ValueSpace(type, dialect));
    if (table.checks.length > 0) this.passesChecks = executor.compileChecks(table, dialect);
    if (table.partitions)
      this.fitsPartition = executor.compileChecks({ ...table, checks: [table.partitions.admits] }, dialect);
    this.partitionKey = (table.partitions?.key ?? []).map((part) =>
      executor.compileRowValue(table, part, dialect),
    );
    this.indexes = (table.uniqueIndexes ?? []).map((index) => ({
      entryOf: compileIndex(index, table, dialect, executor),
      positions: positionsIn(table, [...index.parts, index.where]),
    }));
    this.rules = rulesOf(table);
    this.computed = table.columns.map(
      ({ generated }) => generated?.from && executor.compileRowValue(table, generated.from, dialect),
    );
  }

  fieldAt(position: number): Field | undefined {
    return this.fields.find((field) => field.position === position);
  }

  /** Appends a copy of a row, and returns its position. */
  copyRow(row: number): number {
    const { cells, width } = this.rows;
    const at = this.rows.add();
    for (let i = 0; i < width; i++) cells[at + i] = cells[row * width + i];
    return this.rows.count - 1;
  }

  /** The last row takes its place. */
  removeRow(row: number): void {
    const { cells, width } = this.rows;
    const last = --this.rows.count;
    for (let i = 0; i < width; i++) cells[row * width + i] = cells[last * width + i];
  }

  /** The value of a column that nothing reads: NULL where it can be, and distinct within a key. */
  filler(position: number, row: number): Value {
    const computed = this.computed[position];
    if (computed) return computed(this.rows.cells, row * this.rows.width);
    if (this.table.keys.some((key) => key.includes(position))) return this.spaces[position].simple(row);
    return this.table.columns[position].notNull ? this.spaces[position].simple(0) : null;
  }
}

export function cellOf({ data: { rows }, position }: Field, row: number): Value {
  return rows.cells[row * rows.width + position];
}

export function setCell({ data: { rows }, position }: Field, row: number, value: Value): void {
  rows.cells[row * rows.width + position] = value;
}

export interface Snapshot {
  readonly tables: readonly (readonly Value[])[];
  readonly trial: Trial;
  readonly rowCount: number;
}

/** A key is left to fillers if they stay distinct in this many rows. */
export const MOST_FILLED_ROWS = 5000;

export class Workspace {
  /** Parents come before their children, unless foreign keys form a cycle. */
  readonly tables: TableData[] = [];
  readonly fields: Field[] = [];
  trial: Trial = { seed: 0, workers: 1 };

  /** With `everyColumn`, rows from elsewhere can be loaded and checked against the schema whole. */
  constructor(
    readonly executor: Executor,
    private readonly catalog: Catalog,
    readonly dialect: Dialect,
    programs: readonly Program[],
    everyColumn = false,
  ) {
    const read = new Map<Table, Set<number>>();
    for (const [node, live] of programs.flatMap((program) => [...livenessOf(program)])) {
      if (node.kind !== "scan") continue;
      const table = this.resolve(node.table);
      const positions = node.columns.flatMap(({ id }, position) => (live.has(id) ? [position] : []));
      read.set(table, new Set([...(read.get(table) ?? []), ...positions]));
    }
    const drawn = this.closeOverConstraints(
      read,
      programs.some((program) => program.distributed),
      everyColumn,
    );
    for (const table of drawn.keys()) this.add(table, drawn, read);
    for (const data of this.tables) this.linkReferences(data);
  }

  /** The catalog has the last word on a table's constraints and placement. */
  private resolve(table: Table): Table {
    return this.catalog.tables.find((known) => tableKey(known) === tableKey(table)) ?? table;
  }

  private parentOf(key: string): Table {
    const parent = this.catalog.tables.find((table) => tableKey(table) === key);
    if (!parent) throw new UnsupportedError(`a foreign key to ${key}, which the schema lacks`);
    return parent;
  }

  /** The columns to draw: those that are read, and those that constraints tie to them. */
  private closeOverConstraints(
    read: ReadonlyMap<Table, Set<number>>,
    distributed: boolean,
    everyColumn: boolean,
  ): Map<Table, Set<number>> {
    const drawn = new Map([...read].map(([table, positions]) => [table, new Set(positions)]));
    let changed = true;
    const draw = (table: Table, positions: readonly number[]): void => {
      const before = drawn.get(table);
      // What a generated column is computed from is drawn for the sake of its checks.
      const stored = positions.filter((position) => !table.columns[position].generated?.from);
      const after = new Set([...(before ?? []), ...stored]);
      changed ||= after.size !== before?.size;
      drawn.set(table, after);
    };
    while (changed) {
      changed = false;
      for (const table of drawn.keys()) {
        const isDrawn = (position: number): boolean => drawn.get(table)?.has(position) === true;
        if (everyColumn) draw(table, [...table.columns.keys()]);
        if (distributed && table.placement.kind === "hash") draw(table, table.placement.columns);
        if (distributed) draw(table, table.partitions?.columns ?? []);
        draw(table, positionsIn(table, rulesOf(table)));
        const staysNull = (position: number): boolean =>
          !isDrawn(position) &&
          !table.columns[position].notNull &&
          !table.keys.some((key) => key.includes(position));
        // NULL is the value that an unhonoured constraint is likeliest to be known to allow.
        for (const { columns, onlyIfRead } of table.gaps ?? [])
          if (!onlyIfRead)
            draw(
              table,
              columns.filter((position) => !staysNull(position)),
            );
        for (const key of table.keys) {
          const roomy = (position: number): boolean => {
            const space = new ValueSpace(table.columns[position].type, this.dialect);
            return space.type.kind !== "boolean" && space.holds(space.simple(MOST_FILLED_ROWS));
          };
          draw(
            table,
            key.filter((position) => !roomy(position)),
          );
        }
        for (const { columns, parent, parentColumns } of table.foreignKeys) {
          if (columns.some(staysNull)) continue;
          draw(table, columns);
          draw(this.parentOf(parent), parentColumns);
        }
      }
    }
    return drawn;
  }

  private add(
    table: Table,
    drawn: ReadonlyMap<Table, Set<number>>,
    read: ReadonlyMap<Table, Set<number>>,
    visiting: readonly Table[] = [],
  ): void {
    const positions = drawn.get(table);
    if (!positions || visiting.includes(table) || this.tables.some((data) => data.table === table)) return;
    for (const { parent } of table.foreignKeys)
      this.add(this.parentOf(parent), drawn, read, [...visiting, table]);
    const data = new TableData(table, this.dialect, this.executor, read.has(table), this.tables.length);
    for (const position of [...positions].sort((a, b) => a - b)) {
      const nullable = !table.columns[position].notNull;
      const field = {
        index: this.fields.length,
        data,
        position,
        space: data.spaces[position],
        nullable,
        read: read.get(table)?.has(position) === true,
      };
      data.fields.push(field);
      this.fields.push(field);
    }
    data.keys.push(...table.keys.flatMap((key) => fieldsAt(data, key)));
    this.tables.push(data);
  }

  private linkReferences(data: TableData): void {
    for (const { columns, parent: key, parentColumns } of data.table.foreignKeys) {
      const parent = this.tables.find(({ table }) => tableKey(table) === key);
      for (const fields of parent ? fieldsAt(data, columns) : []) {
        if (parent)
          data.references.push({ fields, parent, parentFields: fieldsAt(parent, parentColumns)[0] });
      }
    }
  }

  dataOf(table: Table): TableData | undefined {
    return this.tables.find((data) => tableKey(data.table) === tableKey(table));
  }

  /** For the executor. A table that only dead code scans is empty. */
  readonly tableRows = (table: Table): Rows => this.dataOf(table)?.rows ?? new Rows(table.columns.length + 1);

  get rowCount(): number {
    let count = 0;
    for (let i = 0; i < this.tables.length; i++) count += this.tables[i].rows.count;
    return count;
  }

  snapshot(): Snapshot {
    const tables = this.tables.map(({ rows }) => rows.cells.slice(0, rows.count * rows.width));
    return { tables, trial: this.trial, rowCount: this.rowCount };
  }

  restore({ tables, trial }: Snapshot): void {
    for (let t = 0; t < tables.length; t++) {
      const saved = tables[t];
      const { rows } = this.tables[t];
      const { cells } = rows;
      const { length } = saved;
      rows.count = length / rows.width;
      rows.reserve();
      for (let i = 0; i < length; i++) cells[i] = saved[i];
    }
    this.trial = trial;
  }

  toDatabase(): Database {
    return new Map(
      this.tables.map((data) => {
        const drawn = data.table.columns.map((_, position) => data.fieldAt(position) !== undefined);
        const rows = data.rows.toList().map((cells, row): StoredRow => ({
          values: drawn.map((isDrawn, position) => (isDrawn ? cells[position] : data.filler(position, row))),
          worker: Number(cells[drawn.length]),
        }));
        return [tableKey(data.table), rows];
      }),
    );
  }

  load(database: Database, trial: Trial): void {
    for (const { table, rows } of this.tables) {
      rows.count = 0;
      for (const { values, worker } of database.get(tableKey(table)) ?? []) {
        const at = rows.add();
        for (let i = 0; i < values.length; i++) rows.cells[at + i] = values[i];
        rows.cells[at + values.length] = worker;
      }
    }
    this.trial = trial;
  }
}

/** One list of fields if every position is a field, and otherwise none. */
function fieldsAt(data: TableData, positions: readonly number[]): Field[][] {
  const fields = positions.flatMap((position) => data.fieldAt(position) ?? []);
  return fields.length === positions.length ? [fields] : [];
}
