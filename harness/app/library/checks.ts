/** The checking commands, as functions that return their results. */
import type { Rule } from "../../../reference-impl/planner/driver/rule.js";
import { renderPretty } from "../../../reports/index.js";
import { InputError } from "../../../spec/model/errors.js";
import type { CaseResult, Report } from "../../../spec/model/verdict.js";
import type { Findings, Run } from "../run/command.js";
import { equivCase } from "../commands/equiv.js";
import { verifyCommand } from "../commands/verify.js";
import { inlineSchema, readSchema } from "../../cases/schemas.js";
import { readFile } from "../../io/files.js";
import { unlessAllSkipped } from "../run/nothing-checked.js";
import { resultsOf } from "../run/report.js";
import type { WitnessOptimizer } from "../run/witness-file.js";
import { requireWhole, runOf, type Options } from "./options.js";

export interface Rewrite {
  readonly id?: string;
  /** DDL text. */
  readonly schema: string;
  /** SQL or EXPLAIN text. */
  readonly left: string;
  readonly right: string;
}

export interface VerifyOptions extends Options {
  /** The path of a DDL file, for groups that name none. */
  readonly schemaFile?: string;
  readonly adapter?: string;
  readonly adapterCmd?: string;
  /** For the reference planner: each replaces the rule of its name, or else is added. */
  readonly rules?: readonly Rule[];
}

export interface FuzzOptions extends Omit<Options, "prove"> {
  /** DDL text to use instead of generated schemas. */
  readonly schema?: string;
  readonly queries?: number;
}

function reportOf(
  command: string,
  found: Findings,
  run: Run,
  out?: string,
  used: WitnessOptimizer = {},
): Report {
  const results = resultsOf(unlessAllSkipped(found.results), out, used);
  return { formatVersion: 1, command, seed: run.options.seed, optimizer: found.optimizer, results };
}

export function witnessOptimizer({ adapter, adapterCmd, rules }: VerifyOptions): WitnessOptimizer {
  return { adapter, adapterCmd, customRules: rules?.map((rule) => rule.name) };
}

/** Searches for a database on which `right` is a wrong rewrite of `left`. Text that is wrong throws InputError. */
export async function checkRewrite(rewrite: Rewrite, options: Options = {}): Promise<CaseResult> {
  const [schema, left, right] = (["schema", "left", "right"] as const).map((key) => {
    if (typeof rewrite[key] !== "string") throw new InputError(`the rewrite's ${key} must be a string`);
    return key === "schema" ? inlineSchema(rewrite[key]) : { text: rewrite[key] };
  });
  const { results } = await equivCase(
    { kind: "pair", id: rewrite.id ?? "rewrite", schema, left, right },
    runOf(options),
  );
  return resultsOf(results, options.out, {})[0];
}

/** `relcheck verify`. An empty list means the built-in fixtures. */
export async function verifyFixtures(files: readonly string[], options: VerifyOptions = {}): Promise<Report> {
  const { schemaFile, adapter, adapterCmd, rules, out } = options;
  const schema = schemaFile === undefined ? undefined : readSchema(schemaFile);
  const run = runOf(options);
  const found = await verifyCommand({ files, schema, adapter, adapterCmd, rules }, run, readFile);
  return reportOf("verify", found, run, out, witnessOptimizer(options));
}

/** Adds the rule to the reference planner, and fuzzes it with generated queries. */
export async function fuzzRule(rule: Rule, options: FuzzOptions = {}): Promise<Report> {
  const { queries, out } = options;
  requireWhole("queries", queries, 1);
  const schema = options.schema === undefined ? undefined : inlineSchema(options.schema);
  // A rule is code, which cannot cross to another thread.
  const run = runOf({ ...options, jobs: 1 });
  const { fuzzCommand } = await import("../commands/fuzz.js");
  const found = await fuzzCommand({ rule: rule.name, overrides: [rule], schema, queries }, run);
  return reportOf("fuzz", found, run, out, witnessOptimizer({ rules: [rule] }));
}

/** The report as the command prints it, without colour. */
export function formatReport(report: Report): string {
  return renderPretty(report, { colour: false, verbose: true });
}
