/** Tries a witness on a real engine. */
import type { Witness } from "../../spec/model/verdict.js";
import type { Database } from "../../spec/program/program.js";
import type { Rows } from "../../spec/program/rows.js";
import type { Contest } from "./contest.js";
import type { Reproduction } from "./decide.js";
import { engineRows } from "./engine-rows.js";
import { equalityOf } from "./judging/equality.js";
import { BagMatcher } from "./judging/matcher.js";
import type { Confirmer } from "./pair.js";
import { Random } from "./search/random.js";
import { loadRows } from "./witness-data.js";

/** A cluster hashes and races in its own way, so a witness that needs luck is dealt to its workers this often. */
const DEALS = 24;
const DEALT_WORKERS = 4;

function dealtAnew(database: Database, random: Random): Database {
  return new Map(
    [...database].map(([table, rows]) => [
      table,
      rows.map((row) => ({ ...row, worker: random.below(DEALT_WORKERS) })),
    ]),
  );
}

function sameRows({ left, right = left }: Contest, a: Rows, b: Rows, inOrder: boolean): boolean {
  const lenient = { text: left.dialect.implicitTextCasts };
  const matcher = new BagMatcher(
    left.output.map(({ type }, i) => equalityOf(type, right.output[i].type, lenient)),
  );
  const positions = Array.from({ length: b.count }, (_, row) => row);
  if (a.count !== b.count) return false;
  return inOrder
    ? positions.every((row) => matcher.sameRow(a, row, b, row))
    : matcher.includes(a, 0, a.count, b, positions, 0, b.count);
}

/** Whether the right side's rows on the witness hang on choices that an engine makes for itself. */
function needsLuck({ rightRun }: Contest, { trial, orderOnly }: Witness): boolean {
  return trial.workers > 1 || orderOnly === true || rightRun?.chose === true;
}

/** Why the engine shows no difference. Undefined if it shows one. */
async function whyNoDifference(
  contest: Contest,
  witness: Witness,
  { left, right }: Confirmer,
  database: Database,
): Promise<string | undefined> {
  const [before, after] = [await left?.(database), typeof right === "string" ? [] : await right(database)];
  if (before && "error" in before) return `the left side raises an error there too: ${before.error}`;
  if ("error" in after) {
    if (witness.rightError !== undefined || before) return undefined;
    throw new Error(after.error);
  }
  const rows = engineRows(after, contest.right ?? contest.left);
  const agree =
    before && sameRows(contest, engineRows(before, contest.left), rows, witness.orderOnly === true);
  // Two right answers may differ, so then the model must forbid the engine's too.
  const mustJudge = !before || witness.severalAnswers || witness.orderOnly;
  if (agree) return "it gives both sides the same rows";
  return mustJudge && !contest.forbids(rows) ? "it gives rows that the left side allows" : undefined;
}

export async function reproduce(
  contest: Contest,
  { witness, doubtful }: { witness: Witness; doubtful: boolean },
  open: () => Promise<Confirmer>,
): Promise<Reproduction> {
  let name = "the engine";
  try {
    const confirmer = await open();
    name = confirmer.name;
    if (typeof confirmer.right === "string") throw new Error(confirmer.right);
    if (doubtful && !confirmer.left) throw new Error("a doubt is settled only by running both sides");
    loadRows(contest, witness);
    contest.run();
    const lucky = needsLuck(contest, witness);
    const [database, random] = [contest.workspace.toDatabase(), new Random(witness.trial.seed)];
    const deals = lucky && contest.explorer.distributed ? DEALS : 0;
    let why = await whyNoDifference(contest, witness, confirmer, database);
    for (let deal = 0; why !== undefined && deal < deals; deal++)
      why = await whyNoDifference(contest, witness, confirmer, dealtAnew(database, random));
    if (why === undefined) return { kind: "reproduced", engine: name };
    if (confirmer.asked || !lucky) {
      return {
        kind: "contradicted",
        reason: `the two sides differ in relcheck's model, but not on ${name}: ${why}`,
      };
    }
    return {
      kind: "untried",
      reason: `${name} happened to give right rows on the witness, which needs rows or ties to fall a certain way`,
    };
  } catch (error) {
    return {
      kind: "untried",
      reason: `the witness could not be run on ${name}: ${(error as Error).message}`,
    };
  }
}
