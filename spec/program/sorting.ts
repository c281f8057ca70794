import type { Order } from "../model/order.js";
import type { Value } from "../model/values.js";
import type { Rows } from "./rows.js";
import { clearOf } from "./tolerance.js";

/** A sort key, by its position in a buffer's rows. */
export interface CellKey {
  readonly at: number;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
  readonly approximate: boolean;
  /** The type's `wideOrderOf`. Without it, the order is only good for finding equal rows. */
  readonly order?: Order;
}

export function ascending(at: number, approximate = false): CellKey {
  return { at, descending: false, nullsFirst: true, approximate, order: undefined };
}

function compareValues(a: Value, b: Value, key: CellKey): number {
  if (a === null || b === null) return (a === null) === key.nullsFirst ? -1 : 1;
  if (key.approximate) clearOf(Number(a), Number(b));
  const precedes =
    key.order && (typeof a === "string" || typeof b === "string") ? key.order(a, b) < 0 : a < b;
  return precedes === key.descending ? 1 : -1;
}

export function compareRows({ cells, width }: Rows, keys: readonly CellKey[], i: number, j: number): number {
  for (let k = 0; k < keys.length; k++) {
    const a = cells[i * width + keys[k].at];
    const b = cells[j * width + keys[k].at];
    if (a !== b) return compareValues(a, b, keys[k]);
  }
  return 0;
}

const INSERTION_SORT_LIMIT = 16;

/** Fills the first `rows.count` entries of `order` with the rows' positions, sorted. */
export function sortRows(rows: Rows, keys: readonly CellKey[], order: number[]): void {
  const { count } = rows;
  if (count > INSERTION_SORT_LIMIT && keys.length > 0) {
    const sorted = Array.from({ length: count }, (_, i) => i).sort((i, j) => compareRows(rows, keys, i, j));
    for (let i = 0; i < count; i++) order[i] = sorted[i];
    return;
  }
  for (let row = 0; row < count; row++) {
    let at = row;
    for (; at > 0 && compareRows(rows, keys, order[at - 1], row) > 0; at--) order[at] = order[at - 1];
    order[at] = row;
  }
}

/** Where the run of rows that tie with `order[start]` ends. */
export function tieEnd(
  rows: Rows,
  keys: readonly CellKey[],
  order: readonly number[],
  start: number,
  limit = rows.count,
): number {
  let end = start + 1;
  while (end < limit && compareRows(rows, keys, order[start], order[end]) === 0) end++;
  return end;
}

/** Copies `rows` into `sorted`, in order. */
export function copySorted(rows: Rows, keys: readonly CellKey[], order: number[], sorted: Rows): void {
  sortRows(rows, keys, order);
  sorted.count = 0;
  for (let i = 0; i < rows.count; i++) {
    const to = sorted.add();
    for (let column = 0; column < rows.width; column++)
      sorted.cells[to + column] = rows.cells[order[i] * rows.width + column];
  }
}
