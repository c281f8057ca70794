/** Many cases, over all cores. A result depends on its case and the settings, and on nothing else. */
import { DIALECTS, type DialectName } from "../../../spec/model/dialect.js";
import { InputError } from "../../../spec/model/errors.js";
import { loadSqlParser } from "../../../spec/readers/sql/index.js";
import type { Case, Finding } from "../../cases/case.js";
import { catalogOf } from "../../cases/catalogs.js";
import type { Source } from "../../io/source.js";
import { allowedSeconds } from "../../verifier/deadline.js";
import { failureOutcome } from "../../verifier/index.js";
import type { Run } from "./command.js";
import type { Optimizer } from "../../optimizers/index.js";
import { BackstopError, runTasks } from "./pool.js";
import { CASE_TASK, findingOf, runCase, type CaseInput, type CaseSettings } from "./run-case.js";

export function withDialect<T extends Case>(testCase: T, dialect?: DialectName): T {
  return dialect === undefined || testCase.kind === "settled" ? testCase : { ...testCase, dialect };
}

/** A schema file that is wrong is one fault of the run, not one for each of its cases. */
async function checkSchemaFiles(cases: readonly Case[]): Promise<void> {
  const checked = new Set<Source>();
  for (const testCase of cases) {
    if (testCase.kind === "settled" || testCase.schema.file === undefined) continue;
    if (checked.has(testCase.schema)) continue;
    checked.add(testCase.schema);
    await loadSqlParser();
    try {
      catalogOf(testCase.schema, DIALECTS[testCase.dialect ?? "standard"]);
    } catch (error) {
      if (error instanceof InputError) throw error;
    }
  }
}

const LONGEST_TIMER_SECONDS = 2_000_000;

/** Every step of a case has its own limit. This one is for a thread that hangs in spite of them. */
function backstopSeconds({ timeoutSeconds, databases }: CaseSettings): number {
  return Math.min(5 * allowedSeconds(timeoutSeconds, databases) + 30, LONGEST_TIMER_SECONDS);
}

function recover(error: unknown, { testCase }: CaseInput): Finding {
  const outcome =
    error instanceof BackstopError
      ? { verdict: "inconclusive" as const, reason: `time ran out: ${error.message}`, databases: 0 }
      : failureOutcome(error);
  return findingOf(testCase, outcome, 0);
}

/** Runs the cases that `run` selects. `optimizer` serves this thread; a worker thread opens its own. */
export async function runCases(
  all: readonly Case[],
  run: Run,
  extra: Partial<CaseSettings> = {},
  optimizer?: Optimizer,
): Promise<Finding[]> {
  const { seed, databases, timeoutSeconds, dialect, strict, prove, confirm, operators } = run.options;
  const cases = run
    .select(all)
    .map((testCase) => withDialect(operators ? { ...testCase, operators } : testCase, dialect));
  await checkSchemaFiles(cases);

  const settings = { seed, databases, timeoutSeconds, strict, prove, confirm, ...extra };
  const jobs = Math.min(run.options.jobs, cases.filter(({ kind }) => kind !== "settled").length);
  const here = { ...CASE_TASK, run: (input: CaseInput) => runCase(input, optimizer) };
  if (jobs > 1) await optimizer?.close();

  const findings: Finding[] = [];
  const inputs = cases.map((testCase) => ({ testCase, settings }));
  const options = { jobs, signal: run.signal, recover, backstopSeconds: backstopSeconds(settings) };
  for await (const finding of runTasks(jobs > 1 ? CASE_TASK : here, inputs, options)) {
    const testCase = cases[findings.length];
    findings.push(testCase.kind === "settled" ? finding : { ...finding, case: testCase });
    run.progress(findings.length, cases.length, finding.id);
  }
  return findings;
}
