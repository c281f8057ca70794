/** The difference between two texts, by line and within a changed line. */
import { diffArrays } from "diff/lib/diff/array.js";
import { harmless } from "./text.js";

export interface DiffLine {
  /** `gap` stands for unchanged lines that are left out. */
  readonly kind: "same" | "removed" | "added" | "gap";
  readonly text: string;
  /** The part of `text` that differs from the line that it replaces or is replaced by. */
  readonly changed?: readonly [start: number, end: number];
}

const CONTEXT_LINES = 3;
/** The search for a shortest diff is quadratic, and nobody reads a longer one. */
const MAX_EDITS = 2000;

/** For each item of the two lists, whether the other list lacks it, by a longest common subsequence. */
export function unmatched(left: readonly string[], right: readonly string[]): [boolean[], boolean[]] {
  const changes = diffArrays([...left], [...right], { maxEditLength: MAX_EDITS });
  if (changes === undefined) return [left.map(() => true), right.map(() => true)];
  const flags = (side: "added" | "removed", other: "added" | "removed"): boolean[] =>
    changes.filter((change) => !change[other]).flatMap((change) => change.value.map(() => change[side]));
  return [flags("removed", "added"), flags("added", "removed")];
}

/** Differences that would be invisible are spelled out: spaces at a line's end, and a missing last line feed. */
function visibleLines(text: string, other: string): string[] {
  if (text === "") return [];
  const lines = harmless(text.replace(/\n$/, ""))
    .split("\n")
    .map((line) => line.trimEnd().padEnd(line.length, "·"));
  return !text.endsWith("\n") && other.endsWith("\n") ? [...lines, "(no line feed at the end)"] : lines;
}

function changedPart(text: string, other: string): [number, number] {
  const [mine, theirs] = [[...text], [...other]];
  const shorter = Math.min(mine.length, theirs.length);
  let start = 0;
  while (start < shorter && mine[start] === theirs[start]) start++;
  let tail = 0;
  while (tail < shorter - start && mine.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const offset = (characters: number): number => mine.slice(0, characters).join("").length;
  return [offset(start), offset(mine.length - tail)];
}

function changedLines(kind: "removed" | "added", lines: string[], others: string[]): DiffLine[] {
  const paired = lines.length === others.length;
  return lines.map((text, index) => ({
    kind,
    text,
    ...(paired && { changed: changedPart(text, others[index]) }),
  }));
}

function withGaps(lines: readonly DiffLine[]): DiffLine[] {
  const isNear = (index: number): boolean =>
    lines
      .slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
      .some((line) => line.kind !== "same");
  return lines.flatMap((line, index): DiffLine[] => {
    if (isNear(index)) return [line];
    return index === 0 || isNear(index - 1) ? [{ kind: "gap", text: "…" }] : [];
  });
}

export function lineDiff(expected: string, actual: string): DiffLine[] {
  const before = visibleLines(expected, actual);
  const after = visibleLines(actual, expected);
  const [gone, arrived] = unmatched(before, after);
  const lines: DiffLine[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; i++, j++) {
    const removed: string[] = [];
    const added: string[] = [];
    while (gone[i]) removed.push(before[i++]);
    while (arrived[j]) added.push(after[j++]);
    lines.push(...changedLines("removed", removed, added), ...changedLines("added", added, removed));
    if (i < before.length) lines.push({ kind: "same", text: before[i] });
  }
  return withGaps(lines);
}
