/** One generated query, optimized and checked; and the reduction of one that failed. */
import { DIALECTS } from "../../spec/model/dialect.js";
import type { Verdict } from "../../spec/model/verdict.js";
import { loadSqlParser } from "../../spec/sql/index.js";
import { catalogOf } from "../cases/catalogs.js";
import type { CheckOptions } from "../check/index.js";
import { checkOptimized, type Optimized, type OptimizedCheck, type Optimizer } from "../optimizer.js";
import {
  generateCase,
  smallerCases,
  type GeneratedCase,
  type GeneratorOptions,
  type Recipe,
} from "./generate/index.js";
import { withoutEach } from "./generate/smaller.js";
import { gistOf } from "./gist.js";

/** Plain data from which any thread makes the same query and gets the same outcome. */
export interface Probe {
  readonly seed: number;
  readonly generator: GeneratorOptions;
  readonly check: CheckOptions;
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

export interface Probed {
  /** `skipped` when no rule of interest fired. */
  readonly verdict: Verdict;
  readonly reason?: string;
  readonly databases: number;
  /** One for each firing, in order. */
  readonly fired: readonly string[];
  readonly recipe: Recipe;
  readonly failure?: Failure;
}

const FAILING: readonly Verdict[] = ["refuted", "invalid", "error"];
/** Checks that one reduction may spend. A count, so that its result does not depend on the machine. */
const REDUCTION_BUDGET = 500;

/** An optimizer that reports no firings may still have rewritten the query. */
function isIdle(answer: Optimized, only: string | undefined): boolean {
  if (answer.kind === "engine") return false;
  if (answer.rulesFired.length > 0) return only !== undefined && !answer.rulesFired.includes(only);
  return answer.initial?.text() === answer.text();
}

async function check(
  optimizer: Optimizer,
  attempt: Attempt,
  probe: Probe,
  shrink = false,
): Promise<OptimizedCheck> {
  const { schema, sql, outline } = attempt.generated;
  const dialect = DIALECTS[attempt.generated.dialect];
  await loadSqlParser();
  // A user's schema may be large, and is the same for every query.
  const catalog = outline?.schema.ddl === undefined ? undefined : catalogOf({ text: schema }, dialect);
  const skipIf = (answer: Optimized): boolean => isIdle(answer, probe.only);
  const options = { ...probe.check, shrink, rulesOnly: true, skipIf };
  return checkOptimized(optimizer, { schema, catalog, sql, dialect, rules: attempt.rules }, options);
}

export async function runProbe(optimizer: Optimizer, probe: Probe): Promise<Probed> {
  const { recipe, ...generated } = generateCase(probe.seed, probe.generator);
  const attempt = { generated, rules: probe.rules };
  const checked = await check(optimizer, attempt, probe);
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

function* smallerAttempts({ generated, rules }: Attempt, separable: boolean): Generator<Attempt> {
  if (separable && rules) yield* withoutEach(rules, 1).map((fewer) => ({ generated, rules: fewer }));
  for (const smaller of smallerCases(generated)) yield { generated: smaller, rules };
}

/** Shrinks the rules, the query and its schema while the same failure stands, and then the data. */
export async function reduceFailure(
  optimizer: Optimizer,
  probe: Probe,
  failure: Failure,
  signal?: AbortSignal,
): Promise<Failure> {
  const { verdict, ruleThrew, rulesFired } = failure.checked;
  // An adapter that crashed or hung would cost a restart or a timeout for every candidate.
  if (verdict === "error" && !ruleThrew && rulesFired === undefined) return failure;

  const key = failureKey(failure.checked);
  let best = failure;
  let budget = REDUCTION_BUDGET;
  const adopt = async (attempt: Attempt, shrink = false): Promise<boolean> => {
    budget--;
    const checked = await check(optimizer, attempt, probe, shrink);
    if (failureKey(checked) !== key) return false;
    best = { ...attempt, checked };
    return true;
  };
  /** Adopts the first smaller attempt from position `start` on, and gives its position. */
  const advance = async (start: number): Promise<number | undefined> => {
    let position = -1;
    for (const candidate of smallerAttempts(best, probe.separable ?? false)) {
      if (budget <= 0 || signal?.aborted) return undefined;
      if (++position >= start && (await adopt(candidate))) return position;
    }
    return undefined;
  };

  if (probe.separable && rulesFired)
    await adopt({ ...best, rules: best.rules?.filter((rule) => rulesFired.includes(rule)) });
  // Resuming where the last cut succeeded saves trying the earlier cuts again until the next sweep.
  for (let swept: Failure | undefined; swept !== best;) {
    swept = best;
    for (let position: number | undefined = 0; position !== undefined;) position = await advance(position);
  }
  if (!signal?.aborted) await adopt(best, true);
  return best;
}
