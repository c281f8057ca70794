/** The states of DISTINCTCOUNT and PERCENTILE, which keep the values themselves. */
import { entriesOf, token, type SketchFamily } from "./family.js";

function keeping(select: (tokens: string[]) => string[]): SketchFamily {
  return {
    build: (_, values) => select(values.map(token)).sort().join(),
    merge: (_, bodies) =>
      select(entriesOf(...bodies))
        .sort()
        .join(),
    estimate: (_, body) => entriesOf(body).length,
  };
}

export const exactSet: SketchFamily = keeping((tokens) => [...new Set(tokens)]);
export const exactList: SketchFamily = keeping((tokens) => tokens);

/** The sorted element at floor(n * percent / 100), or the last. Null unless the list holds numbers. */
export function listPercentile(body: string, percent: number): number | null {
  const sorted = entriesOf(body)
    .map((entry) => Number(entry.replaceAll('"', "")))
    .sort((a, b) => a - b);
  const index = Math.max(0, Math.min(Math.floor((sorted.length * percent) / 100), sorted.length - 1));
  return Number.isFinite(sorted[index]) ? sorted[index] : null;
}
