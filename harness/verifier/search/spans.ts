/** A large table, taken as runs of like rows. */
import { runsOf, type RowRun } from "../../../spec/model/row-runs.js";
import type { Value } from "../../../spec/model/values.js";
import { ascending, sortRows } from "../../../spec/program/sorting.js";
import { cellOf, type Field, type TableData } from "./workspace.js";

/** Beyond this many rows, a run costs so much that rows are taken together. */
export const MANY_ROWS = 50;

export function columnOf(field: Field): Value[] {
  const column: Value[] = [];
  for (let row = 0; row < field.data.rows.count; row++) column.push(cellOf(field, row));
  return column;
}

/** Each row of a small table is a span of its own. */
export function spansOf({ rows: { count }, fields }: TableData): RowRun[] {
  if (count <= MANY_ROWS) return Array.from({ length: count }, (_, from) => ({ from, count: 1 }));
  return runsOf(count, fields.length, (row, at) => cellOf(fields[at], row));
}

export function evenSpans(rowCount: number, spans: number): RowRun[] {
  const edge = (at: number): number => Math.floor((at * rowCount) / spans);
  return Array.from({ length: spans }, (_, at) => ({ from: edge(at), count: edge(at + 1) - edge(at) }));
}

/** Brings like rows together, by sorting on the columns with the fewest values first. */
export function gatherRows({ rows, fields }: TableData): void {
  const keys = fields
    .map((field) => ({ at: field.position, values: new Set(columnOf(field)).size }))
    .sort((a, b) => a.values - b.values)
    .map(({ at }) => ascending(at));
  const order: number[] = [];
  sortRows(rows, keys, order);
  const { cells, width } = rows;
  const before = cells.slice(0, rows.count * width);
  order.forEach((source, row) => {
    for (let at = 0; at < width; at++) cells[row * width + at] = before[source * width + at];
  });
}

/** A large table keeps its order, and so its runs. */
export function removeRows(data: TableData, from: number, to: number): void {
  const { rows } = data;
  if (rows.count <= MANY_ROWS) {
    for (let row = to - 1; row >= from; row--) data.removeRow(row);
    return;
  }
  rows.cells.copyWithin(from * rows.width, to * rows.width, rows.count * rows.width);
  rows.count -= to - from;
}
