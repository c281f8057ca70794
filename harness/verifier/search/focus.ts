/** The methods that need to know what the rewrite changed. They are made late, so a short search never pays for them. */
import { ref } from "../../../spec/model/expr.js";
import { outputOf } from "../../../spec/model/plan.js";
import type { Prepared } from "../../../spec/program/prepare/index.js";
import type { Probes } from "../../../spec/program/probes.js";
import { Aims, changesOf } from "./aims.js";
import { Cloning } from "./cloning.js";
import type { Clues } from "./clues.js";
import type { Coverage } from "./coverage.js";
import type { Draws } from "./draws.js";
import { AIMING, FEWEST_SCANS_TO_CLONE, LARGE_PLAN_SCANS } from "./odds.js";
import { PairCounts } from "./pair-counts.js";
import type { Steering } from "./steering.js";
import { Tuning } from "./tuning.js";
import { Twinning } from "./twinning.js";
import type { Snapshot } from "./workspace.js";

/** What the explorer has by then. */
export interface Groundwork {
  readonly programs: readonly Prepared[];
  readonly probes: Probes;
  readonly clues: Clues;
  readonly draws: Draws;
  readonly coverage: Coverage;
  readonly steering: Steering;
  readonly scans: number;
  readonly sizes: readonly number[];
  readonly firstProductive?: Snapshot;
  readonly drawFresh: (mostRows: number) => void;
  /** Whether the latest run took far more steps than a small database should. */
  readonly ranAway: () => boolean;
}

/** Thresholds far apart may multiply, as the size of groups and their number do. */
const areDistant = (sizes: readonly number[]): boolean => Math.max(...sizes) - Math.min(...sizes) > 1;

export class Focus {
  readonly aims: Aims;
  readonly tuning: Tuning;
  readonly cloning?: Cloning;
  readonly twinning?: Twinning;
  readonly pairCounts?: PairCounts;

  constructor(groundwork: Groundwork) {
    const { programs, probes, clues, draws, coverage, steering, scans, sizes, firstProductive } = groundwork;
    const { workspace } = clues;
    const changes = changesOf(
      probes,
      programs.map(({ plan }) => plan),
      clues,
    );
    const { tests } = changes;
    const hasManyScans = scans >= AIMING.manyScans;
    this.aims = new Aims(tests, coverage, hasManyScans ? Infinity : AIMING.triesWithFewScans, sizes);
    this.tuning = new Tuning(tests, workspace, draws, coverage, steering);
    if (scans >= FEWEST_SCANS_TO_CLONE || areDistant(sizes))
      this.cloning = new Cloning(
        workspace,
        draws,
        clues,
        probes,
        coverage,
        programs,
        sizes,
        scans >= LARGE_PLAN_SCANS,
        firstProductive,
      );
    if (hasManyScans && programs.length > 1) {
      const [{ plan, order }] = programs;
      const sortKeys = outputOf(plan).filter(({ id }) => order.some(({ column }) => column === id));
      const sortedBy = sortKeys.flatMap((column) => clues.fieldsOf(ref(column)));
      this.twinning = new Twinning(groundwork, changes, sortedBy);
    }
    if (scans > workspace.tables.filter(({ scanned }) => scanned).length)
      this.pairCounts = new PairCounts(tests, clues.sizes, workspace, draws, coverage, groundwork.drawFresh);
  }

  /** The plans have just returned rows on the workspace's database. */
  noteProductive(): void {
    this.tuning.consider();
    this.cloning?.consider();
    this.twinning?.consider();
  }
}
