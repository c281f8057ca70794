import type { Rows } from "../../../spec/program/rows.js";
import { sortRows, tieEnd, type CellKey } from "../../../spec/program/sorting.js";
import { breakTie, type ChoicePoint, type Run } from "./ties.js";

export interface Limit {
  readonly keys: readonly CellKey[];
  /** Positions in sorted order: `from` is kept and `to` is not. */
  readonly from: number;
  readonly to: number;
  readonly choice: ChoicePoint;
}

/** Sorts into `order`, breaking only the ties that an end of the limit cuts through. */
export function applyLimit(run: Run, limit: Limit, worker: number, rows: Rows, order: number[]): void {
  const { keys, from, to } = limit;
  const cuts = rows.count > to || (from > 0 && rows.count > from);
  sortRows(rows, cuts ? keys : NO_KEYS, order);
  if (!cuts || from >= to) return;
  for (let start = 0, end; start < Math.min(to, rows.count); start = end) {
    end = tieEnd(rows, keys, order, start);
    if (end > from && (start < from || end > to)) {
      const kept = { from: Math.max(from, start) - start, to: Math.min(to, end) - start };
      breakTie(run, limit.choice, worker, rows, order, start, end, kept);
    }
  }
}

const NO_KEYS: readonly CellKey[] = [];
