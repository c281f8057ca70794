/** The recorded counts and findings that a run is held to. */
import type { Measure } from "./measure.js";

export interface Floor {
  readonly count: number;
  readonly findings?: readonly string[];
}

export interface Floors {
  readonly formatVersion: 1;
  readonly floors: Readonly<Record<string, Floor>>;
}

/** Everything that is wrong with a measure. Nothing, if it holds. */
export function shortfalls(measure: Measure, floor: Floor | undefined): string[] {
  if (!floor) return [...measure.problems, "it has no recorded floor"];
  const [found, known] = [measure.findings ?? [], floor.findings ?? []];
  return [
    ...measure.problems,
    ...(measure.count < floor.count ? [`the count fell from ${floor.count} to ${measure.count}`] : []),
    ...found
      .filter((finding) => !known.includes(finding))
      .map((finding) => `new, and not yet examined: ${finding}`),
    ...known.filter((finding) => !found.includes(finding)).map((finding) => `no longer found: ${finding}`),
  ];
}

/** Takes a measure's findings as examined. A floor only rises: to lower one, edit the file. */
export function raised({ count, findings }: Measure, floor: Floor | undefined): Floor {
  return { count: Math.max(count, floor?.count ?? 0), findings };
}
