/**
 * A fuzzing run. It works in rounds of fixed sizes and learns only between them, so its results do not
 * depend on how many threads share a round.
 */
import type { OperatorNames } from "../../spec/readers/explain/index.js";
import { InputError } from "../../spec/model/errors.js";
import type { Finding } from "../cases/case.js";
import type { CheckOptions } from "../verifier/index.js";
import { TRANSLATION, type Optimizer } from "../optimizers/index.js";
import { Draw } from "./generate/draw.js";
import { randomOf, type GeneratedCase, type GeneratorOptions } from "./generate/index.js";
import { suspectsOf, type Failure, type Experiment, type ExperimentResult } from "./experiment.js";
import { Faults, type Reduction } from "./faults.js";
import { resultsOf, summaryOf } from "./results.js";
import { aimOfWritten, drawAim, rulesToWatch, type RuleUse } from "./strategy.js";
import { Ledger } from "./ledger.js";
import { Sweep } from "./sweep.js";

/** Where the work is done. Both give their results in order, and stop early once the run is aborted. */
export interface Workers {
  experiment(experiments: readonly Experiment[]): AsyncIterable<ExperimentResult>;
  reduce(reductions: readonly Reduction[]): AsyncIterable<Failure>;
}

export interface CampaignOptions extends Omit<CheckOptions, "shrink"> {
  readonly confirm?: string;
  readonly operators?: OperatorNames;
  readonly use: RuleUse;
  readonly generator: Pick<GeneratorOptions, "portable" | "pinot" | "dialect" | "schema" | "features">;
  readonly queries: number;
  /** While `rule` has passed in fewer than `decided` queries and failed in none, go on up to `queries`. */
  readonly extension?: { readonly decided: number; readonly queries: number };
  /** The user's own queries. Each runs as it stands, and is then varied. */
  readonly written: readonly GeneratedCase[];
  /** Test this rule alone. Others only help it to fire. */
  readonly rule?: string;
  /** The rules to aim at and report on. By default all. */
  readonly selected?: readonly string[];
  readonly signal?: AbortSignal;
  readonly progress?: (done: number, total: number, detail: string) => void;
}

export interface CampaignResults {
  readonly results: readonly Finding[];
  /** What became of the queries. */
  readonly notes: readonly string[];
}

/** A small first round finds out quickly that an adapter is broken. */
const FIRST_ROUND = 8;
const LARGEST_ROUND = 128;
/** How many failures of one rule and verdict are shrunk, in search of different faults. */
const MOST_REDUCTIONS = { oneRule: 6, manyRules: 3, phase: 12 };
const MAX_SEED = 0x7fffffff;

function checkRuleName(optimizer: Optimizer, rule: string): void {
  if (optimizer.rules.includes(rule)) return;
  const bare = (name: string): string => name.toLowerCase().replace(/^corerules\.|[^a-z]/g, "");
  const near = optimizer.rules.filter(
    (name) => bare(name).includes(bare(rule)) || bare(rule).includes(bare(name)),
  );
  const offered = near.length > 0 ? near : optimizer.rules;
  const remedy =
    offered.length > 0 ? `Choose one of ${offered.join(", ")}` : "It names no rules, so leave out --rule";
  throw new InputError(`${optimizer.name} has no rule named ${rule}`, {}, remedy);
}

class Campaign {
  private readonly draw: Draw;
  private readonly ledger: Ledger;
  private readonly sweep = new Sweep();
  private readonly faults: Faults;
  private readonly faulty = new Set<string>();
  private readonly rules: readonly string[];
  /** Queries that were wrong before any rule, in a run that tests only some rules. */
  private mistranslated = 0;

  constructor(
    private readonly optimizer: Pick<Optimizer, "rules" | "ruleDetails" | "watches">,
    private readonly workers: Workers,
    private readonly options: CampaignOptions,
  ) {
    this.rules = optimizer.rules;
    this.draw = new Draw(randomOf(options.seed));
    this.ledger = new Ledger(this.rules);
    const perRule = options.rule === undefined ? MOST_REDUCTIONS.manyRules : MOST_REDUCTIONS.oneRule;
    // A step that is none of the rules, such as the translation from SQL, is much code and cannot be left out.
    const isPhase = ({ checked }: Failure): boolean =>
      checked.verdict === "refuted" && !this.rules.includes(checked.rule ?? "");
    this.faults = new Faults((failure) => (isPhase(failure) ? MOST_REDUCTIONS.phase : perRule));
  }

  private get budget(): number {
    const { queries, extension, rule } = this.options;
    if (!extension || rule === undefined || this.ledger.queries < queries) return queries;
    const settled = this.faulty.has(rule) || this.ledger.of(rule).passed >= extension.decided;
    return settled ? this.ledger.queries : extension.queries;
  }

