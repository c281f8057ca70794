import type { JsonValue } from "../../spec/model/values.js";
import { abridge, type Grid, type GridRow } from "../parts/grids.js";
import { cellText, counted } from "../parts/text.js";
import { markup, type Markup } from "./markup.js";

const MAX_ROWS = 200;
const WORKER_COLOURS = 4;

/** How a table shows its marked rows. */
export interface RowMark {
  readonly tone: "removed" | "added";
  readonly text: string;
}

function cell(value: JsonValue): Markup {
  return markup`<td class="${value === null ? "null" : typeof value}">${cellText(value)}</td>`;
}

function rowMarkup(row: GridRow | number, span: number, mark?: RowMark): Markup {
  if (typeof row === "number")
    return markup`<tr><td class="null" colspan="${span}">⋮ ${counted(row, "row")}</td></tr>`;
  const { marked, values, worker } = row;
  const place =
    worker !== undefined &&
    markup`<td><span class="worker w${worker % WORKER_COLOURS}">worker ${worker}</span></td>`;
  const flag = mark && markup`<td class="flag">${marked && mark.text}</td>`;
  return markup`<tr${marked && mark && markup` class="${mark.tone}"`}>${values.map(cell)}${place}${flag}</tr>`;
}

export function tableMarkup({ columns, rows }: Grid, mark?: RowMark): Markup {
  const placed = rows.some((row) => row.worker !== undefined);
  const flagged = rows.some((row) => row.marked) ? mark : undefined;
  const header = [...columns, ...(placed ? ["held by"] : []), ...(flagged ? [""] : [])];
  return markup`<div class="scroll"><table>
    <thead><tr>${header.map((name) => markup`<th>${name}</th>`)}</tr></thead>
    <tbody>${abridge(rows, MAX_ROWS).map((row) => rowMarkup(row, header.length, flagged))}</tbody>
  </table></div>`;
}

export function gridMarkup(grid: Grid, mark?: RowMark): Markup {
  return markup`<figure>
    <figcaption><b>${grid.title}</b> <span class="muted">${grid.remark}</span></figcaption>
    ${tableMarkup(grid, mark)}
  </figure>`;
}
