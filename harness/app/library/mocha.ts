/** Fixtures as tests of mocha, or of any runner with its `describe` and `it`. */
import { basename } from "node:path";
import { renderCase } from "../../../reports/index.js";
import { InputError } from "../../../spec/model/errors.js";
import { caseStatus } from "../../../spec/model/verdict.js";
import { readFixtures, type Fixture } from "../../cases/fixtures.js";
import { fixtureFiles } from "../commands/verify.js";
import { readSchema } from "../../cases/schemas.js";
import { readFile } from "../../io/files.js";
import { openOptimizer, type Optimizer } from "../../optimizers/index.js";
import { resultsOf } from "../run/report.js";
import { runCase } from "../run/run-case.js";
import { withDialect } from "../run/run-cases.js";
import { witnessOptimizer, type VerifyOptions } from "./checks.js";
import { runOf } from "./options.js";

type Test = (title: string, body: () => Promise<void>) => unknown;

export interface TestFramework {
  readonly describe: (title: string, body: () => void) => unknown;
  readonly it: Test & { readonly skip: Test };
}

/** A case has its own time limit, and mocha's two seconds would fail it at random. */
function liftTimeout(test: unknown): void {
  const { timeout } = (test ?? {}) as { timeout?: unknown };
  if (typeof timeout === "function") timeout.call(test, 0);
}

/** Registers a suite for each file and a test for each case. An empty list means the built-in fixtures. */
export function describeFixtures(
  files: readonly string[],
  options: VerifyOptions = {},
  { describe, it }: Partial<TestFramework> = globalThis as Partial<TestFramework>,
): void {
  if (describe === undefined || it === undefined) {
    throw new InputError("there is no global describe or it", {}, "Pass your runner's as the third argument");
  }
  const run = runOf(options);
  const { schemaFile, adapter, adapterCmd, rules, dialect, out } = options;
  const schema = schemaFile === undefined ? undefined : readSchema(schemaFile);
  const sources = fixtureFiles(files, readFile);
  const fixtures = run.select(sources.flatMap((source) => readFixtures(source, schema)));
  const settings = { ...run.options, builtIn: files.length === 0 };

  // An idle adapter keeps nothing alive, and ends with the process.
  let optimizer: Promise<Optimizer> | undefined;
  const check = async (fixture: Fixture): Promise<void> => {
    optimizer ??= openOptimizer({ adapter, adapterCmd, overrides: rules });
    const testCase = withDialect(fixture, dialect);
    const finding = await runCase({ testCase, settings }, await optimizer);
    const saved = testCase.kind === "settled" ? finding : { ...finding, case: testCase };
    const [result] = resultsOf([saved], out, witnessOptimizer(options));
    if (caseStatus(result) !== 0) throw new Error(renderCase(result, { colour: false }));
  };

  for (const { file } of sources) {
    describe(basename(file), () => {
      for (const fixture of fixtures.filter((each) => each.file === file)) {
        const title = [fixture.id, fixture.description].filter(Boolean).join(" ");
        liftTimeout((fixture.kind === "settled" ? it.skip : it)(title, () => check(fixture)));
      }
    });
  }
}
