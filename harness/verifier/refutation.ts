/** Turns a confirmed difference into a witness. */
import { compareRows } from "../../spec/program/sorting.js";
import { prepare } from "../../spec/program/prepare/index.js";
import type { Program } from "../../spec/program/program.js";
import { toJson, type Row } from "../../spec/model/values.js";
import type { JsonRow, Witness } from "../../spec/model/verdict.js";
import type { Counterexample } from "./decide.js";
import type { Check } from "./lifecycle.js";
import type { Field } from "./search/workspace.js";
import { confirmDifference, type Confirmed } from "./cross-check.js";
import type { Contest } from "./contest.js";
import { tieKeys } from "./judging/matcher.js";
import { traceQuery } from "./trace.js";
import { insertsOf, tablesOf } from "./witness-data.js";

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

/** The contest has just judged the workspace's database DIFFERENT. Throws Disagreement unless SQLite confirms it. */
export function counterexampleOf(
  { contest, oracle, session }: Check,
  relevant: ReadonlySet<Field>,
): Counterexample {
  const { executor, pair, workspace } = contest;
  const confirmed = confirmDifference(contest, session);
  const database = workspace.toDatabase();
  const trial = { seed: workspace.trial.seed, workers: workspace.trial.workers };

  // The search leaves the left side's limit open. A reader wants the query as it was written.
  const whole = prepare(pair.left, pair.dialect, { side: "left", width: contest.left.output.length });
  const leftTrial = contest.left.slice ? trial : confirmed.leftTrial;
  const left = traceQuery(executor, pair.left, whole, database, leftTrial);
  const right =
    pair.right && contest.right && traceQuery(executor, pair.right, contest.right, database, trial);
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
  const printer = oracle.session(contest.right ? [whole, contest.right] : [whole]);
  try {
    return {
      witness,
      script: printer.script(database, runs),
    };
  } finally {
    printer.close();
  }
}
