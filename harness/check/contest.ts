/** The two sides of a check, compiled over one workspace. */
import { Executable } from "../../reference-impl/executor/index.js";
import { Probes } from "../../reference-impl/executor/probes.js";
import { RunAborted } from "../../reference-impl/executor/runtime/aborts.js";
import { Rows } from "../../reference-impl/executor/runtime/rows.js";
import type { Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { prepare, type Prepared } from "../../spec/model/prepare/index.js";
import type { Query } from "../../spec/model/query.js";
import { Explorer } from "../search/explorer.js";
import { Workspace } from "../search/workspace.js";
import { productiveNode } from "./emptiness.js";
import { DIFFERENT, Judge, SAME, UNSETTLED, type Judgement } from "./judge.js";

export interface Original {
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly left: Query;
}

export interface Pair extends Original {
  readonly right: Query;
}

/** Lower than the executor's own limit: one runaway join should not take the time of thousands of databases. */
const SEARCH_WORK_LIMIT = 200_000;
export const RIGHT_RAISES = "the right side alone raises an error";

export class Contest {
  readonly left: Prepared;
  /** Absent when an engine supplies the right side's rows. */
  readonly right?: Prepared;
  readonly programs: readonly Prepared[];
  readonly workspace: Workspace;
  readonly probes = new Probes();
  readonly explorer: Explorer;
  readonly judge: Judge;
  readonly leftRun: Executable;
  readonly rightRun?: Executable;
  /** Of the latest database. */
  rightRows = new Rows(0);
  productive = false;
  work = 0;
  /** The longest answer so far, before its open limit. */
  mostLeftRows = 0;
  private readonly rightSharesChoices: boolean;
  private readonly productiveProbes: readonly number[];
  private readonly skipReasons = new Map<RunAborted, readonly [string, string]>();

  constructor(
    readonly pair: Original & { readonly right?: Query },
    seed: number,
    everyColumn = false,
  ) {
    const { catalog, dialect, left, right } = pair;
    const width = Math.min(...[left, right ?? left].map(({ plan }) => outputOf(plan).length));
    this.left = prepare(left, dialect, { side: "left", width, openLimit: true });
    this.right = right && prepare(right, dialect, { side: "right", width });
    this.programs = this.right ? [this.left, this.right] : [this.left];
    this.workspace = new Workspace(catalog, dialect, this.programs, everyColumn);
    const options = {
      tableRows: this.workspace.tableRows,
      probes: this.probes,
      workLimit: SEARCH_WORK_LIMIT,
    };
    this.leftRun = new Executable(this.left, options);
    this.rightRun = this.right && new Executable(this.right, options);
    this.judge = new Judge(this.leftRun, this.left, this.right);
    this.explorer = new Explorer(this.workspace, this.programs, this.probes, seed);
    this.rightSharesChoices = right?.sharesChoices === true;
    this.productiveProbes = this.programs.map(({ plan }) => this.rowsProbeOf(productiveNode(plan)));
  }

  private rowsProbeOf(plan: Plan): number {
    const index = this.probes.list.findIndex((probe) => probe.kind === "rows" && probe.node === plan);
    return index < 0 && "input" in plan ? this.rowsProbeOf(plan.input) : index;
  }

  /** Runs the workspace's database. An engine's rows, if given, stand in for the right side. */
  run(engineRows?: Rows): Judgement {
    const { leftRun, rightRun, judge } = this;
    const { trial } = this.workspace;
    let running = leftRun;
    this.productive = false;
    this.work = this.workspace.rowCount + 1;
    try {
      const leftRows = leftRun.run(trial);
      this.work += leftRun.work + leftRows.count;
      // An open limit returns rows that the query does not.
      const { slice } = this.left;
      const productive =
        this.probes.readings[this.productiveProbes[0]] > 0 &&
        (!slice || (leftRows.count > slice.offset && slice.fetch > 0));
      if (rightRun) {
        running = rightRun;
        this.rightRows = rightRun.run(trial);
        this.work += rightRun.work;
        running = leftRun;
      } else this.rightRows = engineRows ?? leftRows;
      this.productive =
        productive || (rightRun !== undefined && this.probes.readings[this.productiveProbes[1]] > 0);
      if (!rightRun && !engineRows) return SAME;

      const judgement = judge.judge(trial, leftRows, this.rightRows);
      this.work += judge.work;
      if (judgement === SAME && leftRows.count > this.mostLeftRows) this.mostLeftRows = leftRows.count;
      return judgement === DIFFERENT && this.rightSharesChoices && rightRun?.chose ? UNSETTLED : judgement;
    } catch (error) {
      if (!(error instanceof RunAborted)) throw error;
      // Unwinding costs about as much as running this many rows.
      this.work += running.work + 50;
      return this.skipReason(error)[running === leftRun ? 0 : 1];
    }
  }

  private skipReason(error: RunAborted): readonly [left: string, right: string] {
    const { message, isDataError } = error;
    const reasons =
      this.skipReasons.get(error) ??
      (isDataError
        ? [`the left side raises an error: ${message}`, `${RIGHT_RAISES}: ${message}`]
        : [message, message]);
    this.skipReasons.set(error, reasons);
    return reasons;
  }
}
