/** Grows a small database until a LIMIT, OFFSET, frame or HAVING threshold binds. */
import { pairsOf } from "./candidates.js";
import { WORKER_DRAWS, type Draws } from "./draws.js";
import { cellOf, setCell, type Field, type TableData, type Workspace } from "./workspace.js";

/** A larger threshold is reached only by way of a miniature of the pair. */
export const LARGEST_SIZE = 1100;
const USUAL_SIZES = [5, 6, 8, 11];

type Pattern = "same" | "ascending" | "descending" | "cycling" | "blocks" | "drawn";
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
  "blocks",
  "drawn",
];
const UNEVEN_PATTERNS: readonly Pattern[] = ["same", "ascending", "ascending", "cycling", "cycling"];
const MOST_UNEVEN_GROUPS = 120;

export function sizesWorthTrying(thresholds: ReadonlySet<number>, scansTableTwice: boolean): number[] {
  // A table that is joined to itself meets a large threshold with the root of its rows.
  const roots = scansTableTwice ? [...thresholds].filter((each) => each > LARGEST_SIZE).map(Math.sqrt) : [];
  const sizes = [...thresholds, ...roots].map(Math.ceil).filter((size) => size >= 2 && size <= LARGEST_SIZE);
  // Thresholds on different levels add up, as nested offsets do, or multiply, as groups and their sizes do.
  const combined = pairsOf(sizes).flatMap(([a, b]) => (a < b ? [a + b, a * b] : []));
  return [...sizes, ...sizes, ...combined.filter((size) => size <= LARGEST_SIZE / 4)];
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
  // More groups than a limit keeps, some of two rows and some of one, show whether it keeps the right ones.
  const uneven = sizes.length > 0 && threshold <= MOST_UNEVEN_GROUPS && random.percent(30);
  const groups = (threshold + 1 + random.below(threshold)) * random.pick([1, workers]);
  const size = uneven
    ? groups + 1 + random.below(threshold)
    : Math.min(threshold * spread, 2 * LARGEST_SIZE) + random.pick([-1, 0, 0, 1, 1, 1, 2, 3]);
  const choices = uneven ? UNEVEN_PATTERNS : PATTERNS;
  const patterns = new Map(draws.classes.map((valueClass) => [valueClass, random.pick(choices)]));
  const chosen = random.pick(workspace.tables);
  const others = random.pick([0, 0, 50, 100]);
  const grown = workspace.tables.filter((data) => data === chosen || random.percent(others));
  for (const key of grown.flatMap((data) => data.keys)) {
    const varies = key.some((field) => patterns.get(draws.classOf(field))?.endsWith("scending"));
    if (!varies) patterns.set(draws.classOf(random.pick(key)), "ascending");
  }
  const period = uneven ? groups : random.pick(sizes.length > 0 && random.percent(50) ? sizes : [2, 2, 3]);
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
      const distance = distanceOf(pattern, copy, period);
      setCell(
        field,
        row,
        pattern === "drawn" ? draws.anyValue(field) : field.space.after(starts[i], distance),
      );
    });
  }
}

function distanceOf(pattern: Pattern, copy: number, period: number): number {
  if (pattern === "cycling") return copy % period;
  if (pattern === "blocks") return Math.floor(copy / period);
  return pattern === "descending" ? -copy : copy;
}
