/** Decides which database to try next: a fresh one, or a variation of one that reached something new. */
import { nodesOf } from "../../../spec/model/traverse.js";
import type { Probes } from "../../../spec/program/probes.js";
import type { Program } from "../../../spec/program/program.js";
import { comparesWith, changesOf, type Aim, type Changes } from "./aims.js";
import { Builder } from "./builder.js";
import { Clues } from "./clues.js";
import { Constraints } from "./constraints.js";
import { Coverage } from "./coverage.js";
import { Draws, WORKER_DRAWS } from "./draws.js";
import { Edges } from "./edges.js";
import { Focus } from "./focus.js";
import { Frontier } from "./frontier.js";
import { grow, sizesWorthTrying } from "./growth.js";
import { mutate } from "./mutations.js";
import {
  AFFORDABLE_ROWS,
  AIMING,
  BUILDING,
  CHANCE,
  COSTLY_SHARE,
  COSTLY_WORK,
  EDGE_ODDS,
  FRESH_BELOW,
  FRONTIER_FROM,
  GROW_BELOW,
  GROWTH_SHARE,
  LARGE_PLAN_SCANS,
  MOST_MUTATIONS,
  MOST_ROWS_PER_TABLE,
  MOST_ROWS_TO_GROW_AGAIN,
  QUICK_RUNS,
  RUNAWAY_WORK,
  SPARSENESS,
  TWINNING_SHARE,
  WORKER_COUNTS,
  type EdgeShare,
} from "./odds.js";
import { placer } from "./placement.js";
import { Random } from "./random.js";
import { Steering } from "./steering.js";
import { storedZerosOf } from "./stored-zeros.js";
import type { Twinning } from "./twinning.js";
import type { Snapshot, Workspace } from "./workspace.js";

export class Explorer {
  readonly draws: Draws;
  readonly constraints: Constraints;
  readonly coverage: Coverage;
  readonly distributed: boolean;
  readonly place: () => void;
  readonly findChanges: () => Changes;
  private readonly random: Random;
  private readonly steering: Steering;
  private readonly frontier: Frontier;
  private readonly edges: Edges;
  private readonly edgeOdds: (typeof EDGE_ODDS)[EdgeShare];
  private readonly builder: Builder;
  private readonly startFocus: () => Focus;
  readonly scans: number;
  private readonly sizes: readonly number[];
  private readonly steps: Generator<void>;
  private readonly cheapFinds: Snapshot[] = [];
  private readonly productiveFinds: Snapshot[] = [];
  private readonly costlyFinds: Snapshot[] = [];
  private firstProductive?: Snapshot;
  private runs = 0;
  private totalWork = 0;
  private costlyWork = 0;
  private runawayWork = 0;
  private growthWork = 0;
  private twinningWork = 0;
  private lastWork = 0;
  private growing = false;
  private wasProductive = false;
  private nextBuild = BUILDING.afterRuns;
  private buildPause = BUILDING.firstPause;
  private nextAim = AIMING.afterRuns;
  private aimPause = AIMING.firstPause;
  private focus?: Focus;
  /** The chance, in percent, that a fresh table gets one row. It rises where joins multiply rows. */
  private sparseness = 0;

  /** The probes are those of the programs, which are already compiled. */
  constructor(
    readonly workspace: Workspace,
    programs: readonly Program[],
    probes: Probes,
    seed: number,
    edgeShare: EdgeShare = "some",
  ) {
    this.edgeOdds = EDGE_ODDS[edgeShare];
    const clues = new Clues(workspace, programs);
    this.random = new Random(seed);
    this.draws = new Draws(clues, this.random);
    this.edges = new Edges(clues, this.draws, storedZerosOf(programs), new Random(~seed));
    this.constraints = new Constraints(workspace);
    this.coverage = new Coverage(probes);
    this.steering = new Steering(probes, this.coverage, clues, this.draws);
    this.frontier = new Frontier(probes, this.coverage, workspace);
    const plans = programs.map(({ plan }) => plan);
    this.builder = new Builder(workspace, this.draws, plans);
    this.findChanges = () => changesOf(probes, plans, clues);
    this.scans = Math.max(...plans.map((plan) => nodesOf(plan).filter(({ kind }) => kind === "scan").length));
    this.sizes = sizesWorthTrying(clues.sizes, this.scans > workspace.tables.length);
    this.startFocus = () => {
      const { draws, coverage, steering, scans, sizes, firstProductive } = this;
      const drawFresh = (mostRows: number): void => this.drawFresh(mostRows);
      return new Focus({
        programs,
        probes,
        clues,
        draws,
        coverage,
        steering,
        scans,
        sizes,
        firstProductive,
        drawFresh,
        ranAway: () => this.lastWork > RUNAWAY_WORK,
      });
    };
    this.distributed = programs.some((program) => program.distributed);
    this.place = placer(workspace, programs);
    this.steps = this.strategy();
  }

