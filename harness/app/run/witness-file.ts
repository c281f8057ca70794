/** Witness files: literal rows and the case's own text, so that one stands without its fixture. */
import { join } from "node:path";
import { MAX_FILE_BYTES } from "../../../spec/model/limits.js";
import type { CaseResult, Witness, WitnessData } from "../../../spec/model/verdict.js";
import type { Finding, RunnableCase } from "../../cases/case.js";
import { digest } from "../../cases/key.js";
import type { Source } from "../../io/source.js";
import type { AdapterOptions } from "./command.js";
import { writeAtomically } from "../../io/files.js";
import { jsonText } from "../../io/json-text.js";
import { shellCommand } from "../../io/shell.js";

export interface WitnessOptimizer extends AdapterOptions {
  /** Rules that were passed to the library as code, which no file can hold. */
  readonly customRules?: readonly string[];
}

export interface WitnessFile extends WitnessData {
  readonly formatVersion: 1;
  readonly case: RunnableCase;
  readonly optimizer?: WitnessOptimizer;
  readonly given?: Witness["given"];
  /** The error that refuted the rewrite, which it must therefore not raise on replay, with or without `--strict`. */
  readonly rightError?: string;
}

/** The parts of a case that give it its meaning: no golden, no expectation and no place in a file. */
export function bareCase(testCase: RunnableCase): RunnableCase {
  const textOf = ({ text }: Source): Source => ({ text });
  const { id, description, dialect, operators } = testCase;
  const head = { id, description, dialect, operators, schema: textOf(testCase.schema) };
  switch (testCase.kind) {
    case "pair": {
      const { left, right, defaultSchema } = testCase;
      return { kind: "pair", ...head, left: textOf(left), right: textOf(right), defaultSchema };
    }
    case "fixture":
      return { kind: "fixture", ...head, sql: testCase.sql, rules: testCase.rules, mutant: testCase.mutant };
    case "pinot-audit":
      return { kind: "pinot-audit", ...head, sql: testCase.sql, plan: testCase.plan };
  }
}

export function replayCommand(file: string, { adapterCmd }: AdapterOptions): string {
  const path = file.startsWith("-") ? `./${file}` : file;
  return shellCommand(["relcheck", "replay", path, ...(adapterCmd ? ["--adapter-cmd", adapterCmd] : [])]);
}

/** Safe on every system. The digest tells apart ids that read alike, and keeps an older witness from being replaced. */
function fileStem(id: string, content: string): string {
  const words = id.match(/[A-Za-z0-9_]+/g)?.join("-") ?? "case";
  return `${words.slice(0, 80)}-${digest(content).slice(0, 10)}`;
}

function witnessText(testCase: RunnableCase, witness: Witness, optimizer: WitnessOptimizer): string {
  const { given, rightError, tables, trial, inserts, columns, left, right } = witness;
  const file: WitnessFile = {
    formatVersion: 1,
    case: bareCase(testCase),
    optimizer: testCase.kind === "fixture" ? optimizer : undefined,
    given,
    rightError,
    tables,
    trial,
  };
  const text = jsonText({ ...file, inserts, columns, left, right }, 2);
  // The rest is for readers, and must not make the file too large to replay.
  return Buffer.byteLength(text) <= MAX_FILE_BYTES ? text : jsonText(file, 2);
}

/** A finding as it is reported. */
export function resultOf(finding: Finding): CaseResult {
  const result = { ...finding };
  delete result.script;
  delete result.case;
  return result;
}

/** Writes the finding's witness and its sqlite3 script under `folder`, and says where in the result. */
export function saveWitness(finding: Finding, folder: string, optimizer: WitnessOptimizer): CaseResult {
  const { witness, script } = finding;
  if (witness === undefined || finding.case === undefined) return resultOf(finding);
  const text = witnessText(finding.case, witness, optimizer);
  const stem = join(folder, fileStem(finding.id, text));
  const file = `${stem}.json`;
  writeAtomically(file, text);
  if (script !== undefined) writeAtomically(`${stem}.sql`, script);
  const scriptFile = script === undefined ? undefined : `${stem}.sql`;
  const command = optimizer.customRules ? undefined : replayCommand(file, optimizer);
  return { ...resultOf(finding), witness: { ...witness, file, scriptFile, command } };
}
