/** Has SQLite run what the executor ran. */
import type { OracleSession } from "../../spec/program/backend.js";
import { Rows } from "../../spec/program/rows.js";
import type { Trial } from "../../spec/program/choices.js";
import type { Program } from "../../spec/program/program.js";
import { toJson } from "../../spec/model/values.js";
import type { Contest } from "./contest.js";
import { equalityOf } from "./judging/equality.js";
import { answerTypes, BagMatcher } from "./judging/matcher.js";
import { insertsOf } from "./witness-data.js";

/** relcheck's executor and its oracle gave different answers: a fault of relcheck, never of the plan. */
export class Disagreement extends Error {}

const SHOWN_ROWS = 8;
const SHOWN_INSERTS = 600;

function sameAnswer(program: Program, executor: Rows, oracle: Rows): boolean {
  const matcher = new BagMatcher(answerTypes(program).map((type) => equalityOf(type, type)));
  const positions = Array.from({ length: oracle.count }, (_, row) => row);
  const sortedAlike =
    program.order.length === 0 ||
    positions.every((row) => matcher.sameRow(executor, row, oracle, row, program.output.length));
  return (
    executor.count === oracle.count &&
    sortedAlike &&
    matcher.includes(executor, 0, executor.count, oracle, positions, 0, oracle.count)
  );
}

/** The oracle's answer on the loaded database, which must be the executor's too. */
function agreedAnswer(contest: Contest, session: OracleSession, side: number, trial: Trial): Rows {
  const program = contest.programs[side];
  const executor = (side === 1 && contest.rightRun ? contest.rightRun : contest.leftRun).run(trial);
  const oracle = Rows.of(executor.width, session.run(side, trial));
  if (sameAnswer(program, executor, oracle)) return oracle;
  const types = answerTypes(program);
  const shown = (rows: Rows): string =>
    `${rows.count} rows ${JSON.stringify(
      rows
        .toList()
        .slice(0, SHOWN_ROWS)
        .map((row) => row.map((value, i) => toJson(value, types[i]))),
    )}`;
  const inserts = insertsOf(contest.workspace).replaceAll("\n", " ").slice(0, SHOWN_INSERTS);
  throw new Disagreement(
    `relcheck's executor and SQLite disagree about the ${side === 0 ? "left" : "right"} side, which is a fault in relcheck. ` +
      `The executor gives ${shown(executor)} and SQLite ${shown(oracle)} after: ${inserts}`,
  );
}

/** Checks the executor on the workspace's database, on which both sides ran. */
export function crossCheck(contest: Contest, session: OracleSession): void {
  session.load(contest.workspace.toDatabase());
  contest.programs.forEach((_, side) => agreedAnswer(contest, session, side, contest.workspace.trial));
}

/** SQLite reorders evaluation and so cannot repeat an error. It confirms that the left side has this answer. */
export function confirmLeftAnswer(contest: Contest, session: OracleSession): Confirmed {
  const { trial } = contest.workspace;
  session.load(contest.workspace.toDatabase());
  const left = agreedAnswer(contest, session, 0, trial);
  return { left, leftTrial: trial, leftAnswers: 1, right: new Rows(0), sequence: [] };
}

/** A difference, in SQLite's own rows. */
export interface Confirmed {
  readonly left: Rows;
  readonly leftTrial: Trial;
  readonly leftAnswers: number;
  readonly right: Rows;
  readonly sequence: readonly number[];
}

/** Confirms the difference that the contest has just judged: no answer that SQLite gives for the left side permits the right one's. */
export function confirmDifference(contest: Contest, session: OracleSession): Confirmed {
  const { judge, workspace } = contest;
  const { leftTrials } = judge.evidence;
  session.load(workspace.toDatabase());
  const right = contest.right ? agreedAnswer(contest, session, 1, workspace.trial) : contest.rightRows;
  const answers = leftTrials.map((trial) => agreedAnswer(contest, session, 0, trial));
  const count = judge.sequences.count(right);
  for (let index = 0; index < count; index++) {
    const sequence = judge.sequences.nth(right, index, count).slice(0, right.count);
    if (answers.some((left) => judge.matcher.permits(left, right, sequence))) continue;
    return { left: answers[0], leftTrial: leftTrials[0], leftAnswers: answers.length, right, sequence };
  }
  throw new Disagreement(
    "relcheck's executor found a difference that SQLite does not confirm, which is a fault in relcheck",
  );
}
