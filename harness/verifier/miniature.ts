/**
 * Reaches thresholds that take many rows. It searches the pair with its thresholds scaled down, learns at a
 * middle scale which rows to repeat, and only then runs the pair itself on a large database.
 */
import type { Query } from "../../spec/model/query.js";
import { Contest } from "./contest.js";
import { DIFFERENT, SAME, type Judgement } from "./judging/judgement.js";
import { BOTH_OUTCOMES } from "./search/coverage.js";
import { Shrinker } from "./search/shrink.js";
import { stretch, type Recipe } from "./search/stretching.js";
import type { Scale } from "./search/thresholds.js";
import type { Snapshot } from "./search/workspace.js";

/** The search of the scaled-down pair. */
const BUDGET = { databases: 10_000, work: 1_200_000, differences: 5 };
/** The search for a way to repeat rows, for each small database. It starts with the simplest. */
const RECIPES = { count: 2000, work: 400_000, plainUntil: 0.3, mostStretches: 4 };
/** The pair's own runs: in all, for one difference, and for what only a large database reaches. */
export const LARGE_RUNS = { most: 10, perDifference: 3, forCoverage: 2 };
const EFFORT = { trials: 4, leaps: 100, valueAttempts: 400 };

/** What a gap gets back at the middle scale. The gaps differ, so that one does not pass for another. */
const middleGain = (loss: number, gap: number): number => Math.min(loss, 7 + 5 * gap);

/** What a run can reach beside its probes, which go by their positions. */
const RETURNS_ROWS = -1;
const PASSES_OPEN_LIMIT = -2;

/** Whether the run that a contest has just judged is one to keep. */
type Goal = (contest: Contest, judgement: Judgement) => boolean;

/** The search that the large runs are made for. */
export interface Host {
  hasRows(): boolean;
  /** Whether the database in the workspace is to be run. */
  accepts(): boolean;
  record(judgement: Judgement): void;
}

export function passesOpenLimit(contest: Contest): boolean {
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

export class Miniature {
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
