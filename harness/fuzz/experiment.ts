/** One generated query, optimized and checked. */
import { DIALECTS } from "../../spec/model/dialect.js";
import type { Verdict } from "../../spec/model/verdict.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { catalogOf } from "../cases/catalogs.js";
import { digest } from "../cases/key.js";
import type { CheckOptions } from "../verifier/index.js";
import {
  checkOptimized,
  COPIES_AGREE,
  EXECUTION,
  type Optimized,
  type OptimizedCheck,
  type OptimizedOptions,
  type Optimizer,
  type OptimizerCase,
} from "../optimizers/index.js";
import { Draw } from "./generate/draw.js";
import {
  asText,
  generateCase,
  optionsOf,
  randomOf,
  variedText,
  type GeneratedCase,
  type GeneratorOptions,
} from "./generate/index.js";
import { distilled } from "./distil.js";
import { gistOf } from "./gist.js";
import { NO_TRAITS, traitsOf, type Traits } from "./traits.js";

/** Where a query comes from: the generator, the user, one chosen edit of another, or a few random ones. */
export type Origin =
  | ({ readonly kind: "generated" } & Pick<
      GeneratorOptions,
      "rule" | "operands" | "producers" | "recipe" | "style"
    >)
  | { readonly kind: "written"; readonly query: GeneratedCase }
  | {
      readonly kind: "swept";
      readonly query: GeneratedCase;
      readonly move: string;
      readonly rewords: boolean;
    }
  | { readonly kind: "varied"; readonly parent: GeneratedCase };

/** Plain data from which any thread makes the same query and gets the same outcome. */
export interface Experiment {
  readonly seed: number;
  /** The rule that it is aimed at. */
  readonly target?: string;
  readonly origin: Origin;
  readonly generator: Omit<GeneratorOptions, keyof Extract<Origin, { kind: "generated" }>>;
  readonly check: CheckOptions & Pick<OptimizedOptions, "confirm"> & Pick<OptimizerCase, "operators">;
  /** Absent for the optimizer's defaults. */
  readonly rules?: readonly string[];
  /** Each of `rules` stands alone, so a failure may be reduced to fewer. */
  readonly separable?: boolean;
  /** A query on which this rule does not fire is not worth checking. */
  readonly only?: string;
  /** If `only` fires, find the least part of the query on which it does. */
  readonly distils?: boolean;
  /** The rules whose firing the campaign needs to know of, where that costs work. */
  readonly watch?: readonly string[];
}

/** A query with the rules that it was given to. */
export interface Attempt {
  readonly generated: GeneratedCase;
  readonly rules?: readonly string[];
  readonly plain?: boolean;
}

export interface Failure extends Attempt {
  readonly checked: OptimizedCheck;
  readonly traits: Traits;
  /** The rules that show it in the optimizer's plain planner. */
  readonly sequence?: readonly string[];
}

export interface ExperimentResult {
  /** `skipped` when no rule of interest fired. */
  readonly verdict: Verdict;
  readonly reason?: string;
  readonly databases: number;
  /** One for each firing, in order. */
  readonly fired: readonly string[];
  /** How to get more queries like it. */
  readonly origin: Origin;
  /** What tells it from other queries of its outline. */
  readonly features: readonly string[];
  /** Where `only` fired on a generated query: its text if that is short, and its least part if that was asked for. */
  readonly small?: GeneratedCase;
  readonly distilled?: GeneratedCase;
  /** Of its text and schema. */
  readonly digest: string;
  readonly failure?: Failure;
  /** The rule whose step is right only if COPIES_AGREE. */
  readonly copier?: string;
}

/** Choices with less focus than this say little about the operators that a rule saw. */
const FEATURE_FOCUS = 0.25;

/** In characters. A longer query has too many edits that the rule would not notice. */
const SMALL_QUERY = 250;

const FAILING: readonly Verdict[] = ["refuted", "mismatch", "invalid", "error"];

/** An optimizer that reports no firings may still have rewritten the query. */
function isIdle(answer: Optimized, only: string | undefined): boolean {
  if (answer.kind === "engine") return false;
  if (answer.rulesFired.length > 0) return only !== undefined && !answer.rulesFired.includes(only);
  return answer.initial?.text() === answer.text();
}

