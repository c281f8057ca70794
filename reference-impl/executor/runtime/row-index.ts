/** Finds the rows that may have given first cells: all of them while they are few, and by hash once they are many. */
import type { Value } from "../../../spec/model/values.js";
import { extendHash } from "../../../spec/program/choices.js";
import type { Rows } from "../../../spec/program/rows.js";

/** Below this many rows, comparing with each is quicker than hashing. */
export const INDEXED_ROWS = 24;

/** Small enough to be a Map's key without boxing. */
function hashCells(cells: readonly Value[], at: number, count: number): number {
  let hash = 0;
  for (let i = 0; i < count; i++) hash = extendHash(hash, cells[at + i]);
  return hash >>> 2;
}

/** Rows are known by where their cells start, and `end` is where those of the next would. */
export class RowIndex {
  /** Where the rows that are not yet hashed start. It is set to 0 when the buffer is filled anew. */
  indexed = 0;
  private latest: Map<Value, number> | undefined = undefined;
  /** By row: the one before it with the same hash. */
  private readonly earlier: number[] = [];
  private readonly width: number;
  private readonly shortest: number;

  constructor(
    private readonly rows: Rows,
    private readonly keyCells: number,
  ) {
    this.width = rows.width;
    this.shortest = INDEXED_ROWS * rows.width;
  }

  /** A candidate row, or a negative number. */
  first(key: Value, end: number): number {
    return end < this.shortest ? end - this.width : this.lookUp(key, end);
  }

  /** The same for a key of several cells, among many rows. */
  firstOf(keys: readonly Value[], end: number): number {
    return this.lookUp(hashCells(keys, 0, keys.length), end);
  }

  next(at: number): number {
    return this.indexed === 0 ? at - this.width : this.earlier[at / this.width];
  }

  private lookUp(wanted: Value, end: number): number {
    const { width, keyCells, rows } = this;
    const latest = this.latest && this.indexed > 0 ? this.latest : (this.latest = new Map<Value, number>());
    for (; this.indexed < end; this.indexed += width) {
      const at = this.indexed;
      const key = keyCells === 1 ? rows.cells[at] : hashCells(rows.cells, at, keyCells);
      this.earlier[at / width] = latest.get(key) ?? -1;
      latest.set(key, at);
    }
    return latest.get(wanted) ?? -1;
  }
}
