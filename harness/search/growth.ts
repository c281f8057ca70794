/** Grows a small database until a LIMIT, OFFSET, frame or HAVING threshold binds. */
import { WORKER_DRAWS, type Draws } from "./draws.js";
import { cellOf, setCell, type Field, type TableData, type Workspace } from "./workspace.js";

/** A limit beyond this is reported as never binding. */
export const LARGEST_SIZE = 1100;
const USUAL_SIZES = [5, 6, 8, 11];

type Pattern = "same" | "ascending" | "descending" | "cycling" | "drawn";
const PATTERNS: readonly Pattern[] = [
  "same",
  "same",
  "same",
  "same",
  "ascending",
  "ascending",
  "ascending",
  "descending",
  "cycling",
  "drawn",
];

export function sizesWorthTrying(thresholds: Iterable<number>): number[] {
  const sizes = [...thresholds].filter((size) => size >= 2 && size <= LARGEST_SIZE);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.length > 1 && total <= LARGEST_SIZE ? [...sizes, total] : sizes;
}

/**
 * Repeats one row in some of the tables. Each class of columns follows one pattern in all of them,
 * so copies that vary together still join.
 */
export function grow(workspace: Workspace, draws: Draws, sizes: readonly number[], workers: number): void {
  const { random } = draws;
  const threshold = sizes.length > 0 && random.percent(85) ? random.pick(sizes) : random.pick(USUAL_SIZES);
  // A per-worker limit binds only once every worker's share has passed it.
  const spread = random.percent(30) ? workers + random.below(2) : 1;
  const size = Math.min(threshold * spread, 2 * LARGEST_SIZE) + random.pick([-1, 0, 0, 1, 1, 1, 2, 3]);
  const patterns = new Map(draws.classes.map((valueClass) => [valueClass, random.pick(PATTERNS)]));
  const chosen = random.pick(workspace.tables);
  const others = random.pick([0, 0, 50, 100]);
  const grown = workspace.tables.filter((data) => data === chosen || random.percent(others));
  for (const key of grown.flatMap((data) => data.keys)) {
    const varies = key.some((field) => patterns.get(draws.classOf(field))?.endsWith("scending"));
    if (!varies) patterns.set(draws.classOf(random.pick(key)), "ascending");
  }
  const period = random.pick([2, 2, 3, threshold]);
  for (const data of grown)
    repeatRow(data, size, draws, (field) => patterns.get(draws.classOf(field)) ?? "same", period);
}

function repeatRow(
  data: TableData,
  size: number,
  draws: Draws,
  patternOf: (field: Field) => Pattern,
  period: number,
): void {
  const { random } = draws;
  const { rows } = data;
  const template = rows.count === 0 ? draws.addRow(data) : random.below(rows.count);
  const starts = data.fields.map((field) => cellOf(field, template));
  const patterns = data.fields.map(patternOf);
  const scattered = random.percent(70);
  // The rows that were there either count toward the size or come on top of it.
  const copies = random.percent(50) ? size - rows.count : size - 1;
  for (let copy = 1; copy <= copies; copy++) {
    const row = data.copyRow(template);
    if (scattered) rows.cells[(row + 1) * rows.width - 1] = random.below(WORKER_DRAWS);
    data.fields.forEach((field, i) => {
      const pattern = patterns[i];
      if (pattern === "same") return;
      const distance = pattern === "ascending" ? copy : pattern === "descending" ? -copy : copy % period;
      setCell(
        field,
        row,
        pattern === "drawn" ? draws.anyValue(field) : field.space.after(starts[i], distance),
      );
    });
  }
}
