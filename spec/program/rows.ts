/** Buffers that a compiled plan keeps from run to run, so that it allocates nothing per row. */
import type { Row, Value } from "../model/values.js";
import { extendHash } from "./choices.js";
import { rejectNearTies } from "./tolerance.js";

/** An array that may hold any value from the start, so that V8 never has to change its representation. */
export function anyCells(): Value[] {
  return [null];
}

/** Row `i` is `cells[i * width]` onward. Cells past `count` rows are left over from earlier runs. */
export class Rows {
  readonly cells = anyCells();
  count = 0;

  constructor(readonly width: number) {}

  static of(width: number, list: readonly Row[]): Rows {
    const rows = new Rows(width);
    for (const row of list) {
      const at = rows.add();
      for (let column = 0; column < width; column++) rows.cells[at + column] = row[column];
    }
    return rows;
  }

  /** Makes room for a row, and returns where its cells start. */
  add(): number {
    const at = this.count++ * this.width;
    if (this.cells.length < at + this.width) this.grow();
    return at;
  }

  /** Apart from `add`, which is inlined at every place that appends a row. */
  private grow(): void {
    while (this.cells.length < 2 * this.count * this.width) this.cells.push(null);
  }

  row(index: number): Value[] {
    return this.cells.slice(index * this.width, (index + 1) * this.width);
  }

  toList(): Value[][] {
    return Array.from({ length: this.count }, (_, index) => this.row(index));
  }

  /** Aborts the run if rounding error could have split what should be one value of this column. */
  rejectNearTies(column: number): void {
    rejectNearTies(this.toList().map((row) => row[column]));
  }
}

/** Below this many rows, comparing with each is quicker than hashing. */
const INDEX_THRESHOLD = 24;

/** Small enough to be a Map's key without boxing. */
function hashCells(cells: readonly Value[], at: number, count: number): number {
  let hash = 0;
  for (let i = 0; i < count; i++) hash = extendHash(hash, cells[at + i]);
  return hash >>> 2;
}

/** Finds the rows that may have given first cells: all of them while they are few, and by hash once they are many. */
export class RowIndex {
  private readonly latest = new Map<Value, number>();
  private readonly earlier: number[] = [];
  private indexed = 0;
  private keyCells = 1;

  constructor(private readonly rows: Rows) {}

  clear(): void {
    this.rows.count = 0;
    if (this.indexed > 0) this.latest.clear();
    this.indexed = 0;
  }

  /** The position of a candidate row, or -1. */
  first(key: Value): number {
    const { count } = this.rows;
    if (count < INDEX_THRESHOLD) return count - 1;
    if (this.indexed < count) this.catchUp();
    return this.latest.get(key) ?? -1;
  }

  get isHashed(): boolean {
    return this.rows.count >= INDEX_THRESHOLD;
  }

  /** The same for a key of several cells. An index is asked in only one of the two ways. */
  firstOf(keys: readonly Value[]): number {
    this.keyCells = keys.length;
    return this.first(hashCells(keys, 0, keys.length));
  }

  next(position: number): number {
    return this.indexed === 0 ? position - 1 : this.earlier[position];
  }

  private catchUp(): void {
    for (const { cells, count, width } = this.rows; this.indexed < count; this.indexed++) {
      const at = this.indexed * width;
      const key = this.keyCells === 1 ? cells[at] : hashCells(cells, at, this.keyCells);
      this.earlier[this.indexed] = this.latest.get(key) ?? -1;
      this.latest.set(key, this.indexed);
    }
  }
}

/** One value that is equal for equal lists. */
export function tupleKey(...values: Value[]): string {
  let key = "";
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    key += (i > 0 ? "," : "") + (typeof value === "string" ? JSON.stringify(value) : String(value));
  }
  return key;
}
