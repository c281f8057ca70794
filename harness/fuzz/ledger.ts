/** What a campaign has seen so far, of each rule and of the generator's options. */
import type { Verdict } from "../../spec/model/verdict.js";
import { optionsOf } from "./generate/index.js";
import { gistOf } from "./gist.js";
import type { Experiment, ExperimentResult, Origin } from "./experiment.js";

/** A rule passes only if this many different queries in which it fired have passed. */
export const LEAST_DECIDED = 5;

/** A way to make a rule fire. */
export interface Example {
  readonly origin: Origin;
  readonly features: readonly string[];
  /** The rules that had fired before it. */
  readonly helpers: readonly string[];
}

const EXAMPLES_KEPT = 30;
/** A rule is opaque once it has fired in this many queries and none has passed. */
const OPAQUE_AFTER = 4;
/** An option is given up once this many queries had it and none was supported. */
const HOPELESS_AFTER = 10;

function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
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
  /** A query was left undecided because the rule copied an arbitrary choice. */
  copiedChoice = false;
  readonly examples: Example[] = [];
  private readonly featureCounts = new Map<string, number>();
  private readonly passedDigests = new Set<string>();
  private readonly guesses = { made: 0, fired: 0 };

  /** Counted up to LEAST_DECIDED. */
  get distinctPassed(): number {
    return this.passedDigests.size;
  }

  /** It fires, but gives plans that cannot be checked. */
  get isOpaque(): boolean {
    return this.queries >= OPAQUE_AFTER && this.passed === 0;
  }

  /** Among the queries that were aimed at it without an example to follow. */
  get firingRate(): number {
    return this.guesses.fired / Math.max(1, this.guesses.made);
  }

  /** High for an example with features that the rule has seldom met. */
  rarityOf({ features }: Example): number {
    return features.reduce(
      (sum, feature) => sum + 1 / (this.featureCounts.get(feature) ?? 1),
      Number.EPSILON,
    );
  }

  addGuess(fired: boolean): void {
    this.guesses.made++;
    this.guesses.fired += Number(fired);
  }

  addPass({ databases, digest }: ExperimentResult): void {
    this.passed++;
    this.databases += databases;
    if (this.passedDigests.size < LEAST_DECIDED) this.passedDigests.add(digest);
  }

  addExample(example: Example): void {
    for (const feature of example.features) increment(this.featureCounts, feature);
    if (this.examples.push(example) <= EXAMPLES_KEPT) return;
    const rarities = this.examples.map((each) => this.rarityOf(each));
    this.examples.splice(rarities.indexOf(Math.min(...rarities)), 1);
  }
}

export class Ledger {
  queries = 0;
  databases = 0;
  readonly verdicts = new Map<Verdict, number>();
  /** How often each construct was unsupported. */
  readonly unsupported = new Map<string, number>();
  readonly rules = new Map<string, RuleRecord>();
  /** The rules that fired on one of the user's queries, as it stands. */
  readonly firedOnWritten = new Set<string>();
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

  record(experiment: Experiment, result: ExperimentResult): void {
    const { verdict, reason, databases, fired, origin, features } = result;
    this.queries++;
    this.databases += databases;
    increment(this.verdicts, verdict);
    if (verdict === "unsupported") increment(this.unsupported, gistOf(reason));
    for (const option of origin.kind === "generated" ? optionsOf(origin.recipe ?? {}) : []) {
      if (verdict === "unsupported" && fired.length === 0) increment(this.refusedOptions, option);
      else this.acceptedOptions.add(option);
    }
    this.recordAim(experiment, fired);
    for (const rule of fired) this.of(rule).firings++;

    const distinct = [...new Set(fired)];
    for (const [position, rule] of distinct.entries()) {
      const record = this.of(rule);
      record.queries++;
      record.copiedChoice ||= rule === result.copier;
      if (verdict === "passed") record.addPass(result);
      else if (verdict !== "skipped") {
        record.undecided ??= verdict === "refuted" ? "another rule's failure hid it" : reason;
      }
      if (verdict === "passed" || record.passed === 0 || result.distilled)
        record.addExample({ origin, features, helpers: distinct.slice(0, position) });
    }
  }

  private recordAim({ target, origin, rules = [] }: Experiment, fired: readonly string[]): void {
    for (const rule of rules) this.of(rule).offered++;
    if (origin.kind === "written") for (const rule of fired) this.firedOnWritten.add(rule);
    if (target === undefined) return;
    this.of(target).aimedAt++;
    if (origin.kind === "generated" && !origin.recipe) this.of(target).addGuess(fired.includes(target));
  }

  /** The generator's options that the optimizer, or relcheck, has only ever refused. */
  hopelessOptions(): string[] {
    const refusals = [...this.refusedOptions].filter(([option]) => !this.acceptedOptions.has(option));
    return refusals.filter(([, count]) => count >= HOPELESS_AFTER).map(([option]) => option);
  }
}
