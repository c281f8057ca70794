/**
 * Reaches thresholds that take many rows. It searches the pair with its thresholds scaled down, learns at a
 * middle scale which rows to repeat, and only then runs the pair itself on a large database.
 */
import { SAW_FALSE, SAW_TRUE } from "../../spec/program/probes.js";
import type { Plan, WindowCall } from "../../spec/model/plan.js";
import type { Query } from "../../spec/model/query.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { Contest } from "./contest.js";
import { DIFFERENT, SAME, type Judgement } from "./judging/judgement.js";
import { comparesWith } from "./search/aims.js";
import { BOTH_OUTCOMES } from "./search/coverage.js";
import { LARGEST_SIZE } from "./search/growth.js";
import { Shrinker } from "./search/shrink.js";
import { stretch, type Recipe } from "./search/stretching.js";
import { NARROWED_GAP, Scale, thresholdsOf } from "./search/thresholds.js";
import type { Snapshot } from "./search/workspace.js";
import type { Tally } from "./tally.js";

/** It leaves room for a page that starts at 100,000. A limit beyond it is reported as never binding. */
const LARGEST_THRESHOLD = 120_000;
/** Where a window takes time in the square of its partition's rows. */
const LARGEST_WITH_FRAMES = 2500;
/** An engine must load each database anew, and may join by trying every combination of rows. */
const FOR_ENGINES = { threshold: 12_000, rows: 40_000, combinations: 10_000_000 };
const FRAMELESS = ["row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead"];
const WIDEST_QUICK_FRAME = 50;

/** Growth as a rule bridges a gap of this many rows between thresholds. */
const MODEST_GAP = 10;

/** The search of the scaled-down pair. */
const BUDGET = { databases: 10_000, work: 1_200_000, differences: 5 };
/** The search for a way to repeat rows, for each small database. It starts with the simplest. */
const RECIPES = { count: 2000, work: 400_000, plainUntil: 0.3, mostStretches: 4 };
/** The pair's own runs: in all, for one difference, and for what only a large database reaches. */
export const LARGE_RUNS = { most: 10, perDifference: 3, forCoverage: 2 };
/** In rows. SQLite takes seconds over more, which only a witness is worth. */
const LARGEST_SAMPLE = 5000;
const EFFORT = { trials: 4, leaps: 100, valueAttempts: 400 };

/** What a gap gets back at the middle scale. The gaps differ, so that one does not pass for another. */
const middleGain = (loss: number, gap: number): number => Math.min(loss, 7 + 5 * gap);

/** What a run can reach beside its probes, which go by their positions. */
const RETURNS_ROWS = -1;
const PASSES_OPEN_LIMIT = -2;

/** Whether the run that a contest has just judged is one to keep. */
type Goal = (contest: Contest, judgement: Judgement) => boolean;

/** The search that the large runs are made for. */
interface Host {
  hasRows(): boolean;
  /** Whether the database in the workspace is to be run. */
  accepts(): boolean;
  record(judgement: Judgement): void;
}

function isSlowWindow(node: Plan): boolean {
  if (node.kind !== "window") return false;
  const { unit, start, end, exclude } = node.frame;
  const grows = start === -Infinity && [0, Infinity].includes(end);
  const isQuick = !exclude && (grows || (unit === "rows" && end - start <= WIDEST_QUICK_FRAME));
  const isNear = ({ args: [, offset], ignoreNulls }: WindowCall): boolean =>
    !ignoreNulls && !(offset?.kind === "literal" && Math.abs(Number(offset.value)) > WIDEST_QUICK_FRAME);
  const keepsOneValue = ({ fn, args, distinct }: WindowCall): boolean =>
    !distinct && (["count", "min", "max"].includes(fn) || (fn === "sum" && args[0].type.kind === "integer"));
  return !node.calls.every((call) =>
    FRAMELESS.includes(call.fn) ? isNear(call) : isQuick && keepsOneValue(call),
  );
}

