/** Colours, and tables drawn with box characters. */
import type { Grid } from "./parts/grids.js";
import { abridge, countText, valueText, workerText, type ShownRow } from "./parts/shown-rows.js";
import { counted, shorten, widthOf } from "./parts/text.js";

export interface TerminalStyle {
  readonly colour: boolean;
  /** Tables stand side by side while they fit in this many cells. 100 by default. */
  readonly width?: number;
}

const CODES = { bold: 1, dim: 2, inverse: 7, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Colour = keyof typeof CODES;

const MAX_ROWS = 20;
const MAX_CELL_CHARACTERS = 200;
const GAP = "   ";

export function paint(style: TerminalStyle, text: string, ...colours: Colour[]): string {
  if (!style.colour || text === "") return text;
  return `\u001b[${colours.map((colour) => CODES[colour]).join(";")}m${text}\u001b[0m`;
}

function pad(text: string, width: number, right = false): string {
  const spaces = " ".repeat(Math.max(0, width - widthOf(text)));
  return right ? spaces + text : text + spaces;
}

/** `mark` follows each marked row, so that the difference shows without colour too. */
export function gridLines(
  grid: Grid,
  style: TerminalStyle,
  mark?: { text: string; colour: Colour },
): string[] {
  const rows = abridge(grid.rows, MAX_ROWS);
  const shown = rows.filter((row) => typeof row !== "number");
  const placed = shown.some((row) => row.workers.size > 0);
  const repeats = shown.some((row) => row.count > 1);
  const cellsOf = (row: ShownRow): string[] => [
    ...row.values.map((_, at) => shorten(valueText(row, at), MAX_CELL_CHARACTERS)),
    ...(repeats ? [countText(row.count)] : []),
    ...(placed ? [[...row.workers.keys()].map((worker) => workerText(row, worker)).join(", ")] : []),
  ];
  const header = [...grid.columns, ...(repeats ? ["rows"] : []), ...(placed ? ["held by"] : [])];
  const widths = header.map((name, column) =>
    Math.max(widthOf(name), ...shown.map((row) => widthOf(cellsOf(row)[column] ?? ""))),
  );
  const numeric = (column: number): boolean => shown.some((row) => typeof row.values[column] === "number");
  const line = (cells: readonly string[]): string =>
    `│${widths.map((width, column) => ` ${pad(cells[column] ?? "", width, numeric(column))} `).join("│")}│`;
  const rule = ([start, middle, end]: string): string =>
    start + widths.map((width) => "─".repeat(width + 2)).join(middle) + end;
  const body = rows.map((row) => {
    if (typeof row === "number") return paint(style, `⋮ ${counted(row, "row")}`, "dim");
    return row.marked && mark
      ? paint(style, `${line(cellsOf(row))} ${mark.text}`, mark.colour)
      : line(cellsOf(row));
  });
  const title = `${paint(style, grid.title, "bold")} ${paint(style, `(${grid.remark})`, "dim")}`;
  return [title, rule("┌┬┐"), line(header), ...(body.length > 0 ? [rule("├┼┤"), ...body] : []), rule("└┴┘")];
}

/** Blocks of lines, beside each other while they fit. */
export function sideBySide(blocks: readonly string[][], width: number): string[] {
  const widest = (lines: readonly string[]): number => Math.max(0, ...lines.map(widthOf));
  const shelves: string[][] = [];
  for (const block of blocks) {
    const shelf = shelves.at(-1) ?? [];
    const used = widest(shelf);
    if (used === 0 || used + GAP.length + widest(block) > width) {
      shelves.push(block);
      continue;
    }
    shelves[shelves.length - 1] = Array.from({ length: Math.max(shelf.length, block.length) }, (_, index) =>
      (pad(shelf[index] ?? "", used) + GAP + (block[index] ?? "")).trimEnd(),
    );
  }
  return shelves.flat();
}
