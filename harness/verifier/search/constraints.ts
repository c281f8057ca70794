/** Keeps the workspace's database within its schema. */
import { RunAborted } from "../../../spec/program/aborts.js";
import { positionsIn } from "../../../spec/model/catalog.js";
import { tupleKey } from "../../../spec/program/rows.js";
import type { RowTest } from "../../../spec/program/backend.js";
import type { Draws } from "./draws.js";
import { UNINDEXABLE } from "./unique-index.js";
import {
  MOST_FILLED_ROWS,
  cellOf,
  setCell,
  type Field,
  type Reference,
  type TableData,
  type Workspace,
} from "./workspace.js";

const REDRAWS = 8;
/** In percent: an orphan is pointed at a parent that exists, rather than given a new one. */
const ADOPTION_CHANCE = 40;
/** From this many rows on, hashing a key once is quicker than comparing every pair. */
const HASHED_KEY_ROWS = 32;

function passes(test: RowTest | undefined, { rows }: TableData, row: number): boolean {
  try {
    return test === undefined || test(rows.cells, row * rows.width);
  } catch (error) {
    if (error instanceof RunAborted) return false;
    throw error;
  }
}

function hasNull(fields: readonly Field[], row: number): boolean {
  for (let i = 0; i < fields.length; i++) if (cellOf(fields[i], row) === null) return true;
  return false;
}

/** Whether one of the first `count` rows of `among` has the values that `fields` have in `row`. */
function occurs(fields: readonly Field[], row: number, among: readonly Field[], count: number): boolean {
  const first = cellOf(fields[0], row);
  const { cells, width } = among[0].data.rows;
  for (let other = 0, at = among[0].position; other < count; other++, at += width) {
    if (cells[at] !== first) continue;
    let i = 1;
    while (i < fields.length && cellOf(fields[i], row) === cellOf(among[i], other)) i++;
    if (i === fields.length) return true;
  }
  return false;
}

function isOrphan({ fields, parent, parentFields }: Reference, row: number): boolean {
  return !hasNull(fields, row) && !occurs(fields, row, parentFields, parent.rows.count);
}

function hasOrphan({ references }: TableData, row: number): boolean {
  for (let i = 0; i < references.length; i++) if (isOrphan(references[i], row)) return true;
  return false;
}

function keyAt(key: readonly Field[], row: number): unknown {
  return key.length === 1 ? cellOf(key[0], row) : tupleKey(...key.map((field) => cellOf(field, row)));
}

/** Tells the orphans among many rows, by the parents that there are now. */
export function orphanTest(reference: Reference): (row: number) => boolean {
  const { fields, parent, parentFields } = reference;
  if (parent.rows.count < HASHED_KEY_ROWS) return (row) => isOrphan(reference, row);
  const parents = new Set(Array.from({ length: parent.rows.count }, (_, row) => keyAt(parentFields, row)));
  return (row) => !hasNull(fields, row) && !parents.has(keyAt(fields, row));
}

/** The entries that a table's rows, up to some row, make in its unique indexes. */
class IndexedRows {
  private readonly entries: Set<string>[];

  constructor(private readonly data: TableData) {
    this.entries = data.indexes.map(() => new Set());
  }

  /** Enters the row, unless an index refuses it: then it gives that index's fields. */
  enter(row: number): readonly Field[] | undefined {
    const { indexes, rows, fields } = this.data;
    const entries = indexes.map(({ entryOf }) => entryOf(rows.cells, row * rows.width));
    const refusing = entries.findIndex(
      (entry, index) => entry === UNINDEXABLE || (entry !== undefined && this.entries[index].has(entry)),
    );
    if (refusing >= 0) return fields.filter(({ position }) => indexes[refusing].positions.includes(position));
    entries.forEach((entry, index) => typeof entry === "string" && this.entries[index].add(entry));
    return undefined;
  }
}