  async run(): Promise<CampaignResults> {
    const { signal, rule, selected, written } = this.options;
    let working = true;
    for (
      let size = FIRST_ROUND;
      working && !signal?.aborted && this.ledger.queries < this.budget;
      size *= 2
    ) {
      working = await this.round(Math.min(size, LARGEST_ROUND, this.budget - this.ledger.queries));
    }
    const reported = rule === undefined ? (selected ?? [...this.ledger.rules.keys()]) : [rule];
    const leftOut = [...this.faulty].filter((name) => !reported.includes(name) && this.rules.includes(name));
    const notes = [
      ...summaryOf(this.ledger),
      ...(written.length > this.ledger.queries
        ? [`only the first ${this.ledger.queries} of ${written.length} examples were run`]
        : []),
      ...(written.length > 0 && rule !== undefined && !this.ledger.firedOnWritten.has(rule)
        ? [`${rule} fired on none of the examples as they stand`]
        : []),
      ...(this.mistranslated > 0
        ? [`the translation from SQL was wrong in ${this.mistranslated} of them; fuzz all rules to see how`]
        : []),
      ...(this.optimizer.watches && rule === undefined
        ? ["once a rule has passed, its firings are counted only in the queries aimed at it"]
        : []),
      ...(working ? [] : ["stopped early: the optimizer failed on every query of a round"]),
      ...(leftOut.length > 0
        ? [`other rules gave wrong plans, to be fuzzed on their own: ${leftOut.join(", ")}`]
        : []),
    ];
    return { results: resultsOf(this.ledger, this.faults.all(), reported), notes };
  }

  /** A failure concerns the run unless it is plainly that of a rule outside it, or came before the chosen rules. */
  private concerns(failure: Failure): boolean {
    const { rule, selected } = this.options;
    const tested = rule === undefined ? selected : [rule];
    const suspects = suspectsOf(failure);
    const elsewhere = (name: string): boolean =>
      (this.rules.includes(name) || name === TRANSLATION) && !(tested?.includes(name) ?? true);
    return suspects.length === 0 || !suspects.every(elsewhere);
  }

  private drawExperiments(count: number): Experiment[] {
    const { use, generator, rule: only, selected, written } = this.options;
    const { seed, databases, timeoutSeconds, strict, confirm, operators } = this.options;
    const { ledger, sweep, faulty, rules } = this;
    const { ruleDetails } = this.optimizer;
    const situation = {
      use,
      rules,
      ruleDetails,
      targets: selected ?? rules,
      only,
      faulty,
      written,
      ledger,
      sweep,
    };
    const avoid = ledger.hopelessOptions();
    return Array.from({ length: count }, (_, index) => {
      const query: GeneratedCase | undefined = written[ledger.queries + index];
      const aim = query ? aimOfWritten(situation, query) : drawAim(this.draw, situation);
      return {
        ...aim,
        watch: this.optimizer.watches ? rulesToWatch(situation, aim) : undefined,
        seed: this.draw.integer(0, MAX_SEED),
        generator: { ...generator, avoid },
        check: { seed, databases, timeoutSeconds, strict, confirm, operators },
        separable: use === "library",
        only,
      };
    });
  }

  private showProgress(activity = ""): void {
    const fired = [...this.ledger.rules.values()].filter((record) => record.firings > 0).length;
    const detail = `${fired} of ${this.ledger.rules.size} rules fired, ${this.faults.count} found${activity}`;
    this.options.progress?.(this.ledger.queries, this.budget, detail);
  }

  /** False when the optimizer gave no answer at all. */
  private async round(count: number): Promise<boolean> {
    const { signal } = this.options;
    const experiments = this.drawExperiments(count);
    let position = 0;
    let answered = false;
    for await (const finished of this.workers.experiment(experiments)) {
      // Ctrl-C may have reached the adapter too, so what arrives after it says nothing of the optimizer.
      if (signal?.aborted) return true;
      const experiment = experiments[position++];
      const { failure } = finished;
      this.ledger.record(experiment, finished);
      this.sweep.record(experiment, finished);
      answered ||=
        finished.verdict !== "error" || finished.fired.length > 0 || failure?.checked.rule !== undefined;
      if (failure) this.take({ experiment, failure });
      this.showProgress();
    }
    await this.reduce();
    return answered || count < FIRST_ROUND || signal?.aborted === true;
  }

  private take(reduction: Reduction): void {
    const { verdict, rule } = reduction.failure.checked;
    if (verdict === "refuted" && rule !== undefined) this.faulty.add(rule);
    if (this.concerns(reduction.failure)) this.faults.add(reduction);
    else if (rule === TRANSLATION) this.mistranslated++;
  }

  private async reduce(): Promise<void> {
    for (
      let next = this.faults.next();
      next.length > 0 && !this.options.signal?.aborted;
      next = this.faults.next()
    ) {
      this.showProgress(", shrinking");
      let position = 0;
      let started = performance.now();
      for await (const failure of this.workers.reduce(next)) {
        this.faults.settle(next[position++], failure, performance.now() - started);
        started = performance.now();
      }
    }
  }
}

/** Throws InputError for a rule that the optimizer lacks. */
export function runCampaign(
  optimizer: Optimizer,
  workers: Workers,
  options: CampaignOptions,
): Promise<CampaignResults> {
  if (options.rule !== undefined) checkRuleName(optimizer, options.rule);
  return new Campaign(optimizer, workers, options).run();
}
