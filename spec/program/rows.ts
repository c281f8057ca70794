/** Buffers that a compiled plan keeps from run to run, so that it allocates nothing per row. */
import type { Row, Value } from "../model/values.js";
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
    this.reserve();
    return at;
  }

  /** Makes room for `count` rows. */
  reserve(): void {
    if (this.cells.length < this.count * this.width) this.grow();
  }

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

/** One value that is equal for equal lists. */
export function tupleKey(...values: Value[]): string {
  let key = "";
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    key += (i > 0 ? "," : "") + (typeof value === "string" ? JSON.stringify(value) : String(value));
  }
  return key;
}