const indexedRowsOf = (data: TableData): IndexedRows | undefined =>
  data.indexes.length > 0 ? new IndexedRows(data) : undefined;

export interface Violation {
  readonly data: TableData;
  readonly row: number;
  readonly constraint:
    "NOT NULL" | "a CHECK" | "a key" | "a foreign key" | "a unique index" | "its partitions";
}

/** A saved witness may break these and still open: the version that found it may not have honoured them. */
export function isMendable({ constraint }: Violation): boolean {
  return constraint === "a unique index" || constraint === "its partitions";
}

export class Constraints {
  private readonly constrained: readonly TableData[];
  private readonly children: readonly TableData[];

  constructor(private readonly workspace: Workspace) {
    this.constrained = workspace.tables.filter(
      (data) => data.keys.length + data.references.length + data.rules.length > 0,
    );
    this.children = workspace.tables.filter((data) => data.references.length > 0).reverse();
  }

  /** The first of these keys that the row shares with an earlier one. */
  private repeatedKey(keys: readonly (readonly Field[])[], row: number): readonly Field[] | undefined {
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if (occurs(key, row, key, row) && (this.workspace.dialect.uniqueNullsCollide || !hasNull(key, row)))
        return key;
    }
    return undefined;
  }

  private doubtfulKeys({ keys, rows }: TableData): readonly (readonly Field[])[] {
    return rows.count < HASHED_KEY_ROWS || keys.some((key) => this.firstRepeatOf(key) < Infinity) ? keys : [];
  }

  private firstRepeatOf(key: readonly Field[]): number {
    const { count } = key[0].data.rows;
    const seen = count < HASHED_KEY_ROWS ? undefined : new Set<unknown>();
    for (let row = 0; row < count; row++) {
      if (!this.workspace.dialect.uniqueNullsCollide && hasNull(key, row)) continue;
      if (seen ? seen.size === seen.add(keyAt(key, row)).size : occurs(key, row, key, row)) return row;
    }
    return Infinity;
  }

  /** The first row that repeats a key, be it one of fillers that have run out. */
  private firstRepeat(data: TableData): number {
    const last = data.rows.count - 1;
    const runsOut = (position: number): boolean =>
      !data.fieldAt(position) && !data.spaces[position].holds(data.spaces[position].simple(last));
    if (last > MOST_FILLED_ROWS && data.table.keys.flat().some(runsOut)) return last;
    return Math.min(...data.keys.map((key) => this.firstRepeatOf(key)));
  }

  /** The first row that breaks a constraint, if there is one. */
  violation(): Violation | undefined {
    for (const data of this.workspace.tables) {
      if (data.rows.count === 0) continue;
      const repeat = this.firstRepeat(data);
      const orphanTests = data.references.map(orphanTest);
      const indexed = indexedRowsOf(data);
      for (let row = 0; row < data.rows.count; row++) {
        const constraint =
          (data.fields.some((field) => !field.nullable && cellOf(field, row) === null) && "NOT NULL") ||
          (!passes(data.passesChecks, data, row) && "a CHECK") ||
          (row === repeat && "a key") ||
          (orphanTests.some((test) => test(row)) && "a foreign key") ||
          (indexed?.enter(row) && "a unique index") ||
          (!passes(data.fitsPartition, data, row) && "its partitions");
        if (constraint) return { data, row, constraint };
      }
    }
    return undefined;
  }

  /** Adds parents, changes cells and, failing that, drops rows, until every constraint holds. */
  repair(draws: Draws): void {
    for (let i = 0; i < this.children.length; i++) this.addParents(this.children[i], draws, ADOPTION_CHANCE);
    for (let i = 0; i < this.constrained.length; i++) this.repairTable(this.constrained[i], draws);
    if (this.children.length > 0) this.dropOrphans();
  }

  /** The same for rows from elsewhere, changing only cells that no plan reads. Gives what it could not mend. */
  mendUnread(draws: Draws): Violation | undefined {
    let violation = this.violation();
    for (let attempt = 0; violation && attempt < REDRAWS * REDRAWS * this.workspace.rowCount; attempt++) {
      const { data, row } = violation;
      const ruled = positionsIn(data.table, data.rules);
      const free = data.fields.filter(({ read, position }) => !read && ruled.includes(position));
      if (free.length === 0 || !isMendable(violation)) break;
      const field = draws.random.pick(free);
      const before = cellOf(field, row);
      setCell(field, row, field.space.after(draws.anyValue(field), draws.random.below(1 + row)));
      const next = this.violation();
      // Another row's parent may have gone, or this row's CHECK may now fail.
      if (next && !isMendable(next)) setCell(field, row, before);
      else violation = next;
    }
    return violation;
  }

  /** Gives every orphan a parent of its own, so that a repair need not change it. */
  supplyParents(draws: Draws): void {
    for (const data of this.children) this.addParents(data, draws, 0);
  }

  private addParents(data: TableData, draws: Draws, adoptionChance: number): void {
    for (const reference of data.references) {
      for (let row = 0, { count } = data.rows; row < count; row++) {
        if (
          !isOrphan(reference, row) ||
          (reference.parent.rows.count > 0 && draws.random.percent(adoptionChance))
        )
          continue;
        const values = reference.fields.map((field) => cellOf(field, row));
        if (!values.every((value, i) => value !== null && reference.parentFields[i].space.holds(value)))
          continue;
        const added = draws.addRow(reference.parent);
        reference.parentFields.forEach((field, i) => setCell(field, added, values[i]));
      }
    }
  }

  private repairTable(data: TableData, draws: Draws): void {
    const { random } = draws;
    let keys = this.doubtfulKeys(data);
    const indexed = indexedRowsOf(data);
    const hasRules = data.rules.length > 0;
    for (let row = 0, attempt = 0; row < data.rows.count;) {
      for (let i = 0; i < data.references.length; i++) {
        if (!isOrphan(data.references[i], row)) continue;
        this.adopt(data.references[i], row, draws);
        keys = data.keys;
      }
      let key = this.repeatedKey(keys, row);
      const allowed =
        !key &&
        (!hasRules || (passes(data.passesChecks, data, row) && passes(data.fitsPartition, data, row)));
      if (allowed) key = indexed?.enter(row);
      if (allowed && key === undefined) {
        row++;
        attempt = 0;
        continue;
      }
      keys = data.keys;
      if (++attempt > REDRAWS || data.fields.length === 0) {
        data.removeRow(row);
        attempt = 0;
      } else if (!key?.length) draws.redraw(random.pick(data.fields), row);
      else {
        const field = random.pick(key);
        setCell(
          field,
          row,
          attempt <= 2
            ? draws.anyValue(field)
            : field.space.after(cellOf(field, row), 1 + random.below(2 * row)),
        );
      }
    }
  }

  /** Points the row at a parent that exists. */
  private adopt({ fields, parent, parentFields }: Reference, row: number, { random }: Draws): void {
    if (parent.rows.count === 0) return;
    const chosen = random.below(parent.rows.count);
    fields.forEach((field, i) => {
      const value = cellOf(parentFields[i], chosen);
      if (value !== null && field.space.holds(value)) setCell(field, row, value);
    });
  }

  /** Repeats, since a dropped row may have been a parent. */
  dropOrphans(): void {
    for (let dropped = true; dropped;) {
      dropped = false;
      for (const data of this.children) {
        const tests = data.rows.count < HASHED_KEY_ROWS ? undefined : data.references.map(orphanTest);
        for (let row = data.rows.count - 1; row >= 0; row--) {
          if (!(tests ? tests.some((test) => test(row)) : hasOrphan(data, row))) continue;
          data.removeRow(row);
          dropped = true;
        }
      }
    }
  }
}
