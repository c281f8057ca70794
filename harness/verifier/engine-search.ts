/** Checks an engine that returns rows. Each database costs it milliseconds, so the executor picks the ones worth sending. */
import type { Engine, EngineAnswer } from "../../spec/program/backend.js";
import type { Database } from "../../spec/program/program.js";
import type { Contest } from "./contest.js";
import { crossCheck } from "./cross-check.js";
import type { Ending } from "./decide.js";
import { DIFFERENT, SAME, type Judgement } from "./judging/judgement.js";
import type { Check } from "./lifecycle.js";
import { largeDatabases } from "./large-thresholds.js";
import type { CheckOptions } from "./options.js";
import type { Snapshot } from "./search/workspace.js";
import { readFields, shrinkAndSift } from "./shrinking.js";
import { counterexampleOf } from "./refutation.js";
import { MOST_ATTEMPTS_PER_DATABASE } from "./tally.js";

const DEFAULT_DATABASES = 60;
/** How many databases the executor may look through for one that reaches something new. */
const AUDITIONS = 40;
const MOST_ENGINE_WORK = 5000;
/** Batches double in size, since what follows a difference in its batch is run in vain. */
const BATCH = { first: 2, largest: 16 };
const ORACLE_SAMPLES = 8;
const LONGEST_ERROR = 120;
const TOO_LARGE: Judgement = { kind: "abandoned", limit: "too many intermediate rows" };

interface Chosen {
  readonly snapshot: Snapshot;
  readonly database: Database;
}

function judgeAnswer(contest: Contest, answer: EngineAnswer): Judgement {
  if (!("error" in answer)) {
    let judgement = contest.run(answer);
    for (const other of answer.others ?? []) if (judgement === SAME) judgement = contest.run(other);
    return judgement;
  }
  // Without its numbers, one kind of error is counted once.
  return contest.engineRaised(answer.error.split("\n")[0].replace(/\d+/g, "N").slice(0, LONGEST_ERROR));
}

export async function judgeEngine(contest: Contest, engine: Engine): Promise<Judgement> {
  return judgeAnswer(contest, await engine(contest.workspace.toDatabase()));
}

/** Leaves in the workspace a database on which the left side runs, and returns SAME; or says why it could not. */
function audition(contest: Contest, preferRows: boolean): Judgement {
  const { explorer } = contest;
  let judgement = SAME;
  for (let tries = 1; tries <= 2 * AUDITIONS; tries++) {
    explorer.next();
    judgement = contest.run();
    const usable = judgement === SAME && contest.work <= MOST_ENGINE_WORK;
    const novel = explorer.observe(usable, contest.productive, contest.work);
    if (
      usable &&
      (novel || tries > AUDITIONS || (tries > AUDITIONS / 2 && (contest.productive || !preferRows)))
    )
      return SAME;
  }
  return judgement === SAME ? TOO_LARGE : judgement;
}

/** Holds `count` auditions, and tallies those that found no database. */
function auditionBatch({ contest, tally }: Check, count: number): Chosen[] {
  const { workspace } = contest;
  const chosen: Chosen[] = [];
  for (let left = count; left > 0; left--) {
    const judgement = audition(contest, (tally.attempts + chosen.length) % 4 !== 0);
    if (judgement === SAME) chosen.push({ snapshot: workspace.snapshot(), database: workspace.toDatabase() });
    else tally.count(judgement);
  }
  return chosen;
}

function crossCheckEach({ contest, tally, session }: Check, snapshots: readonly Snapshot[]): void {
  const last = contest.workspace.snapshot();
  for (const snapshot of snapshots) {
    contest.workspace.restore(snapshot);
    crossCheck(contest, session);
    tally.oracleDatabases++;
  }
  contest.workspace.restore(last);
}

/** Whether the engine differs on one of these databases. The first such is left in the workspace. */
async function differsOnAny(check: Check, engine: Engine, batch: readonly Chosen[]): Promise<boolean> {
  const { contest, tally } = check;
  const sampled: Snapshot[] = [];
  const answers = engine.batch?.(batch.map(({ database }) => database));
  for (const [position, { snapshot, database }] of batch.entries()) {
    const answer = await (answers?.[position] ?? engine(database));
    contest.workspace.restore(snapshot);
    const judgement = judgeAnswer(contest, answer);
    tally.count(judgement);
    if (judgement === DIFFERENT) return true;
    if (tally.hopeless) break;
    const isSampled =
      tally.oracleDatabases + sampled.length < ORACLE_SAMPLES ||
      (contest.productive && tally.productive <= ORACLE_SAMPLES);
    if (judgement === SAME && isSampled) sampled.push(snapshot);
  }
  if (sampled.length > 0) check.deadline.run(() => crossCheckEach(check, sampled));
  return false;
}

function largeBatch({ contest: { workspace }, tally }: Check): Chosen[] {
  return largeDatabases(tally).map((snapshot) => {
    workspace.restore(snapshot);
    return { snapshot, database: workspace.toDatabase() };
  });
}

/** Whether the engine differs on some database, which is then left in the workspace. */
async function search(check: Check, engine: Engine, options: CheckOptions): Promise<boolean> {
  const { contest, tally, deadline } = check;
  const wanted = options.databases ?? (contest.workspace.tables.length === 0 ? 1 : DEFAULT_DATABASES);
  const mostAttempts = wanted * (options.databases ? MOST_ATTEMPTS_PER_DATABASE : 2);
  // The batches are the same whether or not the engine takes them whole, and so is the verdict.
  for (let size = BATCH.first; ; size = Math.min(2 * size, BATCH.largest)) {
    const count = Math.min(size, wanted - tally.databases, mostAttempts - tally.attempts);
    if (count <= 0 || tally.hopeless) break;
    const batch = deadline.run(() => auditionBatch(check, count));
    if (batch.length > 0 && (await differsOnAny(check, engine, batch))) return true;
  }
  // A budget that the user gave is spent exactly.
  if (options.databases !== undefined || tally.hopeless) return false;
  const large = deadline.run(() => largeBatch(check));
  return large.length > 0 && differsOnAny(check, engine, large);
}

export async function searchEngine(check: Check, engine: Engine, options: CheckOptions): Promise<Ending> {
  const { contest, tally, deadline } = check;
  if (!(await search(check, engine, options))) return { kind: "searched", wanted: options.databases };
  tally.oracleDatabases++;
  check.found = deadline.run(() => counterexampleOf(check, readFields(contest)));
  if (options.shrink === false) return { kind: "counterexample", found: check.found };

  const steps = shrinkAndSift(contest, { trials: 1, leaps: 30, valueAttempts: 150 });
  let step = steps.next(true);
  while (!step.done) {
    const fails = contest.run() === SAME && (await judgeEngine(contest, engine)) === DIFFERENT;
    step = deadline.run(() => steps.next(fails));
  }
  const relevant = step.value;
  // An engine need not repeat itself, and then the first witness is the one that was seen.
  if ((await judgeEngine(contest, engine)) === DIFFERENT)
    check.found = deadline.run(() => counterexampleOf(check, relevant));
  return { kind: "counterexample", found: check.found };
}