const largestIn = (plans: readonly Plan[]): number =>
  plans.some((plan) => nodesOf(plan).some(isSlowWindow)) ? LARGEST_WITH_FRAMES : LARGEST_THRESHOLD;

function passesOpenLimit(contest: Contest): boolean {
  const { slice } = contest.left;
  // Until an engine answers, the left side's rows stand in for its own.
  const mostLeftRows = Math.max(contest.mostLeftRows, contest.right ? 0 : contest.rightRows.count);
  return (
    slice !== undefined && mostLeftRows > slice.offset + (Number.isFinite(slice.fetch) ? slice.fetch : 0)
  );
}

function judged(contest: Contest): Judgement {
  contest.explorer.place();
  contest.explorer.coverage.clearReadings();
  contest.mostLeftRows = 0;
  return contest.run();
}

class Miniature {
  private readonly small: Contest;
  private readonly middleGains: readonly number[];
  private middle?: Contest;

  constructor(
    private readonly real: Contest,
    private readonly host: Host,
    private readonly scale: Scale,
    public largeRuns: number,
  ) {
    this.small = this.scaled([]);
    this.middleGains = scale.losses.map(middleGain);
  }

  private scaled(regained: readonly number[]): Contest {
    const { executor, pair, explorer } = this.real;
    const side = (query: Query): Query => ({ ...query, plan: this.scale.apply(query.plan, regained) });
    const scaled = { ...pair, left: side(pair.left), right: pair.right && side(pair.right) };
    return new Contest(executor, scaled, {
      seed: explorer.draws.random.bits(),
      isReading: true,
      edges: "none",
    });
  }

  /** Returns whether it left a database on which the real pair differs in that pair's workspace. */
  search(forCoverage: number): boolean {
    const { small } = this;
    const { explorer, workspace } = small;
    const finds: { readonly database: Snapshot; readonly reached: readonly number[] }[] = [];
    let [work, differences] = [0, 0];
    for (
      let run = 0;
      run < BUDGET.databases && work < BUDGET.work && differences < BUDGET.differences;
      run++
    ) {
      explorer.next();
      small.mostLeftRows = 0;
      const judgement = small.run();
      work += small.work;
      const novel = explorer.observe(judgement === SAME, small.productive, small.work);
      const reached = novel ? this.newlyReached(small) : [];
      if (reached.length > 0) finds.push({ database: workspace.snapshot(), reached });
      if (judgement !== DIFFERENT) continue;
      differences++;
      if (this.enlarge((_, outcome) => outcome === DIFFERENT, LARGE_RUNS.perDifference)) return true;
    }
    for (let round = 0; round < forCoverage && finds.length > 0; round++) {
      const open = finds.map(({ reached }) => reached.filter((each) => this.isOpen(each)));
      const best = open.reduce((most, each, at) => (each.length > open[most].length ? at : most), 0);
      if (open[best].length === 0) break;
      workspace.restore(finds.splice(best, 1)[0].database);
      const reaches: Goal = (contest, judgement) =>
        judgement === SAME && open[best].every((each) => this.hasReached(contest, each));
      if (this.enlarge(reaches, 1)) return true;
    }
    return false;
  }

  /** Whether the real pair has yet to reach it. */
  private isOpen(target: number): boolean {
    const { real } = this;
    if (target === RETURNS_ROWS) return !this.host.hasRows();
    if (target === PASSES_OPEN_LIMIT) return !passesOpenLimit(real);
    const ever = real.explorer.coverage.ever[target];
    return real.probes.list[target].kind === "rows" ? ever === 0 : (ever & BOTH_OUTCOMES) !== BOTH_OUTCOMES;
  }

  /** Whether the contest's latest run reached what the real pair has not. */
  private hasReached(contest: Contest, target: number): boolean {
    if (target === RETURNS_ROWS) return contest.productive;
    if (target === PASSES_OPEN_LIMIT) return passesOpenLimit(contest);
    const { probes, explorer } = this.real;
    const reading = contest.probes.readings[target];
    if (probes.list[target].kind === "rows") return reading > 0;
    return (reading & BOTH_OUTCOMES & ~explorer.coverage.ever[target]) !== 0;
  }

