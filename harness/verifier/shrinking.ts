/** From a database that fails to its smallest witness. */
import type { Contest } from "./contest.js";
import type { Counterexample, ErrorWitnesses } from "./decide.js";
import { DIFFERENT, type Judgement } from "./judging/judgement.js";
import type { Check } from "./lifecycle.js";
import type { CheckOptions } from "./options.js";
import { counterexampleOf } from "./refutation.js";
import { rightAbortOf } from "./right-errors.js";
import { Shrinker, type Effort, type Shrinking } from "./search/shrink.js";
import type { Field } from "./search/workspace.js";

/** With more rows than this, the unshrunk witness is kept first, in case `--timeout` ends the shrinking. */
const LARGE_WITNESS = 50;
/** In row steps. Once they are spent, the witness stays as small as it has become. */
const MOST_SHRINK_WORK = 2_000_000_000;
const VALUE_ATTEMPTS = 20_000;
/** A difference that was quick to find is common, and so is a smaller one, if there is any. So leaps grow with the search. */
const LEAPS = { fewest: 60, most: 1500 };
/** Draws of the arbitrary choices for each candidate, where a plan makes any. */
const TRIALS = 12;
const CLEARING = { effort: { trials: 1, leaps: 60, valueAttempts: 400 }, work: 1_000_000 };

/** Shrinks the workspace's database, and returns the fields that play a part. */
export function* shrinkAndSift(contest: Contest, effort: Effort): Shrinking<Set<Field>> {
  const shrinker = new Shrinker(contest.explorer, effort);
  yield* shrinker.shrink();
  const relevant = new Set<Field>();
  for (const { fields } of contest.workspace.tables) {
    const read = fields.filter((field) => field.read);
    for (const field of read)
      if (read.length <= FEW_COLUMNS || (yield* shrinker.matters(field))) relevant.add(field);
  }
  return relevant;
}

const FEW_COLUMNS = 4;

export function readFields({ workspace }: Contest): Set<Field> {
  return new Set(workspace.fields.filter((field) => field.read));
}

/** Leaves the smallest database that `fails` in the workspace, and returns the fields that play a part. */
function shrink({ contest, tally }: Check, fails: (judgement: Judgement) => boolean): Set<Field> {
  const { explorer, leftRun, rightRun } = contest;
  const leaps = Math.min(LEAPS.fewest + tally.attempts, LEAPS.most);
  const steps = shrinkAndSift(contest, {
    leaps,
    valueAttempts: VALUE_ATTEMPTS,
    trials: explorer.distributed || contest.programs.some(({ choices }) => choices.size > 0) ? TRIALS : 1,
    latestRun: () => ({
      work: contest.work,
      wasArbitrary: explorer.distributed || leftRun.chose || rightRun?.chose === true,
    }),
  });
  let step = steps.next(true);
  for (let work = 0; !step.done; work += contest.work)
    step = steps.next(work < MOST_SHRINK_WORK && fails(contest.run()));
  return step.value;
}

/** The contest has just judged the workspace's database DIFFERENT. */
export function shrunkDifference(check: Check, options: CheckOptions): Counterexample {
  const { contest, tally } = check;
  tally.oracleDatabases++;
  const mayRunOut = options.timeoutSeconds !== undefined && contest.workspace.rowCount > LARGE_WITNESS;
  if (options.shrink === false || mayRunOut) check.found = counterexampleOf(check, readFields(contest));
  if (check.found && options.shrink === false) return check.found;
  const relevant = shrink(check, (judgement) => judgement === DIFFERENT);
  contest.run();
  return counterexampleOf(check, relevant);
}

/** A witness for each way in which the right side alone raised an error. */
export function errorWitnesses(check: Check, options: Pick<CheckOptions, "shrink">): ErrorWitnesses {
  const { contest, tally } = check;
  const { rightErrors } = tally;
  const witnesses: ErrorWitnesses = {};
  for (const [first, example] of rightErrors.examples) {
    contest.workspace.restore(example);
    // With fewer rows, the left side may lose the errors that excused the right one's.
    const accepted = first === "movedError" ? [first, "lostGuard"] : [first];
    const fails = (judgement: Judgement): boolean => accepted.includes(rightErrors.causeOf(judgement) ?? "");
    const relevant = options.shrink === false ? readFields(contest) : shrink(check, fails);
    const judgement = contest.run();
    witnesses[rightErrors.causeOf(judgement) ?? first] ??= counterexampleOf(
      check,
      relevant,
      rightAbortOf(judgement)?.message,
    );
  }
  return witnesses;
}

/**
 * Simpler values may show a doubtful difference beyond doubt, as where a quotient is exact. Returns whether they did.
 * If not, the workspace is as it was.
 */
export function shrinksClearOfDoubt(contest: Contest, doubtful: Judgement): boolean {
  const before = contest.workspace.snapshot();
  const steps = new Shrinker(contest.explorer, CLEARING.effort).shrink();
  for (let step = steps.next(true), work = 0; !step.done && work < CLEARING.work; work += contest.work) {
    const judgement = contest.run();
    if (judgement === DIFFERENT) return true;
    step = steps.next(judgement === doubtful);
  }
  contest.workspace.restore(before);
  return false;
}

/** A doubtful difference, for a real engine to try. */
export function suspectWitness(check: Check): Counterexample | undefined {
  const { contest, tally } = check;
  if (!tally.suspect) return undefined;
  contest.workspace.restore(tally.suspect);
  const relevant = shrink(check, (judgement) => contest.isSuspect(judgement));
  contest.run();
  return counterexampleOf(check, relevant);
}
