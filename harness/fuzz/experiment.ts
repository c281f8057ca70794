/** One generated query, optimized and checked. */
import { DIALECTS } from "../../spec/model/dialect.js";
import type { Verdict } from "../../spec/model/verdict.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { catalogOf } from "../cases/catalogs.js";
import type { CheckOptions } from "../verifier/index.js";
import {
  checkOptimized,
  type Optimized,
  type OptimizedCheck,
  type OptimizedOptions,
  type Optimizer,
} from "../optimizers/index.js";
import { generateCase, type GeneratedCase, type GeneratorOptions, type Recipe } from "./generate/index.js";
import { gistOf } from "./gist.js";

/** Plain data from which any thread makes the same query and gets the same outcome. */
export interface Experiment {
  readonly seed: number;
  readonly generator: GeneratorOptions;
  readonly check: CheckOptions & Pick<OptimizedOptions, "confirm">;
  /** Absent for the optimizer's defaults. */
  readonly rules?: readonly string[];
  /** Each of `rules` stands alone, so a failure may be reduced to fewer. */
  readonly separable?: boolean;
  /** A query on which this rule does not fire is not worth checking. */
  readonly only?: string;
}

/** A query with the rules that it was given to. */
export interface Attempt {
  readonly generated: GeneratedCase;
  readonly rules?: readonly string[];
}

export interface Failure extends Attempt {
  readonly checked: OptimizedCheck;
}

export interface ExperimentResult {
  /** `skipped` when no rule of interest fired. */
  readonly verdict: Verdict;
  readonly reason?: string;
  readonly databases: number;
  /** One for each firing, in order. */
  readonly fired: readonly string[];
  readonly recipe: Recipe;
  readonly failure?: Failure;
}

const FAILING: readonly Verdict[] = ["refuted", "mismatch", "invalid", "error"];

/** An optimizer that reports no firings may still have rewritten the query. */
function isIdle(answer: Optimized, only: string | undefined): boolean {
  if (answer.kind === "engine") return false;
  if (answer.rulesFired.length > 0) return only !== undefined && !answer.rulesFired.includes(only);
  return answer.initial?.text() === answer.text();
}

export async function checkAttempt(
  optimizer: Optimizer,
  { generated, rules }: Attempt,
  experiment: Experiment,
  options: Partial<OptimizedOptions> = {},
): Promise<OptimizedCheck> {
  const { schema, sql, outline } = generated;
  const dialect = DIALECTS[generated.dialect];
  await loadSqlParser();
  // A user's schema may be large, and is the same for every query.
  const catalog = outline?.schema.ddl === undefined ? undefined : catalogOf({ text: schema }, dialect);
  const skipIf = (answer: Optimized): boolean => isIdle(answer, experiment.only);
  const settings = { ...experiment.check, shrink: false, rulesOnly: true, skipIf, ...options };
  return checkOptimized(optimizer, { schema, catalog, sql, dialect, rules }, settings);
}

export async function runExperiment(optimizer: Optimizer, experiment: Experiment): Promise<ExperimentResult> {
  const { recipe, ...generated } = generateCase(experiment.seed, experiment.generator);
  const attempt = { generated, rules: experiment.rules };
  const checked = await checkAttempt(optimizer, attempt, experiment);
  const { reason, databases, rejection, rulesFired: fired = [] } = checked;
  // Refusing a generated query shows the limits of a parser, not a wrong rewrite.
  const verdict = rejection === undefined ? checked.verdict : "unsupported";
  const failure = FAILING.includes(verdict) ? { ...attempt, checked } : undefined;
  return { verdict, reason, databases, fired, recipe, failure };
}

/** Failures with one key are duplicates: one rule went wrong in one way. */
export function failureKey({ verdict, rule, reason, rejection }: OptimizedCheck): string {
  if (rejection !== undefined) return "rejected";
  return `${verdict} ${rule ?? (verdict === "refuted" ? "" : gistOf(reason))}`;
}

/** Where steps could not be told apart, blame names several rules. */
export function suspectsOf({ checked }: Failure): string[] {
  return checked.rule?.split(/ (?:or|and) /) ?? [];
}