  private newlyReached(contest: Contest): number[] {
    return [RETURNS_ROWS, PASSES_OPEN_LIMIT, ...this.real.probes.list.keys()].filter(
      (target) => this.isOpen(target) && this.hasReached(contest, target),
    );
  }

  /** The small pair's database meets the goal. Returns whether an enlarged one shows a real difference. */
  private enlarge(goal: Goal, tries: number): boolean {
    const { small, scale } = this;
    const found = small.workspace.snapshot();
    const steps = new Shrinker(small.explorer, EFFORT).shrink();
    for (let step = steps.next(true); !step.done;) step = steps.next(goal(small, judged(small)));
    const database = small.workspace.snapshot();
    small.workspace.restore(found);
    let tried = 0;
    for (const recipe of this.recipes(database, goal)) {
      let judgement = this.runLarge(database, recipe, scale.losses);
      // A join that pairs each copy with every other needs only the root of their number.
      if (judgement?.kind === "abandoned")
        judgement = this.runLarge(
          database,
          recipe,
          scale.losses.map((loss) => Math.ceil(Math.sqrt(loss))),
        );
      if (judgement === DIFFERENT) return true;
      if (++tried >= tries || this.largeRuns >= LARGE_RUNS.most) break;
    }
    return false;
  }

  /** The ways to repeat rows under which the goal still holds at the middle scale. */
  private *recipes(database: Snapshot, goal: Goal): Generator<Recipe> {
    const middle = (this.middle ??= this.scaled(this.middleGains));
    const { random } = middle.explorer.draws;
    for (let count = 0, work = 0; count < RECIPES.count && work < RECIPES.work; count++) {
      const spent = Math.max(count / RECIPES.count, work / RECIPES.work);
      const recipe = {
        seed: random.bits(),
        stretches:
          count === 0 ? 0 : 1 + random.below(1 + Math.floor(Math.sqrt(spent) * RECIPES.mostStretches)),
        // A limit on each worker binds only once every worker's share has passed it.
        factors: spent < RECIPES.plainUntil ? [1] : [1, 2, database.trial.workers + 1],
      };
      if (!load(middle, database, recipe, this.middleGains)) continue;
      const holds = goal(middle, judged(middle));
      work += middle.work;
      if (holds) yield recipe;
    }
  }

  private runLarge(database: Snapshot, recipe: Recipe, gains: readonly number[]): Judgement | undefined {
    const { real, host } = this;
    if (this.largeRuns++ >= LARGE_RUNS.most || !load(real, database, recipe, gains) || !host.accepts())
      return undefined;
    const { mostLeftRows } = real;
    const judgement = judged(real);
    real.mostLeftRows = Math.max(real.mostLeftRows, mostLeftRows);
    if (judgement === SAME || judgement === DIFFERENT) real.explorer.coverage.record(real.productive);
    if (judgement === SAME && real.productive) real.explorer.noteProductive();
    host.record(judgement);
    return judgement;
  }
}

/** Returns whether the rows fit the schema. */
function load(
  { workspace, explorer }: Contest,
  database: Snapshot,
  recipe: Recipe,
  gains: readonly number[],
): boolean {
  workspace.restore(database);
  return stretch(workspace, explorer.draws, recipe, gains) && explorer.constraints.violation() === undefined;
}

/** Whether a comparison with one of the thresholds has so far gone only one way. */
function isStuckAt({ probes, explorer }: Contest, thresholds: readonly number[]): boolean {
  return probes.list.some(
    (probe, at) =>
      probe.kind === "predicate" &&
      [SAW_TRUE, SAW_FALSE].includes(explorer.coverage.ever[at] & BOTH_OUTCOMES) &&
      thresholds.some((each) => comparesWith(probe.expr, each)),
  );
}

