/** What is measured on the files of labelled pairs. */
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { CaseResult } from "../../spec/model/verdict.js";
import { described, unless, type Check } from "./measure.js";
import { relcheck, type Folders } from "./run.js";

interface Answered {
  readonly expect: string;
  readonly result: CaseResult;
}

function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** relcheck sees each pair's question and nothing of its answer. */
function answer(file: string, folders: Folders, flags: readonly string[] = []): Answered[] {
  const lines = readFileSync(join(folders.corpus, file), "utf8").split("\n");
  const cases = lines
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line) as Record<string, string>);
  const hidden = join(folders.scratch, basename(file));
  const questions = cases.map(({ id, schema, dialect, left, right }) => ({
    id,
    schema,
    dialect,
    left,
    right,
  }));
  writeFileSync(hidden, questions.map((question) => `${JSON.stringify(question)}\n`).join(""));
  const { results } = relcheck(["equiv", "--pairs", hidden, ...flags], folders);
  if (results.length !== cases.length)
    throw new Error(`${file} has ${cases.length} pairs, and got ${results.length} results`);
  return cases.map(({ expect }, index) => ({ expect, result: results[index] }));
}

const isMissed = ({ expect, result }: Answered): boolean => result.verdict !== expect;
const missText = ({ expect, result }: Answered): string => `expected ${expect}, but ${described(result)}`;

/** Every pair must get its label. */
export function pairs(file: string, maxMedian = Infinity): Check {
  return (folders) => {
    const answers = answer(file, folders);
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
    const answers = answer(file, folders);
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
    const [strict, lenient] = [answer(file, folders, ["--strict"]), answer(file, folders)];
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
