/** What is measured on the files of labelled pairs. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CaseResult } from "../../spec/model/verdict.js";
import { described, unless, type Check } from "./measure.js";
import { relcheck, type Folders } from "./run.js";

export interface LabelledPair {
  readonly id: string;
  readonly schema: string;
  readonly dialect?: string;
  readonly left: string;
  readonly right: string;
  readonly expect: string;
  /** SQL that loads rows on which the sides differ. */
  readonly witness?: string;
}

interface Answered {
  readonly expect: string;
  readonly result: CaseResult;
}

function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export function readPairs(file: string, { corpus }: Folders): LabelledPair[] {
  const lines = readFileSync(join(corpus, file), "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line) as LabelledPair);
}

/** relcheck sees each pair's question and nothing of its answer. */
export function answer(
  cases: readonly LabelledPair[],
  folders: Folders,
  flags: readonly string[] = [],
): Answered[] {
  const hidden = join(folders.scratch, "questions.jsonl");
  const questions = cases.map(({ id, schema, dialect, left, right }) => ({
    id,
    schema,
    dialect,
    left,
    right,
  }));
  writeFileSync(hidden, questions.map((question) => `${JSON.stringify(question)}\n`).join(""));
  const { results } = relcheck(["equiv", "--pairs", hidden, ...flags], folders);
  if (results.length !== cases.length) throw new Error(`${cases.length} pairs got ${results.length} results`);
  return cases.map(({ expect }, index) => ({ expect, result: results[index] }));
}

const isMissed = ({ expect, result }: Answered): boolean => result.verdict !== expect;
const missText = ({ expect, result }: Answered): string => `expected ${expect}, but ${described(result)}`;

/** Every pair must get its label. */
export function pairs(file: string, maxMedian = Infinity): Check {
  return (folders) => {
    const answers = answer(readPairs(file, folders), folders);
    const missed = answers.filter(isMissed).map(missText);
    const rows = median(answers.flatMap(({ result: { witness } }) => (witness ? [witness.rowCount] : [])));
    return [
      {
        name: file,
        count: answers.length - missed.length,
        summary: `of ${answers.length} as expected; median witness ${rows} rows`,
        problems: [...missed, ...unless(rows <= maxMedian, `the median witness has ${rows} rows`)],
      },
    ];
  };
}

/** A pair may go undecided. But a sound one is never refuted, and a wrong one never passes in silence. */
export function hardPairs(file: string): Check {
  return (folders) => {
    const answers = answer(readPairs(file, folders), folders);
    const missed = answers.filter(isMissed);
    const isBetrayal = ({ result: { verdict, assumptions, warnings } }: Answered): boolean =>
      verdict === "passed"
        ? !assumptions && !warnings
        : verdict !== "inconclusive" && verdict !== "unsupported";
    const others = missed.map(({ result }) => `${result.id} ${result.verdict}`).join(", ");
    return [
      {
        name: file,
        count: answers.length - missed.length,
        summary: `of ${answers.length} as expected${others && `; ${others}`}`,
        problems: missed.filter(isBetrayal).map(missText),
      },
    ];
  };
}

/** Each pair gets its label under `--strict`, and passes with a warning without it. */
export function strictPairs(file: string): Check {
  return (folders) => {
    const [strict, lenient] = [["--strict"], []].map((flags) =>
      answer(readPairs(file, folders), folders, flags),
    );
    const silent = lenient.filter(({ result }) => result.verdict !== "passed" || !result.warnings);
    const problems = [
      ...strict.filter(isMissed).map(missText),
      ...silent.map(({ result }) => `expected a warning, but ${described(result)}`),
    ];
    return [
      {
        name: file,
        count: 2 * strict.length - problems.length,
        summary: `of ${2 * strict.length} as expected, with --strict and without`,
        problems,
      },
    ];
  };
}