export async function checkAttempt(
  optimizer: Optimizer,
  { generated, rules, plain }: Attempt,
  experiment: Experiment,
  options: Partial<OptimizedOptions> = {},
): Promise<OptimizedCheck> {
  const { schema, sql, ownSchema, outline } = generated;
  const dialect = DIALECTS[generated.dialect];
  await loadSqlParser();
  // A user's schema may be large, and is the same for every query. Edits share their parent's.
  const catalog = ownSchema || !outline ? catalogOf({ text: schema }, dialect) : undefined;
  const skipIf = (answer: Optimized): boolean => isIdle(answer, experiment.only);
  // On a cluster, two copies of an input do see their rows in different orders.
  const excuseCopies = experiment.generator.portable && !dialect.hasCluster;
  const settings = { ...experiment.check, shrink: false, rulesOnly: true, excuseCopies, skipIf, ...options };
  const { operators } = experiment.check;
  return checkOptimized(optimizer, { schema, catalog, sql, dialect, rules, plain, operators }, settings);
}

/** Only wrong results are told apart by their queries. */
export function failureOf(attempt: Attempt, checked: OptimizedCheck): Failure {
  return { ...attempt, checked, traits: checked.witness ? traitsOf(attempt.generated) : NO_TRAITS };
}

type Lineage = Pick<ExperimentResult, "origin" | "features">;

function lineageOfText(parent: GeneratedCase): Lineage {
  return {
    origin: { kind: "varied", parent },
    features: [...new Set(parent.sql.toLowerCase().match(/[a-z_]\w*|[<>=]+/g))],
  };
}

function queryOf({ seed, origin, generator }: Experiment): Lineage & { generated: GeneratedCase } {
  if (origin.kind === "generated") {
    const { recipe, ...generated } = generateCase(seed, { ...generator, ...origin });
    return { generated, origin: { ...origin, recipe }, features: optionsOf(recipe, FEATURE_FOCUS) };
  }
  const generated =
    origin.kind === "varied" ? variedText(new Draw(randomOf(seed)), origin.parent) : origin.query;
  return { generated, ...lineageOfText(generated) };
}

export async function runExperiment(optimizer: Optimizer, experiment: Experiment): Promise<ExperimentResult> {
  await loadSqlParser();
  const { generated, ...lineage } = queryOf(experiment);
  const attempt = { generated, rules: experiment.rules };
  const checked = await checkAttempt(optimizer, attempt, experiment, {
    watch: experiment.watch,
    listsUnexercised: false,
  });
  const { reason, databases, rejection, rulesFired: fired = [] } = checked;
  // Refusing a generated query shows the limits of a parser, not a wrong rewrite.
  const verdict = rejection === undefined ? checked.verdict : "unsupported";
  const failure = FAILING.includes(verdict) ? failureOf(attempt, checked) : undefined;
  const { only = "", rules, watch } = experiment;
  const fires = async (smaller: GeneratedCase): Promise<boolean> => {
    const unsearched = await checkAttempt(optimizer, { generated: smaller, rules }, experiment, {
      watch,
      skipIf: () => true,
    });
    return unsearched.rulesFired?.includes(only) ?? false;
  };
  const isParent = !failure && fired.includes(only);
  const least = isParent && experiment.distils ? await distilled(generated, fires) : undefined;
  const isSmall = isParent && experiment.origin.kind === "generated" && generated.sql.length <= SMALL_QUERY;
  return {
    verdict,
    reason,
    databases,
    fired,
    // The rest of a large query hides what the rule did, in its variations too.
    ...(least && !isSmall ? lineageOfText(least) : lineage),
    small: isSmall ? asText(generated) : undefined,
    distilled: least,
    digest: digest(generated.schema + generated.sql),
    failure,
    copier: reason === COPIES_AGREE ? checked.rule : undefined,
  };
}

/** Failures with one key are of one rule and one verdict. A rule that threw has a key for each kind of exception. */
export function failureKey({ verdict, rule, reason, rejection, ruleThrew }: OptimizedCheck): string {
  if (rejection !== undefined) return "rejected";
  const exception = ruleThrew ? (/ failed: (\w+)/.exec(reason ?? "")?.[1] ?? "") : "";
  // The rules that a query cannot run without differ from one query to the next, and need not be at fault.
  if (rule?.endsWith(EXECUTION)) return `${verdict} ${EXECUTION}`;
  return `${verdict} ${rule ?? (verdict === "refuted" ? "" : gistOf(reason))} ${exception}`;
}

/** Where steps could not be told apart, blame names several rules. */
export function suspectsOf({ checked }: Failure): string[] {
  return checked.rule?.split(/ (?:or|and) /) ?? [];
}