  /** Puts the next database, which satisfies the schema, into the workspace. */
  next(): void {
    this.steps.next();
    this.constraints.repair(this.draws);
    this.place();
    this.coverage.clearReadings();
  }

  /** Learns from running the database, and returns whether it reached anything new. */
  observe(compared: boolean, productive: boolean, work: number): boolean {
    this.runs++;
    this.lastWork = work;
    this.totalWork += work;
    const costly = this.growing || work > COSTLY_WORK;
    if (costly) this.costlyWork += work;
    if (this.growing) this.growthWork += work;
    if (work > RUNAWAY_WORK) this.runawayWork += work;
    if (!compared) return false;
    this.wasProductive ||= productive;
    const novel = this.coverage.record(productive);
    this.frontier.update();
    if (productive) this.noteProductive();
    else this.focus?.cloning?.considerUnproductive();
    if (!novel) return false;
    const snapshot = this.workspace.snapshot();
    (costly ? this.costlyFinds : this.cheapFinds).push(snapshot);
    if (productive && !costly) this.productiveFinds.push(snapshot);
    if (productive) this.firstProductive ??= snapshot;
    return true;
  }

  /** The plans have just returned rows on the workspace's database. */
  noteProductive(): void {
    this.focus?.noteProductive();
  }

  private *strategy(): Generator<void> {
    const { random, workspace, draws, cheapFinds, productiveFinds, costlyFinds } = this;
    for (;;) {
      const roll = random.below(100);
      const affordable = this.costlyWork <= COSTLY_SHARE * this.totalWork;
      this.growing = false;
      if (this.age >= this.nextBuild) yield* this.build(affordable);
      if (this.age >= this.nextAim) yield* this.aim(affordable);
      if (this.focus && this.scans >= AIMING.manyScans && random.percent(CHANCE.tune))
        yield* this.focus.tuning.tune();
      if (this.focus?.cloning && random.percent(CHANCE.clone))
        yield* this.focus.cloning.clone(this.frontier.pick(random));
      if (this.focus?.twinning?.hasBase) yield* this.twin(this.focus.twinning);
      if (cheapFinds.length === 0 || workspace.tables.length === 0 || roll < FRESH_BELOW) {
        this.drawFresh();
        yield;
        if (this.lastWork > COSTLY_WORK)
          this.sparseness = Math.min(SPARSENESS.most, this.sparseness + SPARSENESS.afterCostly);
        else if (this.sparseness > 0) this.sparseness--;
      } else if (
        (affordable || this.isGrowthStarved) &&
        roll < (this.sizes.length > 0 ? GROW_BELOW.withThresholds : GROW_BELOW.without)
      ) {
        this.growing = true;
        const again = affordable && costlyFinds.length > 0 && random.percent(CHANCE.resumeCostly);
        this.resume(
          again
            ? costlyFinds
            : productiveFinds.length > 0 && random.percent(CHANCE.growProductive)
              ? productiveFinds
              : cheapFinds,
        );
        if (!again || (workspace.rowCount < MOST_ROWS_TO_GROW_AGAIN && random.percent(CHANCE.growAgain)))
          grow(workspace, draws, this.sizes, workspace.trial.workers);
        if (again || random.percent(CHANCE.mutateGrown)) mutate(workspace, draws);
        yield;
      } else {
        const closest = roll >= FRONTIER_FROM ? this.frontier.pick(random) : undefined;
        if (closest && (affordable || closest.rowCount < AFFORDABLE_ROWS)) workspace.restore(closest);
        else this.resume(cheapFinds);
        // Steering needs the operands of a run, and works best from a find that is still intact.
        const intact = this.steering.hasTargets && random.percent(CHANCE.steerIntact);
        for (let changes = intact ? 0 : 1 + random.below(MOST_MUTATIONS); changes > 0; changes--)
          mutate(workspace, draws);
        yield;
        if (intact) yield* this.steering.steer(this.runs > QUICK_RUNS);
      }
      if (
        this.steering.hasTargets &&
        (affordable || this.lastWork <= COSTLY_WORK) &&
        random.percent(CHANCE.steerAfterStep)
      )
        yield* this.steering.steer(this.runs > QUICK_RUNS);
      while (this.isDueForEdges()) {
        this.edges.sprinkle();
        yield;
      }
    }
  }

  /** Varying one runaway database could otherwise take all the work that costly ones get. */
  private get isGrowthStarved(): boolean {
    return this.sizes.length > 0 && this.runawayWork > 0 && this.growthWork < GROWTH_SHARE * this.totalWork;
  }

