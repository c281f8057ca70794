/** `relcheck verify`: plans each fixture, checks its results and compares its text. */
import type { Rule } from "../../../reference-impl/planner/index.js";
import { InputError } from "../../../spec/model/errors.js";
import type { Finding } from "../../cases/case.js";
import { builtInFixtureFiles, readFixtures, type Fixture } from "../../cases/fixtures.js";
import { withGoldens, type NewGolden } from "../../cases/golden-edit.js";
import { decode, encode, withPlainLines } from "../../io/encoding.js";
import {
  expandFolders,
  readBytes,
  STANDARD_INPUT,
  writeAtomically,
  type FileSource,
  type ReadFile,
} from "../../io/files.js";
import type { Source } from "../../io/source.js";
import { openOptimizer, type Optimizer } from "../../optimizers/index.js";
import { runCases } from "../run/run-cases.js";
import type { AdapterOptions, Findings, Run } from "../run/command.js";
import { startFailure } from "./start-failure.js";

export interface VerifyOptions extends AdapterOptions {
  /** Files or folders. None means the built-in fixtures. */
  readonly files: readonly string[];
  readonly schema?: Source;
  readonly update?: boolean;
  /** For the reference planner: each replaces the rule of its name, or else is added. */
  readonly rules?: readonly Rule[];
}

export function fixtureFiles(paths: readonly string[], read: ReadFile): FileSource[] {
  // A library's caller may pass one path, which would be read as a list of letters.
  if (typeof paths === "string") throw new InputError("the fixture files must be a list of paths");
  return (paths.length === 0 ? builtInFixtureFiles() : expandFolders(paths, [".json"])).map(read);
}

export async function verifyCommand(options: VerifyOptions, run: Run, read: ReadFile): Promise<Findings> {
  const { files, schema, update, adapter, adapterCmd, rules } = options;
  if (update && files.includes(STANDARD_INPUT)) {
    throw new InputError("--update cannot rewrite standard input", {}, "Name a file");
  }
  const builtIn = files.length === 0;
  if (update && builtIn && (adapter ?? adapterCmd ?? rules) !== undefined) {
    throw new InputError(
      "the built-in goldens are the reference planner's",
      {},
      "Name your own fixture files",
    );
  }
  const sources = fixtureFiles(files, read);
  const fixtures = sources.flatMap((source) => readFixtures(source, schema));

  let optimizer: Optimizer;
  try {
    const { timeoutSeconds } = run.options;
    optimizer = await openOptimizer({ adapter, adapterCmd, timeoutSeconds, overrides: rules });
  } catch (error) {
    return startFailure(error, options, () => run.select(fixtures));
  }
  try {
    if (update && optimizer.golden === undefined) {
      throw new InputError(
        `${optimizer.name} prints no text for golden files`,
        {},
        "Run it without --update",
      );
    }
    // Rules are code, which cannot cross to another thread.
    const threads = rules ? { ...run, options: { ...run.options, jobs: 1 } } : run;
    const results = await runCases(fixtures, threads, { adapter, adapterCmd, builtIn, update }, optimizer);
    if (update) writeGoldens(sources, results);
    return { optimizer: optimizer.name, results };
  } finally {
    await optimizer.close();
  }
}

/** Prepares every file before it writes any, so that a fault in one leaves them all as they were. */
function writeGoldens(sources: readonly FileSource[], results: readonly Finding[]): void {
  const rewritten = sources.flatMap(({ file, text: checkedText }) => {
    const goldens = results.flatMap((result): NewGolden[] => {
      if (result.file !== file || !result.golden?.updated) return [];
      const { group, index } = result.case as Fixture;
      return [{ group, index, text: result.golden.actual }];
    });
    if (goldens.length === 0) return [];
    const { text, encoding } = decode(readBytes(file));
    if (withPlainLines(text) !== checkedText) {
      throw new InputError(
        "the file changed during the run, so no golden was written",
        { file },
        "Run it again",
      );
    }
    return [{ file, bytes: encode(withGoldens(text, goldens), encoding) }];
  });
  for (const { file, bytes } of rewritten) writeAtomically(file, bytes);
}
