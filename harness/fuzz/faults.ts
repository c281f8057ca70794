/** Sorts a campaign's failures into faults, so that each is shown once and none hides behind another of its rule. */
import { failureKey, type Experiment, type Failure } from "./experiment.js";
import { explains, resembles, type Traits } from "./traits.js";

export interface Reduction {
  readonly experiment: Experiment;
  readonly failure: Failure;
  /** The rule has a fault that needs a grand total, so shrinking must not make one and slip into that fault. */
  readonly keepKeys?: boolean;
}

export interface Fault {
  /** Reduced as far as time allowed. */
  failure: Failure;
  /** How many queries failed in its way. */
  count: number;
  ms: number;
  /** Those of each shrunk query that showed it. */
  readonly traits: Traits[];
}

/** The failures of one rule with one verdict. */
interface Family {
  readonly faults: Fault[];
  waiting: Reduction[];
  reductionsLeft: number;
}

/** Two shrunk queries show one fault if neither needs a clause that the other lacks, and one resembles the other. */
const sameFault = (a: Traits, b: Traits): boolean =>
  (a.clauses.length > 0 === b.clauses.length > 0 && (resembles(a, b) || resembles(b, a))) || explains(a, b);

export class Faults {
  private readonly families = new Map<string, Family>();

  /** A family gets at most `mostReductions`. Failures beyond those are counted with its first fault. */
  constructor(private readonly mostReductions: (failure: Failure) => number) {}

  add(reduction: Reduction): void {
    const key = failureKey(reduction.failure.checked);
    const family = this.families.get(key) ?? {
      faults: [],
      waiting: [],
      reductionsLeft: this.mostReductions(reduction.failure),
    };
    this.families.set(key, family);
    family.waiting.push(reduction);
  }

  get count(): number {
    return [...this.families.values()].reduce((sum, { faults }) => sum + Math.max(1, faults.length), 0);
  }

  /** From each family, the shortest failure that no known fault explains. Each must come back to `settle`. */
  next(): Reduction[] {
    return [...this.families.values()].flatMap((family) => {
      this.countExplained(family, family.reductionsLeft <= 0);
      const length = ({ failure }: Reduction): number => failure.generated.sql.length;
      const [shortest] = family.waiting.sort((a, b) => length(a) - length(b));
      const keepKeys = family.faults.some(({ failure }) => failure.traits.total);
      return shortest ? [{ ...shortest, keepKeys }] : [];
    });
  }

  settle({ failure: original }: Reduction, failure: Failure, ms: number): void {
    const family = this.families.get(failureKey(original.checked)) as Family;
    family.waiting.shift();
    family.reductionsLeft--;
    const known = family.faults.find(({ traits }) => traits.some((each) => sameFault(each, failure.traits)));
    if (!known) return void family.faults.push({ failure, count: 1, ms, traits: [failure.traits] });
    known.count++;
    known.ms += ms;
    known.traits.push(failure.traits);
    if (isBetter(failure, known.failure)) known.failure = failure;
  }

  /** After an interruption, a family that was never reduced shows its first failure as it is. */
  all(): Fault[] {
    return [...this.families.values()].flatMap((family) => {
      const [first] = family.waiting;
      if (first && family.faults.length === 0) this.settle(first, first.failure, 0);
      this.countExplained(family, true);
      return family.faults;
    });
  }

  private countExplained(family: Family, orElseFirst: boolean): void {
    family.waiting = family.waiting.filter(({ failure }) => {
      const explaining = family.faults.find(
        (fault) => stands(fault.failure) && fault.traits.some((each) => explains(each, failure.traits)),
      );
      const fault = explaining ?? (orElseFirst ? family.faults[0] : undefined);
      if (fault) fault.count++;
      return fault === undefined;
    });
  }
}

/** False once the real engine has run its witness and shown no difference. */
const stands = ({ checked }: Failure): boolean => checked.verdict !== "inconclusive";

/** One that the real engine reproduced, then one that it did not contradict, and then the shorter. */
function isBetter(failure: Failure, other: Failure): boolean {
  const rank = (each: Failure): number =>
    Number(stands(each)) + Number(each.checked.witness?.reproducedOn !== undefined);
  const lead = rank(failure) - rank(other);
  return lead > 0 || (lead === 0 && failure.generated.sql.length < other.generated.sql.length);
}
