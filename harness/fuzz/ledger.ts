/** What a campaign has seen so far, of each rule and of the generator's options. */
import type { Verdict } from "../../spec/model/verdict.js";
import { optionsOf, type Recipe } from "./generate/index.js";
import { gistOf } from "./gist.js";
import type { Experiment, ExperimentResult } from "./experiment.js";

/** A way to make a rule fire. */
export interface Example {
  readonly recipe: Recipe;
  /** The rules that had fired before it. */
  readonly helpers: readonly string[];
}

export class RuleRecord {
  firings = 0;
  /** Queries on which it fired; those of them that passed; and the databases that those ran on. */
  queries = 0;
  passed = 0;
  databases = 0;
  /** Queries that were generated with it in mind. */
  aimedAt = 0;
  /** Queries whose rules included it. */
  offered = 0;
  /** Why the first query that was left undecided was. */
  undecided?: string;
  readonly examples: Example[] = [];
}

const EXAMPLES_KEPT = 12;
/** An option is given up once this many queries had it and none was supported. */
const HOPELESS_AFTER = 10;

function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export class Ledger {
  queries = 0;
  databases = 0;
  readonly verdicts = new Map<Verdict, number>();
  /** How often each construct was unsupported. */
  readonly unsupported = new Map<string, number>();
  readonly rules = new Map<string, RuleRecord>();
  private readonly refusedOptions = new Map<string, number>();
  private readonly acceptedOptions = new Set<string>();

  constructor(rules: readonly string[]) {
    for (const rule of rules) this.of(rule);
  }

  of(rule: string): RuleRecord {
    const record = this.rules.get(rule) ?? new RuleRecord();
    this.rules.set(rule, record);
    return record;
  }

  record(experiment: Experiment, { verdict, reason, databases, fired, recipe }: ExperimentResult): void {
    this.queries++;
    this.databases += databases;
    increment(this.verdicts, verdict);
    if (verdict === "unsupported") increment(this.unsupported, gistOf(reason));
    for (const option of optionsOf(recipe)) {
      if (verdict === "unsupported" && fired.length === 0) increment(this.refusedOptions, option);
      else this.acceptedOptions.add(option);
    }
    if (experiment.generator.rule !== undefined) this.of(experiment.generator.rule).aimedAt++;
    for (const rule of experiment.rules ?? []) this.of(rule).offered++;
    for (const rule of fired) this.of(rule).firings++;

    const distinct = [...new Set(fired)];
    for (const [position, rule] of distinct.entries()) {
      const record = this.of(rule);
      record.queries++;
      if (verdict === "passed") {
        record.passed++;
        record.databases += databases;
      } else if (verdict !== "skipped") {
        record.undecided ??= verdict === "refuted" ? "another rule's failure hid it" : reason;
      }
      if (verdict === "passed" || record.passed === 0) {
        record.examples.push({ recipe, helpers: distinct.slice(0, position) });
        if (record.examples.length > EXAMPLES_KEPT) record.examples.shift();
      }
    }
  }

  /** The generator's options that the optimizer, or relcheck, has only ever refused. */
  hopelessOptions(): string[] {
    const refusals = [...this.refusedOptions].filter(([option]) => !this.acceptedOptions.has(option));
    return refusals.filter(([, count]) => count >= HOPELESS_AFTER).map(([option]) => option);
  }
}
