/** Lets a subquery find its rows in a large buffer by value, where reading them all for each outer row would take too long. */
import type { Value } from "../../../spec/model/values.js";
import type { Rows } from "../../../spec/program/rows.js";

/** A shorter buffer is read whole, so that its tests see rows that fail them too. */
const FEWEST_ROWS = 100;
const NO_ROWS: readonly number[] = [];

export class Lookup {
  private readonly positions = new Map<Value, number[]>();
  private serial = -1;

  constructor(
    private readonly rows: Rows,
    private readonly column: number,
  ) {}

  /** The rows that equal the key or, if none does, one that a comparison with it leaves NULL. Undefined stands for all rows. */
  find(serial: number, key: Value): readonly number[] | undefined {
    if (this.rows.count < FEWEST_ROWS) return undefined;
    if (this.serial !== serial) this.fill();
    this.serial = serial;
    if (key === null) return [0];
    return this.positions.get(key) ?? this.positions.get(null)?.slice(0, 1) ?? NO_ROWS;
  }

  private fill(): void {
    const { positions, column } = this;
    const { cells, count, width } = this.rows;
    positions.clear();
    for (let row = 0; row < count; row++) {
      const value = cells[row * width + column];
      if (positions.get(value)?.push(row) === undefined) positions.set(value, [row]);
    }
  }
}
