/** The two sides of a check, compiled over one workspace. */
import type { Doubt } from "../../spec/model/doubt.js";
import { outputOf } from "../../spec/model/plan.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { RunAborted } from "../../spec/program/aborts.js";
import type { Compiled, Executor } from "../../spec/program/backend.js";
import type { Trial } from "../../spec/program/choices.js";
import { prepare, type Prepared } from "../../spec/program/prepare/index.js";
import { hasWindowsAlike } from "../../spec/program/prepare/window-ties.js";
import { Probes } from "../../spec/program/probes.js";
import { Rows } from "../../spec/program/rows.js";
import { productiveNode } from "./analysis/emptiness.js";
import { caveatsOf, type Caveats } from "./doubts.js";
import { engineRows } from "./engine-rows.js";
import { underEveryInterpretation } from "./interpretations.js";
import { Judge } from "./judging/judge.js";
import { DIFFERENT, SAME, skipsBy, UNSETTLED, type Judgement, type Skip } from "./judging/judgement.js";
import type { CaseDoubt, Original } from "./pair.js";
import { SchemaDoubts } from "./schema-doubts.js";
import { Explorer } from "./search/explorer.js";
import type { EdgeShare } from "./search/odds.js";
import { Workspace } from "./search/workspace.js";

/** Lower than the executor's own limit: one runaway join should not take the time of thousands of databases. */
const SEARCH_WORK_LIMIT = 200_000;
/** A large database gets this much for each row instead. */
const WORK_PER_ROW = 40;
/** Unwinding an error costs about as much as running this many rows, and so does copying a database. */
const DETOUR_WORK = 50;

export interface ContestOptions {
  readonly seed: number;
  /** Lets rows from elsewhere be loaded and checked against the schema whole. */
  readonly everyColumn?: boolean;
  readonly edges?: EdgeShare;
  /** It is another reading of a case, whose own contest weighs the doubts. */
  readonly isReading?: boolean;
}

const abortsOn = (side: "left" | "right"): ((abort: RunAborted) => Skip) =>
  skipsBy((abort) =>
    abort.isDataError
      ? { kind: "raised", side, error: abort.message, abort }
      : { kind: "abandoned", limit: abort.message },
  );

export class Contest {
  readonly left: Prepared;
  /** Absent when an engine supplies the right side's rows. */
  readonly right?: Prepared;
  readonly programs: readonly Prepared[];
  readonly caveats: Caveats;
  readonly workspace: Workspace;
  readonly probes = new Probes();
  readonly explorer: Explorer;
  readonly judge: Judge;
  readonly leftRun: Compiled;
  readonly rightRun?: Compiled;
  /** The schema's doubts that the plans touch, and those that any run has noted. */
  readonly touched = new Set<Doubt>();
  /** Of the latest database. */
  rightRows = new Rows(0);
  productive = false;
  work = 0;
  /** The longest answer so far, before its open limit. */
  mostLeftRows = 0;
  private readonly schemaDoubts?: SchemaDoubts;
  private readonly rightSharesChoices: boolean;
  private readonly productiveProbes: readonly number[];
  private readonly readings = new Map<Original, Contest>();
  private readonly leftAborted = abortsOn("left");
  private readonly rightAborted = abortsOn("right");
  private readonly doubtful = skipsBy((doubt: Doubt) => ({ kind: "doubtful", doubt }));
  readonly engineRaised = skipsBy((error: string) => ({ kind: "raised", side: "right", error }));

  constructor(
    readonly executor: Executor,
    readonly pair: Original,
    { seed, everyColumn = false, isReading = false, edges = pair.right ? "some" : "none" }: ContestOptions,
  ) {
    const { catalog, dialect, left, right } = pair;
    const width = Math.min(...[left, right ?? left].map(({ plan }) => outputOf(plan).length));
    // Where the right side keeps the promise, so does the left, and then both fall alike under one trial.
    const sharesTies = right !== undefined && hasWindowsAlike(right.plan);
    this.left = prepare(left, dialect, { side: "left", width, openLimit: true, sharesTies });
    this.right = right && prepare(right, dialect, { side: "right", width });
    this.programs = this.right ? [this.left, this.right] : [this.left];
    this.caveats = isReading
      ? { doubts: [], assumptions: [] }
      : caveatsOf(pair, this.programs, edges !== "none");
    this.workspace = new Workspace(executor, catalog, dialect, this.programs, everyColumn);
    const options = {
      tableRows: this.workspace.tableRows,
      probes: this.probes,
      workLimit: SEARCH_WORK_LIMIT,
    };
    this.leftRun = executor.compile(this.left, options);
    this.rightRun = this.right && executor.compile(this.right, options);
    this.judge = new Judge(this.leftRun, this.left, this.right);
    this.explorer = new Explorer(this.workspace, this.programs, this.probes, seed, edges);
    if (!isReading)
      this.schemaDoubts = new SchemaDoubts(
        this.workspace,
        this.programs,
        executor,
        this.explorer.constraints,
      );
    this.schemaDoubts?.touched.forEach((doubt) => this.touched.add(doubt));
    this.rightSharesChoices = right?.sharesChoices === true;
    this.productiveProbes = this.programs.map(({ plan }) => this.probes.rowsOf(productiveNode(plan)));
  }

