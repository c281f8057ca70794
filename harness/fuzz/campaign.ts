/**
 * A fuzzing run. It works in rounds of fixed sizes and learns only between them, so its results do not
 * depend on how many threads share a round.
 */
import { InputError } from "../../spec/model/errors.js";
import type { Finding } from "../cases/case.js";
import type { CheckOptions } from "../verifier/index.js";
import type { Optimizer } from "../optimizers/index.js";
import { Draw } from "./generate/draw.js";
import { randomOf, type GeneratorOptions } from "./generate/index.js";
import {
  failureKey,
  suspectsOf,
  type Failure,
  type Experiment,
  type ExperimentResult,
} from "./experiment.js";
import { resultsOf, summaryOf, type Merged } from "./results.js";
import { drawAim, type RuleUse } from "./strategy.js";
import { Ledger } from "./ledger.js";

export interface Reduction {
  readonly experiment: Experiment;
  readonly failure: Failure;
}

/** Where the work is done. Both give their results in order, and stop early once the run is aborted. */
export interface Workers {
  experiment(experiments: readonly Experiment[]): AsyncIterable<ExperimentResult>;
  reduce(reductions: readonly Reduction[]): AsyncIterable<Failure>;
}

export interface CampaignOptions extends Omit<CheckOptions, "shrink"> {
  readonly confirm?: string;
  readonly use: RuleUse;
  readonly generator: Pick<GeneratorOptions, "portable" | "dialect" | "schema">;
  readonly queries: number;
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
  private readonly failures = new Map<string, Merged>();
  private readonly faulty = new Set<string>();

  constructor(
    private readonly rules: readonly string[],
    private readonly workers: Workers,
    private readonly options: CampaignOptions,
  ) {
    this.draw = new Draw(randomOf(options.seed));
    this.ledger = new Ledger(rules);
  }

  async run(): Promise<CampaignResults> {
    const { queries, signal, rule, selected } = this.options;
    let working = true;
    for (let size = FIRST_ROUND; working && !signal?.aborted && this.ledger.queries < queries; size *= 2) {
      working = await this.round(Math.min(size, LARGEST_ROUND, queries - this.ledger.queries));
    }
    const reported = rule === undefined ? (selected ?? [...this.ledger.rules.keys()]) : [rule];
    const failures = [...this.failures.values()].filter(({ failure }) => this.concerns(failure));
    const leftOut = [...this.faulty].filter((name) => !reported.includes(name) && this.rules.includes(name));
    const notes = [
      ...summaryOf(this.ledger),
      ...(working ? [] : ["stopped early: the optimizer failed on every query of a round"]),
      ...(leftOut.length > 0
        ? [`other rules gave wrong plans, to be fuzzed on their own: ${leftOut.join(", ")}`]
        : []),
    ];
    return { results: resultsOf(this.ledger, failures, reported), notes };
  }

  /** A failure concerns the run unless it is plainly that of a rule outside it. */
  private concerns(failure: Failure): boolean {
    const { rule, selected } = this.options;
    const tested = rule === undefined ? selected : [rule];
    const suspects = suspectsOf(failure);
    const elsewhere = (name: string): boolean =>
      this.rules.includes(name) && !(tested?.includes(name) ?? true);
    return suspects.length === 0 || !suspects.every(elsewhere);
  }

  private drawProbes(count: number): Experiment[] {
    const {
      use,
      generator,
      rule: only,
      selected,
      seed,
      databases,
      timeoutSeconds,
      strict,
      confirm,
    } = this.options;
    const { ledger, faulty, rules } = this;
    const avoid = ledger.hopelessOptions();
    return Array.from({ length: count }, () => {
      const aim = drawAim(this.draw, { use, rules, targets: selected ?? rules, only, faulty, ledger });
      return {
        seed: this.draw.integer(0, MAX_SEED),
        generator: { ...generator, avoid, rule: aim.rule, recipe: aim.recipe },
        check: { seed, databases, timeoutSeconds, strict, confirm },
        rules: aim.rules,
        separable: use === "library",
        only,
      };
    });
  }

  private showProgress(activity = ""): void {
    const fired = [...this.ledger.rules.values()].filter((record) => record.firings > 0).length;
    const detail = `${fired} of ${this.ledger.rules.size} rules fired, ${this.failures.size} found${activity}`;
    this.options.progress?.(this.ledger.queries, this.options.queries, detail);
  }

  /** False when the optimizer gave no answer at all. */
  private async round(count: number): Promise<boolean> {
    const { signal } = this.options;
    const experiments = this.drawProbes(count);
    const fresh: (Reduction & { readonly merged: Merged })[] = [];
    let position = 0;
    let answered = false;
    for await (const finished of this.workers.experiment(experiments)) {
      // Ctrl-C may have reached the adapter too, so what arrives after it says nothing of the optimizer.
      if (signal?.aborted) return true;
      const experiment = experiments[position++];
      const { failure } = finished;
      this.ledger.record(experiment, finished);
      answered ||=
        finished.verdict !== "error" || finished.fired.length > 0 || failure?.checked.rule !== undefined;
      const merged = failure && this.merge(failure);
      if (merged?.count === 1 && this.concerns(merged.failure))
        fresh.push({ experiment, failure: merged.failure, merged });
      this.showProgress();
    }
    await this.reduce(fresh);
    return answered || count < FIRST_ROUND || signal?.aborted === true;
  }

  private merge(failure: Failure): Merged {
    const key = failureKey(failure.checked);
    const merged = this.failures.get(key) ?? { failure, count: 0, ms: 0 };
    this.failures.set(key, merged);
    merged.count++;
    const { verdict, rule } = failure.checked;
    if (verdict === "refuted" && rule !== undefined) this.faulty.add(rule);
    return merged;
  }

  private async reduce(fresh: readonly (Reduction & { readonly merged: Merged })[]): Promise<void> {
    if (fresh.length === 0) return;
    this.showProgress(", shrinking");
    let position = 0;
    let started = performance.now();
    for await (const failure of this.workers.reduce(
      fresh.map(({ experiment, failure }) => ({ experiment, failure })),
    )) {
      Object.assign(fresh[position++].merged, { failure, ms: performance.now() - started });
      started = performance.now();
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
  return new Campaign(optimizer.rules, workers, options).run();
}