  /** Where runs are so costly that they are few, work is the better clock. */
  private get age(): number {
    const byWork = (this.totalWork * BUILDING.afterRuns) / BUILDING.afterWork;
    return byWork > this.runs ? byWork : this.runs;
  }

  private *build(affordable: boolean): Generator<void> {
    const { coverage, scans } = this;
    if (scans === 0 || (scans < BUILDING.manyScans && !coverage.hasGaps)) {
      this.nextBuild = Infinity;
      return;
    }
    const before = coverage.progress;
    // In a large plan every run is costly, and its first row may still need a threshold to be met.
    const mayRepeat =
      affordable || (!this.wasProductive && this.runawayWork <= COSTLY_SHARE * this.totalWork);
    const sizes = mayRepeat ? this.sizes : [];
    yield* this.buildPath(sizes);
    const growth = BUILDING.growth[this.wasProductive ? "withRows" : "withoutRows"];
    this.buildPause =
      coverage.progress > before ? BUILDING.firstPause : this.buildPause * (1 + growth / scans);
    this.nextBuild = this.age + this.buildPause;
  }

  private *buildPath(sizes: readonly number[], aim?: Aim): Generator<void> {
    this.workspace.trial = this.drawTrial();
    for (const steps = this.builder.build(sizes, aim); !steps.next().done;) {
      this.constraints.supplyParents(this.draws);
      yield;
      // Each further twin would cost more still.
      if (this.lastWork > RUNAWAY_WORK) return;
    }
  }

  /** Builds rows for a test that the rewrite changed, or for an outcome that a test has never had. */
  private *aim(affordable: boolean): Generator<void> {
    const { random, scans } = this;
    const { aims, tuning, cloning, pairCounts } = (this.focus ??= this.startFocus());
    const aim = aims.pick(random);
    const mayRepeat = affordable || aim?.test.isChanged;
    if (aim)
      yield* this.buildPath(
        mayRepeat ? this.sizes.filter((size) => comparesWith(aim.test.expr, size)) : [],
        aim,
      );
    yield* tuning.tune();
    if (cloning) yield* cloning.clone(this.frontier.pick(random));
    if (pairCounts) yield* pairCounts.meet();
    this.aimPause *= 1 + AIMING.growth / scans;
    this.nextAim = this.age + this.aimPause;
  }

  private *twin(twinning: Twinning): Generator<void> {
    const { usual, largePlan } = TWINNING_SHARE;
    while (this.twinningWork < (this.scans < LARGE_PLAN_SCANS ? usual : largePlan) * this.totalWork) {
      const { totalWork, costlyWork } = this;
      yield* twinning.twin();
      this.twinningWork += this.totalWork - totalWork;
      // It has a share of its own.
      this.costlyWork = costlyWork;
    }
  }

  private isDueForEdges(): boolean {
    const { edges, edgeOdds, runs, lastWork } = this;
    return (
      edges.exist &&
      runs >= edgeOdds.afterRuns &&
      lastWork <= COSTLY_WORK &&
      edges.random.percent(edgeOdds.percent)
    );
  }

  /** Later finds reach deeper, so they are resumed more often. */
  private resume(finds: readonly Snapshot[]): void {
    const { random } = this;
    this.workspace.restore(finds[Math.max(random.below(finds.length), random.below(finds.length))]);
    if (random.percent(CHANCE.redrawTrial)) this.redrawTrial();
  }

  drawFresh(mostRows = this.random.pick(MOST_ROWS_PER_TABLE)): void {
    const { random, draws } = this;
    const { tables } = this.workspace;
    draws.shuffle();
    const emptyChance = random.percent(CHANCE.allowEmptyTables) ? CHANCE.emptyTable : 0;
    for (let i = 0; i < tables.length; i++) {
      tables[i].rows.count = 0;
      const roll = random.below(100);
      const count = roll < emptyChance ? 0 : roll >= 100 - this.sparseness ? 1 : 1 + random.below(mostRows);
      draws.addRows(tables[i], count);
    }
    this.workspace.trial = this.drawTrial();
  }

  private drawTrial(): Workspace["trial"] {
    return { seed: this.random.bits(), workers: this.distributed ? this.random.pick(WORKER_COUNTS) : 1 };
  }

  /** Keeps the rows, and draws every arbitrary choice again. */
  redrawTrial(): void {
    this.workspace.trial = this.drawTrial();
    if (!this.distributed) return;
    for (const { rows } of this.workspace.tables) {
      for (let row = 1; row <= rows.count; row++)
        rows.cells[row * rows.width - 1] = this.random.below(WORKER_DRAWS);
    }
  }
}