/** An outermost limit that both sides share hides nothing from small databases, and growth reaches a modest one. */
function needsMiniature({ left }: Contest, sides: readonly (readonly number[])[]): boolean {
  const { offset = Infinity, fetch = 0 } = left.slice ?? {};
  const isShared = (thresholds: readonly number[]): boolean =>
    thresholds.length === 1 && thresholds[0] === fetch;
  return !(offset === 0 && fetch <= LARGEST_SIZE && sides.every(isShared));
}

function hostOf(tally: Tally, sample: () => void): Host {
  const { contest } = tally;
  return {
    hasRows: () => tally.productive > 0,
    accepts: () => true,
    record(judgement) {
      const { work } = tally;
      tally.count(judgement);
      // These few runs have a budget of their own.
      tally.work = work;
      const isFirst = judgement === SAME && contest.productive && tally.productive === 1;
      if (isFirst && contest.workspace.rowCount <= LARGEST_SAMPLE) sample();
    },
  };
}

/** Returns whether it found a difference, which it then leaves in the workspace. Otherwise the workspace is as it was. */
export function searchMiniature(tally: Tally, sample: () => void): boolean {
  const { contest } = tally;
  const { pair, workspace } = contest;
  const plans = [pair.left, pair.right ?? pair.left].map(({ plan }) => plan);
  const sides = plans.map(thresholdsOf);
  const thresholds = sides.flat();
  const widestKept = isStuckAt(contest, thresholds) ? NARROWED_GAP : MODEST_GAP;
  const largest = largestIn(plans);
  const scale = new Scale(thresholds, widestKept, largest);
  if (scale.losses.length === 0 || workspace.tables.length === 0 || !needsMiniature(contest, sides))
    return false;
  const before = workspace.snapshot();
  // Among many thresholds, one that the rewrite changed takes the fewest rows when it is scaled on its own.
  const changed = contest.explorer.findTests().filter(({ isChanged }) => isChanged);
  const focus = new Scale(
    thresholds.filter((each) => changed.some(({ expr }) => comparesWith(expr, each))),
    widestKept,
    largest,
  );
  const isNarrower = focus.losses.length > 0 && focus.losses.length < scale.losses.length;
  const host = hostOf(tally, sample);
  const first = isNarrower ? new Miniature(contest, host, focus, 0) : undefined;
  if (first?.search(0)) return true;
  const spent = Math.min(first?.largeRuns ?? 0, LARGE_RUNS.most);
  if (new Miniature(contest, host, scale, spent).search(LARGE_RUNS.forCoverage)) return true;
  workspace.restore(before);
  return false;
}

/** Large databases that reach what small ones have not, for an engine to run. The workspace is left as it was. */
export function largeDatabases(tally: Tally): Snapshot[] {
  const { contest } = tally;
  const { pair, workspace } = contest;
  const { plan } = pair.left;
  const largest = Math.min(largestIn([plan]), FOR_ENGINES.threshold);
  const thresholds = thresholdsOf(plan);
  if (workspace.tables.length === 0 || !thresholds.some((each) => each > LARGEST_SIZE && each <= largest))
    return [];
  const scans = nodesOf(contest.left.plan).flatMap((node) =>
    node.kind === "scan" ? (workspace.dataOf(node.table) ?? []) : [],
  );
  const [before, found] = [workspace.snapshot(), [] as Snapshot[]];
  const host: Host = {
    hasRows: () => tally.productive > 0 || found.length > 0,
    accepts: () =>
      workspace.rowCount <= FOR_ENGINES.rows &&
      scans.reduce((product, { rows }) => product * Math.max(rows.count, 1), 1) <= FOR_ENGINES.combinations,
    record: (judgement) => void (judgement === SAME && found.push(workspace.snapshot())),
  };
  new Miniature(contest, host, new Scale(thresholds, MODEST_GAP, largest), 0).search(LARGE_RUNS.forCoverage);
  workspace.restore(before);
  return found;
}
