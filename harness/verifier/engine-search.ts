/** Checks an engine that returns rows. Each database is a round trip, so the executor picks the ones worth sending. */
import type { Engine } from "../../spec/program/backend.js";
import type { Contest } from "./contest.js";
import { crossCheck } from "./cross-check.js";
import type { Ending } from "./decide.js";
import { DIFFERENT, SAME, type Judgement } from "./judging/judgement.js";
import type { Check } from "./lifecycle.js";
import type { CheckOptions } from "./options.js";
import { readFields, shrinkAndSift } from "./shrinking.js";
import { counterexampleOf } from "./refutation.js";
import { MOST_ATTEMPTS_PER_DATABASE } from "./tally.js";

const DEFAULT_DATABASES = 60;
/** How many databases the executor may look through for one that reaches something new. */
const AUDITIONS = 40;
const MOST_ENGINE_WORK = 5000;
const ORACLE_SAMPLES = 8;
const LONGEST_ERROR = 120;
const TOO_LARGE: Judgement = { kind: "abandoned", limit: "too many intermediate rows" };

export async function judgeEngine(contest: Contest, engine: Engine): Promise<Judgement> {
  const answer = await engine(contest.workspace.toDatabase());
  if (!("error" in answer)) {
    let judgement = contest.run(answer);
    for (const other of answer.others ?? []) if (judgement === SAME) judgement = contest.run(other);
    return judgement;
  }
  // Without its numbers, one kind of error is counted once.
  return contest.engineRaised(answer.error.split("\n")[0].replace(/\d+/g, "N").slice(0, LONGEST_ERROR));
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

export async function searchEngine(check: Check, engine: Engine, options: CheckOptions): Promise<Ending> {
  const { contest, tally, session, deadline } = check;
  const wanted = options.databases ?? (contest.workspace.tables.length === 0 ? 1 : DEFAULT_DATABASES);
  let judgement = SAME;
  while (
    judgement !== DIFFERENT &&
    !tally.hopeless &&
    tally.databases < wanted &&
    tally.attempts < wanted * (options.databases ? MOST_ATTEMPTS_PER_DATABASE : 2)
  ) {
    judgement = deadline.run(() => audition(contest, tally.attempts % 4 !== 0));
    if (judgement === SAME) judgement = await judgeEngine(contest, engine);
    const compared = tally.count(judgement);
    if (
      judgement === SAME &&
      compared &&
      (tally.oracleDatabases < ORACLE_SAMPLES || (contest.productive && tally.productive <= ORACLE_SAMPLES))
    ) {
      deadline.run(() => crossCheck(contest, session));
      tally.oracleDatabases++;
    }
  }
  if (judgement !== DIFFERENT) return { kind: "searched", wanted: options.databases };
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
