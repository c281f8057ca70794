/**
 * Meets a threshold exactly where a table is joined to itself, so that a count grows as a polynomial in the copies
 * of rows. Small runs give the polynomial, and only its root is run large.
 */
import { comparesWith, type PlanTest } from "./aims.js";
import type { Coverage } from "./coverage.js";
import type { Draws } from "./draws.js";
import { stretch } from "./stretching.js";
import type { Workspace } from "./workspace.js";

/** Drawn rows meet a smaller one, and a larger one takes more steps than a run may. */
const THRESHOLDS = { least: 20, most: 120_000 };
/** For each test. */
const ALLOWANCE = { fits: 200, roots: 4 };
const FITS_PER_TURN = 8;
const DRAWS_PER_FIT = 10;
const MOST_ROWS_PER_TABLE = 3;
const MOST_STRETCHES = 3;
/** The numbers of copies that are measured. Four settle a cubic. */
const MEASURED = [0, 1, 2, 3];
const MOST_COPIES = 500;

/** By Newton's differences, from the values at 0, 1, 2 and so on. */
function polynomialThrough(values: readonly number[]): (at: number) => number {
  if (values.length === 0) return () => 0;
  const rest = polynomialThrough(values.slice(1).map((value, at) => (value - values[0]) / (at + 1)));
  return (at) => values[0] + at * rest(at - 1);
}

/** Two numbers of copies at which the gap closes, where it only grows with each. `gaps` has a row for each first number. */
function rootOf(gaps: readonly (readonly number[])[]): [number, number] | undefined {
  const byFirst = MEASURED.map((second) => polynomialThrough(gaps.map((row) => row[second])));
  let best: [number, number] | undefined;
  for (let first = 0, second = MOST_COPIES; first <= MOST_COPIES; first++) {
    const gapAt = polynomialThrough(byFirst.map((each) => each(first)));
    while (second > 0 && (gapAt(second) > 0.5 || gapAt(second - 1) > -0.5)) second--;
    if (Math.abs(gapAt(second)) < 0.5 && (!best || first + second < best[0] + best[1]))
      best = [first, second];
  }
  return best;
}

export class PairCounts {
  private readonly targets: { readonly probe: number; fits: number; roots: number }[];

  constructor(
    tests: readonly PlanTest[],
    thresholds: Iterable<number>,
    private readonly workspace: Workspace,
    private readonly draws: Draws,
    private readonly coverage: Coverage,
    private readonly drawFresh: (mostRows: number) => void,
  ) {
    const large = [...thresholds].filter((each) => each >= THRESHOLDS.least && each <= THRESHOLDS.most);
    this.targets = tests
      .filter(({ isChanged, expr }) => isChanged && large.some((each) => comparesWith(expr, each)))
      .map(({ probe }) => ({ probe, ...ALLOWANCE }));
  }

  /** Each `yield` has the database run. */
  *meet(): Generator<void> {
    for (let turn = 0; turn < FITS_PER_TURN; turn++) {
      const open = this.targets.filter(
        ({ probe, fits, roots }) => fits > 0 && roots > 0 && !this.coverage.isSettled(probe),
      );
      if (open.length === 0) return;
      const target = this.draws.random.pick(open);
      target.fits--;
      if ((yield* this.reach(target.probe)) && (yield* this.fit(target.probe))) target.roots--;
    }
  }

  private *reach(probe: number): Generator<void, boolean> {
    for (let tries = 0; tries < DRAWS_PER_FIT; tries++) {
      this.drawFresh(MOST_ROWS_PER_TABLE);
      yield;
      if (!Number.isNaN(this.coverage.gap(probe))) return true;
    }
    return false;
  }

  /** Returns whether it ran a root. */
  private *fit(probe: number): Generator<void, boolean> {
    const { workspace, draws, coverage } = this;
    const base = workspace.snapshot();
    const recipe = {
      seed: draws.random.bits(),
      stretches: 1 + draws.random.below(MOST_STRETCHES),
      factors: [1],
    };
    const repeat = (copies: readonly number[]): void => {
      workspace.restore(base);
      stretch(workspace, draws, recipe, copies);
    };
    // The threshold may stand on either side of the test.
    const sign = -Math.sign(coverage.gap(probe));
    const gaps = MEASURED.map((): number[] => []);
    for (const first of MEASURED) {
      for (const second of MEASURED) {
        repeat([first, second]);
        yield;
        gaps[first].push(sign * coverage.gap(probe));
      }
    }
    const root = rootOf(gaps);
    if (!root) return false;
    repeat(root);
    yield;
    return true;
  }
}
