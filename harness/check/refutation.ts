/** Turns a confirmed difference into a verdict with its witness. */
import type { OracleSession } from "../../oracle/index.js";
import { compareRows } from "../../reference-impl/executor/runtime/sorting.js";
import { prepare } from "../../spec/model/prepare/index.js";
import type { Program } from "../../spec/model/program.js";
import { toJson, type Row } from "../../spec/model/values.js";
import type { JsonRow, Outcome, Witness } from "../../spec/model/verdict.js";
import type { Field } from "../search/workspace.js";
import { confirmDifference, type Confirmed } from "./confirm.js";
import type { Contest } from "./contest.js";
import { tieKeys } from "./matcher.js";
import { traceQuery } from "./trace.js";
import { insertsOf, tablesOf } from "./witness-data.js";

export interface Checked extends Outcome {
  /** The witness, as a script for the sqlite3 shell. */
  readonly script?: string;
}

export interface Sessions {
  /** Over the contest's programs. */
  readonly main: OracleSession;
  open(programs: readonly Program[]): OracleSession;
}

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function jsonRows(rows: readonly Row[], { output }: Program): JsonRow[] {
  return rows.map((row) => output.map(({ type }, i) => toJson(row[i], type)));
}

/** Whether the limit cuts through a tie, and so may keep other rows than those shown. */
function cutsTie({ left: program }: Contest, { left }: Confirmed): boolean {
  if (!program.slice) return false;
  const { offset, fetch } = program.slice;
  return [offset, offset + fetch].some(
    (cut) => cut > 0 && cut < left.count && compareRows(left, tieKeys(program), cut - 1, cut) === 0,
  );
}

function reasonFor(witness: Witness): string {
  const where = `on a database of ${plural(witness.rowCount, "row")}${witness.trial.workers > 1 ? ` over ${witness.trial.workers} workers` : ""}`;
  if (witness.orderOnly)
    return `the right side may return its rows in an order that the left side forbids, ${where}`;
  if (witness.left.length === witness.right.length) return `the two sides return different rows ${where}`;
  return `the left side returns ${plural(witness.left.length, "row")} and the right side ${witness.right.length} ${where}`;
}

/** The contest has just judged the workspace's database DIFFERENT. Throws Disagreement unless SQLite confirms it. */
export function refute(contest: Contest, sessions: Sessions, relevant: ReadonlySet<Field>): Checked {
  const { pair, workspace } = contest;
  const confirmed = confirmDifference(contest, sessions.main);
  const database = workspace.toDatabase();
  const trial = { seed: workspace.trial.seed, workers: workspace.trial.workers };

  // The search leaves the left side's limit open. A reader wants the query as it was written.
  const whole = prepare(pair.left, pair.dialect, { side: "left", width: contest.left.output.length });
  const leftTrial = contest.left.slice ? trial : confirmed.leftTrial;
  const left = traceQuery(pair.left, whole, database, leftTrial);
  const right = pair.right && contest.right && traceQuery(pair.right, contest.right, database, trial);
  const views = new Map([...(left?.views ?? []), ...(right?.views ?? [])].map((view) => [view.name, view]));
  const { offset = 0, fetch = Infinity } = contest.left.slice ?? {};

  const witness: Witness = {
    inserts: insertsOf(workspace),
    rowCount: workspace.rowCount,
    columns: contest.left.output.map(({ name }) => name),
    left: jsonRows(confirmed.left.toList().slice(offset, offset + fetch), contest.left),
    right: jsonRows(
      confirmed.sequence.map((row) => confirmed.right.row(row)),
      contest.right ?? contest.left,
    ),
    confirmedBy: "sqlite",
    tables: [...tablesOf(contest, relevant), ...views.values()],
    trial,
    ...(contest.judge.matcher.permitsAsBag(confirmed.left, confirmed.right, confirmed.sequence) && {
      orderOnly: true,
    }),
    ...((confirmed.leftAnswers > 1 || cutsTie(contest, confirmed)) && { severalAnswers: true }),
    ...(left && { operators: { left: left.tree, ...(right && { right: right.tree }) } }),
    ...(right?.divergesAt !== undefined && { divergesAt: right.divergesAt }),
  };

  const runs = [
    { title: "left", program: 0, trial: leftTrial },
    ...(contest.right ? [{ title: "right", program: 1, trial }] : []),
  ];
  const printer = sessions.open(contest.right ? [whole, contest.right] : [whole]);
  try {
    return {
      verdict: "refuted",
      reason: reasonFor(witness),
      databases: 0,
      witness,
      script: printer.script(database, runs),
    };
  } finally {
    printer.close();
  }
}
