/** Turns a confirmed difference into a witness. */
import { isNumeric } from "../../spec/model/types.js";
import type { SqlType } from "../../spec/model/types.js";
import { compareRows } from "../../spec/program/sorting.js";
import { prepare } from "../../spec/program/prepare/index.js";
import type { Program } from "../../spec/program/program.js";
import { toJson, type Row, type Value } from "../../spec/model/values.js";
import type { JsonRow, Witness } from "../../spec/model/verdict.js";
import { typeDifference } from "./analysis/signature.js";
import type { Counterexample } from "./decide.js";
import { functionValues } from "./function-values.js";
import type { Check } from "./lifecycle.js";
import type { Field } from "./search/workspace.js";
import { confirmDifference, confirmLeftAnswer, type Confirmed } from "./cross-check.js";
import type { Contest } from "./contest.js";
import { padded } from "./judging/equality.js";
import { tieKeys } from "./judging/matcher.js";
import { traceQuery } from "./trace.js";
import { insertsOf, tablesOf } from "./witness-data.js";

function jsonRows(rows: readonly Row[], { output, dialect }: Program): JsonRow[] {
  const shown = (value: Value, type: SqlType): Value =>
    typeof value === "string" && dialect.values.blankPadded ? padded(value, type) : value;
  return rows.map((row) => output.map(({ type }, i) => toJson(shown(row[i], type), type)));
}

/** Whether the limit cuts through a tie, and so may keep other rows than those shown. */
function cutsTie({ left: program }: Contest, { left }: Confirmed): boolean {
  if (!program.slice) return false;
  const { offset, fetch } = program.slice;
  return [offset, offset + fetch].some(
    (cut) => cut > 0 && cut < left.count && compareRows(left, tieKeys(program), cut - 1, cut) === 0,
  );
}

/** Rows of unlike types are never equal, though they may print alike. */
function typesOnly({ left, right }: Contest, rows: Pick<Witness, "left" | "right">): string | undefined {
  const printed = (side: readonly JsonRow[]): string =>
    JSON.stringify(
      side.map((row) => JSON.stringify(row.map((value) => (value === null ? null : String(value))))).sort(),
    );
  if (!right || printed(rows.left) !== printed(rows.right)) return undefined;
  const at = left.output.findIndex(({ type }, i) => {
    const other = right.output[i].type;
    return (
      type.kind !== other.kind &&
      !(isNumeric(type) && isNumeric(other)) &&
      rows.left.some((row) => row[i] !== null)
    );
  });
  return at < 0
    ? undefined
    : typeDifference(left.output[at].name, at, left.output[at].type, right.output[at].type);
}

/**
 * The contest has just judged the workspace's database DIFFERENT, or its right side has raised `rightError`.
 * Throws Disagreement unless SQLite confirms it.
 */
export function counterexampleOf(
  { contest, oracle, session }: Check,
  relevant: ReadonlySet<Field>,
  rightError?: string,
): Counterexample {
  const { executor, pair, workspace } = contest;
  const confirmed = (rightError === undefined ? confirmDifference : confirmLeftAnswer)(contest, session);
  const database = workspace.toDatabase();
  const trial = { seed: workspace.trial.seed, workers: workspace.trial.workers };

  // The search leaves the left side's limit open. A reader wants the query as it was written.
  const whole = contest.left.slice
    ? prepare(pair.left, pair.dialect, {
        side: "left",
        width: contest.left.output.length,
        sharesTies: contest.left.sharesTies,
      })
    : contest.left;
  const leftTrial = contest.left.slice ? trial : confirmed.leftTrial;
  const left = traceQuery(executor, pair.left, whole, database, leftTrial);
  const right =
    pair.right && contest.right && traceQuery(executor, pair.right, contest.right, database, trial);
  const views = new Map([...(left?.views ?? []), ...(right?.views ?? [])].map((view) => [view.name, view]));
  const { offset = 0, fetch = Infinity } = contest.left.slice ?? {};

  const rows = {
    left: jsonRows(confirmed.left.toList().slice(offset, offset + fetch), contest.left),
    right: jsonRows(
      confirmed.sequence.map((row) => confirmed.right.row(row)),
      contest.right ?? contest.left,
    ),
  };
  const orderOnly =
    rightError === undefined &&
    contest.judge.matcher.permitsAsBag(confirmed.left, confirmed.right, confirmed.sequence);
  const types = rightError === undefined && !orderOnly && typesOnly(contest, rows);

  const functions = functionValues(contest);

  const witness: Witness = {
    inserts: insertsOf(workspace),
    rowCount: workspace.rowCount,
    columns: contest.left.output.map(({ name }) => name),
    ...rows,
    confirmedBy: "sqlite",
    ...(session.callbacks.size > 0 && { callbacks: [...session.callbacks].sort() }),
    tables: [...tablesOf(contest, relevant), ...views.values()],
    trial,
    ...(rightError !== undefined && { rightError }),
    ...(functions && { functions }),
    ...(types && { typesOnly: types }),
    ...(orderOnly && { orderOnly }),
    ...((confirmed.leftAnswers > 1 || cutsTie(contest, confirmed)) && { severalAnswers: true }),
    ...(left && { operators: { left: left.tree, ...(right && { right: right.tree }) } }),
    ...(right?.divergesAt !== undefined && { divergesAt: right.divergesAt }),
  };

  const runs = [
    { title: "left", program: 0, trial: leftTrial },
    ...(contest.right && rightError === undefined ? [{ title: "right", program: 1, trial }] : []),
  ];
  if (whole === contest.left) return { witness, script: session.script(database, runs) };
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
