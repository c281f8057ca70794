/** `relcheck equiv`: searches for a database on which a rewrite is wrong. */
import { basename } from "node:path";
import { InputError } from "../../../spec/model/errors.js";
import type { PairCase } from "../../cases/case.js";
import type { Source } from "../../io/source.js";
import { failureOutcome } from "../../verifier/index.js";
import type { FileSource } from "../../io/files.js";
import { findingOf, judgeCase, loadEngines } from "../run/run-case.js";
import type { Findings, Run } from "../run/command.js";

const OPTIMIZER = "none (the rewrites were given)";

export async function equivPairsCommand(
  file: Source,
  schema: Source | undefined,
  run: Run,
): Promise<Findings> {
  const [{ readPairs }, { runCases }] = await Promise.all([
    import("../../cases/pairs.js"),
    import("../run/run-cases.js"),
  ]);
  return { optimizer: OPTIMIZER, results: await runCases(readPairs(file, schema), run) };
}

export function equivCommand(
  left: FileSource,
  right: FileSource,
  schema: Source,
  run: Run,
): Promise<Findings> {
  const id = `${basename(left.file)} vs ${basename(right.file)}`;
  return equivCase({ kind: "pair", id, file: right.file, line: 1, schema, left, right }, run);
}

/** With one pair, text that is wrong is a fault of the run's input, and so is thrown. */
export async function equivCase(pair: PairCase, run: Run): Promise<Findings> {
  const [testCase] = run.select([
    {
      ...pair,
      dialect: run.options.dialect ?? pair.dialect,
      operators: run.options.operators ?? pair.operators,
    },
  ]);
  await loadEngines();
  const start = performance.now();
  const judged = await judgeCase(testCase, run.options).catch((error: unknown) => {
    if (error instanceof InputError) throw error;
    return failureOutcome(error);
  });
  const finding = findingOf(testCase, judged, performance.now() - start);
  return { optimizer: OPTIMIZER, results: [{ ...finding, case: testCase }] };
}
