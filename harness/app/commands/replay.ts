/** `relcheck replay`: runs a saved counterexample again. */
import { InputError, type Position } from "../../../spec/model/errors.js";
import type { FixtureCase } from "../../cases/case.js";
import { failureOutcome } from "../../verifier/index.js";
import type { FileSource } from "../../io/files.js";
import { validated } from "../../io/formats.js";
import { parseJson } from "../../io/json.js";
import type { Optimizer } from "../../optimizers/index.js";
import { findingOf, judgeCase, loadEngines } from "../run/run-case.js";
import { bareCase, replayCommand, type WitnessFile, type WitnessOptimizer } from "../run/witness-file.js";
import type { AdapterOptions, Findings, Run } from "../run/command.js";

/** A witness file is data, so a command in it is shown and never run. */
function chosenOptimizer(given: AdapterOptions, saved: WitnessOptimizer, position: Position): AdapterOptions {
  if ((given.adapter ?? given.adapterCmd) !== undefined) return given;
  if (saved.adapterCmd !== undefined) {
    const message = `the witness came from the adapter ${JSON.stringify(saved.adapterCmd)}, and replay runs no command that a file names`;
    throw new InputError(message, position, "If you trust it, pass it with --adapter-cmd");
  }
  if (saved.customRules !== undefined) {
    const message = `the witness came from ${saved.customRules.join(", ")}, which was passed to the library as code`;
    throw new InputError(message, position, "Run the test that found it again");
  }
  return { adapter: saved.adapter };
}

async function todaysOptimizer(
  { mutant }: FixtureCase,
  choice: AdapterOptions,
  file: string,
): Promise<Optimizer> {
  const { openOptimizer } = await import("../../optimizers/index.js");
  if (mutant === undefined) return openOptimizer(choice);
  const overrides = (await import("../../mutants/index.js")).mutantRules(mutant);
  if (overrides === undefined) throw new InputError(`there is no mutant named ${mutant}`, { file });
  return openOptimizer({ ...choice, overrides });
}

/** Without what it was given then, the optimizer would pass the witness for want of the rule at fault. */
function checkGiven(
  { name, rules, variables = [] }: Optimizer,
  saved: WitnessFile,
  sameAdapter: boolean,
  file: string,
): void {
  const unset =
    saved.given?.variables.filter((variable) => sameAdapter && !variables.includes(variable)) ?? [];
  if (unset.length > 0) {
    throw new InputError(
      `the witness was found with ${unset.join(" and ")} set`,
      { file },
      "Set the same again, and replay",
    );
  }
  const chosen = saved.case.kind === "fixture" && rules.length > 0 ? saved.case.rules : undefined;
  const missing = (saved.given?.rules ?? chosen ?? []).filter((rule) => !rules.includes(rule));
  if (missing.length > 0) {
    const message = `the witness was found with ${missing.join(", ")}, which ${name} does not have`;
    throw new InputError(message, { file }, "Load it as it was loaded then, and replay");
  }
}

export async function replayWitness(source: FileSource, given: AdapterOptions, run: Run): Promise<Findings> {
  const { file } = source;
  const document = parseJson(source);
  const saved = validated<WitnessFile>(document, "witness");
  const dialect = run.options.dialect ?? saved.case.dialect;
  const [testCase] = run.select([{ ...bareCase(saved.case), dialect }]);
  const planned = testCase.kind === "fixture";
  const choice = planned
    ? chosenOptimizer(given, saved.optimizer ?? {}, document.positionOf(["optimizer"]))
    : {};
  const optimizer = planned ? await todaysOptimizer(testCase, choice, file) : undefined;
  try {
    if (optimizer) checkGiven(optimizer, saved, choice.adapter === saved.optimizer?.adapter, file);
    await loadEngines();
    const start = performance.now();
    const settings = {
      ...run.options,
      strict: run.options.strict || saved.rightError !== undefined,
      replay: { tables: saved.tables, trial: saved.trial },
    };
    const judged = await judgeCase(testCase, settings, optimizer).catch((error: unknown) => {
      if (error instanceof InputError) throw new InputError(error.describe(), { file });
      return failureOutcome(error);
    });
    const witness = judged.witness && { ...judged.witness, file, command: replayCommand(file, choice) };
    const finding = findingOf(testCase, { ...judged, witness }, performance.now() - start);
    return { optimizer: optimizer?.name ?? "none (the rewrite is in the witness)", results: [finding] };
  } finally {
    await optimizer?.close();
  }
}
