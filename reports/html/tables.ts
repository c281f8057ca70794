import type { Grid } from "../parts/grids.js";
import { abridge, countText, valueText, workerText, type ShownRow } from "../parts/shown-rows.js";
import { counted } from "../parts/text.js";
import { markup, type Markup } from "./markup.js";

const MAX_ROWS = 200;
const WORKER_COLOURS = 4;

/** How a table shows its marked rows. */
export interface RowMark {
  readonly tone: "removed" | "added";
  readonly text: string;
}

function cell(row: ShownRow, at: number): Markup {
  const value = row.values[at];
  return markup`<td class="${value === null ? "null" : typeof value}">${valueText(row, at)}</td>`;
}

function rowMarkup(row: ShownRow | number, span: number, repeats: boolean, mark?: RowMark): Markup {
  if (typeof row === "number")
    return markup`<tr><td class="null" colspan="${span}">⋮ ${counted(row, "row")}</td></tr>`;
  const { count, marked, values, workers } = row;
  const times = repeats && markup`<td class="number">${countText(count)}</td>`;
  const badges = [...workers.keys()].map(
    (worker) => markup`<span class="worker w${worker % WORKER_COLOURS}">${workerText(row, worker)}</span>`,
  );
  const place = badges.length > 0 && markup`<td>${badges}</td>`;
  const flag = mark && markup`<td class="flag">${marked && mark.text}</td>`;
  const cells = values.map((_, at) => cell(row, at));
  return markup`<tr${marked && mark && markup` class="${mark.tone}"`}>${cells}${times}${place}${flag}</tr>`;
}

export function tableMarkup({ columns, rows }: Grid, mark?: RowMark): Markup {
  const shown = abridge(rows, MAX_ROWS);
  const repeats = shown.some((row) => typeof row !== "number" && row.count > 1);
  const placed = rows.some((row) => row.worker !== undefined);
  const flagged = rows.some((row) => row.marked) ? mark : undefined;
  const header = [
    ...columns,
    ...(repeats ? ["rows"] : []),
    ...(placed ? ["held by"] : []),
    ...(flagged ? [""] : []),
  ];
  return markup`<div class="scroll"><table>
    <thead><tr>${header.map((name) => markup`<th>${name}</th>`)}</tr></thead>
    <tbody>${shown.map((row) => rowMarkup(row, header.length, repeats, flagged))}</tbody>
  </table></div>`;
}

export function gridMarkup(grid: Grid, mark?: RowMark): Markup {
  return markup`<figure>
    <figcaption><b>${grid.title}</b> <span class="muted">${grid.remark}</span></figcaption>
    ${tableMarkup(grid, mark)}
  </figure>`;
}
