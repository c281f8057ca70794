/** A grid's rows as every format shows them: like rows once with their count, and only so many. */
import { FEW_ROWS, runsOf } from "../../spec/model/row-runs.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import type { GridRow } from "./grids.js";
import { cellText } from "./text.js";

/** `count` rows, from `values` to `last`. */
export interface ShownRow {
  readonly values: JsonRow;
  readonly last: JsonRow;
  readonly count: number;
  readonly marked?: boolean;
  /** How many of them each worker holds. */
  readonly workers: ReadonlyMap<number, number>;
}

function shownRow(rows: readonly GridRow[]): ShownRow {
  const held = new Map<number, number>();
  for (const { worker } of rows) if (worker !== undefined) held.set(worker, (held.get(worker) ?? 0) + 1);
  const [{ values, marked }] = rows;
  const workers = new Map([...held].sort(([a], [b]) => a - b));
  return { values, last: rows[rows.length - 1].values, count: rows.length, marked, workers };
}

function withCounts(rows: readonly GridRow[]): ShownRow[] {
  if (rows.length <= FEW_ROWS) return rows.map((row) => shownRow([row]));
  const width = rows[0].values.length;
  const cellAt = (row: number, at: number): unknown => (at < width ? rows[row].values[at] : rows[row].marked);
  return runsOf(rows.length, width + 1, cellAt).map(({ from, count }) =>
    shownRow(rows.slice(from, from + count)),
  );
}

/** At most `most` lines in their order, marked ones in preference. A number stands for that many rows left out. */
export function abridge(gridRows: readonly GridRow[], most: number): (ShownRow | number)[] {
  const rows = withCounts(gridRows);
  const marked = rows.filter((row) => row.marked).slice(0, most);
  const kept = new Set([...marked, ...rows.filter((row) => !row.marked).slice(0, most - marked.length)]);
  const shown: (ShownRow | number)[] = [];
  for (const row of rows) {
    const last = shown.at(-1);
    if (kept.has(row)) shown.push(row);
    else if (typeof last === "number") shown[shown.length - 1] = last + row.count;
    else shown.push(row.count);
  }
  return shown;
}

export function valueText({ values, last }: ShownRow, at: number): string {
  return values[at] === last[at] ? cellText(values[at]) : `${cellText(values[at])} … ${cellText(last[at])}`;
}

export function countText(count: number): string {
  return `× ${count.toLocaleString("en-US")}`;
}

export function workerText({ workers }: ShownRow, worker: number): string {
  return workers.size === 1 ? `worker ${worker}` : `worker ${worker} ${countText(workers.get(worker) ?? 0)}`;
}
