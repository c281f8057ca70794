/** A long list of rows as a few rows with their counts. */

/** Consecutive rows in which each column stays the same, moves by a fixed step, or never repeats a text. */
export interface RowRun {
  readonly from: number;
  readonly count: number;
}

/** A list of at most this many rows is read row by row. */
export const FEW_ROWS = 20;
/** Any two rows form a run, and so do three often enough. */
const SHORTEST_RUN = 4;
const STEP_TOLERANCE = 1e-9;

/** Tells of each later cell of a column in turn whether it goes on as the first two began. */
function follower(first: unknown, second: unknown): (cell: unknown, distance: number) => boolean {
  if (first === second) return (cell) => cell === first;
  if (typeof first === "number" && typeof second === "number")
    return (cell, distance) =>
      typeof cell === "number" && Math.abs((cell - first) / distance - (second - first)) < STEP_TOLERANCE;
  const seen = new Set([first]);
  return (cell) => typeof first === "string" && typeof cell === "string" && seen.size < seen.add(cell).size;
}

/** Covers every row, in order. A row that starts no run is a run of one. */
export function runsOf(
  rowCount: number,
  width: number,
  cellAt: (row: number, column: number) => unknown,
): RowRun[] {
  const runs: RowRun[] = [];
  for (let from = 0, count; from < rowCount; from += count) {
    count = 1;
    if (from + SHORTEST_RUN <= rowCount) {
      const followers = Array.from({ length: width }, (_, at) =>
        follower(cellAt(from, at), cellAt(from + 1, at)),
      );
      const goesOn = (distance: number): boolean =>
        followers.every((follows, at) => follows(cellAt(from + distance, at), distance));
      while (from + count < rowCount && goesOn(count)) count++;
      if (count < SHORTEST_RUN) count = 1;
    }
    runs.push({ from, count });
  }
  return runs;
}
