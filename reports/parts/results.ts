/** How every format presents the two sides' answers on a witness. */
import type { Witness } from "../../spec/model/verdict.js";
import { resultGrids, type Grid } from "./grids.js";
import { oneLine } from "./text.js";

export interface ResultsView {
  readonly title: string;
  readonly left: Grid;
  /** Absent where a second table would show nothing. `remark` then says what differs. */
  readonly right?: Grid;
  readonly remark?: string;
}

const unmarked = (grid: Grid): Grid => ({
  ...grid,
  rows: grid.rows.map((row) => ({ ...row, marked: false })),
});

export function resultsView(witness: Witness): ResultsView {
  const { callbacks, reproducedOn, rightError, typesOnly } = witness;
  const [left, right] = resultGrids(witness);
  // SQLite cannot repeat an error, so of such a witness it confirms only the original's rows.
  const confirmed = rightError === undefined ? "confirmed by SQLite" : "the original's confirmed by SQLite";
  const helped = callbacks ? ` (with JavaScript for ${callbacks.join(", ")})` : "";
  const title = `Results, ${confirmed}${helped}${reproducedOn === undefined ? "" : `, reproduced on ${oneLine(reproducedOn)}`}`;
  if (rightError !== undefined)
    return {
      title,
      left: unmarked(left),
      remark: `The rewritten side raises an error: ${oneLine(rightError)}`,
    };
  if (typesOnly === undefined) return { title, left, right };
  return {
    title,
    left: { ...unmarked(left), title: "Both sides" },
    remark: `Only the types differ: ${oneLine(typesOnly)}`,
  };
}