  /** Runs the workspace's database. An engine's answer, if given, stands in for the right side. */
  run(answer?: readonly JsonRow[]): Judgement {
    const judgement = this.compare(answer);
    const { leftRun, rightRun, touched } = this;
    for (let i = 0; i < leftRun.doubts.length; i++) touched.add(leftRun.doubts[i]);
    for (let i = 0; rightRun && i < rightRun.doubts.length; i++) touched.add(rightRun.doubts[i]);
    const doubt = judgement === DIFFERENT && this.doubtAbout(judgement, answer);
    return doubt ? this.doubtful(doubt) : judgement;
  }

  /** Whether no answer of the left side equals these rows, which have the right side's types and come in this order. */
  forbids(rows: Rows): boolean {
    const { trial } = this.workspace;
    const judge = new Judge(this.leftRun, this.left, this.right, true);
    return judge.judge(trial, this.leftRun.run(trial), rows) === DIFFERENT;
  }

  /** Whether the latest run differed on a sound database, so that only the model is in doubt, and an engine can settle it. */
  isSuspect(judgement: Judgement): boolean {
    return (
      judgement.kind === "doubtful" &&
      judgement === this.doubtful(judgement.doubt) &&
      !this.schemaDoubts?.onDatabase()
    );
  }

  /** The doubt, if any, that could explain what the latest run showed. */
  doubtAbout(judgement: Judgement, answer?: readonly JsonRow[]): Doubt | undefined {
    const noted = this.leftRun.doubts[0] ?? this.rightRun?.doubts[0];
    return (
      this.schemaDoubts?.onDatabase() ??
      noted ??
      this.caveats.doubts.find((doubt) => this.explains(doubt, judgement, answer))
    );
  }

  /** Whether some other reading of the case does not fail on this database. */
  private explains({ readings }: CaseDoubt, { kind }: Judgement, answer?: readonly JsonRow[]): boolean {
    if (!readings) return true;
    const database = this.workspace.toDatabase();
    return readings.some((reading) => {
      const other =
        this.readings.get(reading) ?? new Contest(this.executor, reading, { seed: 0, isReading: true });
      this.readings.set(reading, other);
      const blanked = reading.anyFunctions?.blanked ?? [];
      const rows = answer?.map((row) => row.map((value, at) => (blanked.includes(at) ? null : value)));
      other.workspace.load(database, this.workspace.trial);
      const failsAlike = (trial: Trial): boolean => {
        other.workspace.trial = trial;
        const judgement = other.run(rows);
        this.work += other.work + DETOUR_WORK;
        return judgement.kind === kind && !(judgement.kind === "raised" && judgement.side === "left");
      };
      const { trial } = this.workspace;
      return !(reading.anyFunctions ? underEveryInterpretation(trial, failsAlike) : failsAlike(trial));
    });
  }

  private compare(answer?: readonly JsonRow[]): Judgement {
    const { leftRun, rightRun, judge } = this;
    const { trial } = this.workspace;
    this.productive = false;
    this.work = this.workspace.rowCount + 1;
    const byRows = WORK_PER_ROW * this.work;
    leftRun.workLimit = byRows > SEARCH_WORK_LIMIT ? byRows : SEARCH_WORK_LIMIT;
    if (rightRun) rightRun.workLimit = leftRun.workLimit;
    const leftRows = leftRun.attempt(trial);
    if (!(leftRows instanceof Rows)) return this.aborted(leftRun, leftRows);
    this.work += leftRun.work + leftRows.count;
    // An open limit returns rows that the query does not.
    const { slice } = this.left;
    const productive =
      this.probes.readings[this.productiveProbes[0]] > 0 &&
      (!slice || (leftRows.count > slice.offset && slice.fetch > 0));
    if (rightRun) {
      const rightRows = rightRun.attempt(trial);
      if (!(rightRows instanceof Rows)) return this.aborted(rightRun, rightRows);
      this.rightRows = rightRows;
      this.work += rightRun.work;
    }
    try {
      if (!rightRun) this.rightRows = answer ? engineRows(answer, this.left) : leftRows;
      this.productive =
        productive || (rightRun !== undefined && this.probes.readings[this.productiveProbes[1]] > 0);
      if (!rightRun && !answer) return SAME;

      const judgement = judge.judge(trial, leftRows, this.rightRows, this.rightRun?.coincidence);
      this.work += judge.work;
      if (judgement === SAME && leftRows.count > this.mostLeftRows) this.mostLeftRows = leftRows.count;
      return judgement === DIFFERENT && this.rightSharesChoices && rightRun?.chose ? UNSETTLED : judgement;
    } catch (error) {
      if (!(error instanceof RunAborted)) throw error;
      return this.aborted(leftRun, error);
    }
  }

  private aborted(run: Compiled, abort: RunAborted): Skip {
    this.work += run.work + DETOUR_WORK;
    return run === this.leftRun ? this.leftAborted(abort) : this.rightAborted(abort);
  }
}
