/** What a plan's text hides and the pair's other side makes plausible. The text is read once for each way to settle it. */
import type { Doubt } from "../../../model/doubt.js";
import type { Plan } from "../../../model/plan.js";
import type { QueryDoubt } from "../../../model/query.js";

/** Beyond this many, there are too many readings to run, and the doubts excuse every difference. */
const MOST_GUESSES = 6;

export class Guesses {
  private readonly made: Doubt[] = [];

  /** Bit i of `flips` reverses guess i. */
  constructor(private readonly flips = 0) {}

  /** Every reading of a text must ask the same questions in the same order. */
  settle(doubt: Doubt, likelier: boolean): boolean {
    const index = this.made.push(doubt) - 1;
    return likelier !== (index < MOST_GUESSES && (this.flips >> index) % 2 === 1);
  }

  doubts(readWith: (guesses: Guesses) => Plan): QueryDoubt[] {
    const { made } = this;
    if (made.length > MOST_GUESSES) return [...new Set(made)];
    const flips = Array.from({ length: 2 ** made.length - 1 }, (_, index) => index + 1);
    const lowestBit = (bits: number): number => Math.log2(bits & -bits);
    return [...new Set(made)].map((doubt) => ({
      ...doubt,
      readings: flips
        .filter((bits) => made[lowestBit(bits)] === doubt)
        .map((bits) => readWith(new Guesses(bits))),
    }));
  }
}
