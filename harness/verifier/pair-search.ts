/** The search loop: the executor runs every database, and SQLite runs a sample and the witness. */
import type { Ending } from "./decide.js";
import { Shrinker, type Effort, type Shrinking } from "./search/shrink.js";
import type { Field } from "./search/workspace.js";
import { crossCheck } from "./cross-check.js";
import type { Contest } from "./contest.js";
import { DIFFERENT } from "./judging/judgement.js";
import type { Check } from "./lifecycle.js";
import type { CheckOptions } from "./options.js";
import { counterexampleOf } from "./refutation.js";
import { MOST_ATTEMPTS_PER_DATABASE, type Tally } from "./tally.js";

/** The default budget. Both are counts, so a verdict does not depend on the machine. */
const DEFAULT_DATABASES = 32_000;
const DEFAULT_WORK = 4_800_000;
/** A search that is still getting somewhere runs this many times as long as its last step forward took, up to a point. */
const PERSISTENCE = 8;
const LONGEST_EXTENSION = 5;

/** SQLite runs this many of the first databases that reach something new, and as many that also return rows. */
const NOVEL_SAMPLES = 6;
const LARGEST_SAMPLE_WORK = 3000;

function hasBudget(
  { attempts, databases, work }: Tally,
  wanted: number | undefined,
  extension: number,
): boolean {
  if (wanted === undefined)
    return attempts < extension * DEFAULT_DATABASES && work < extension * DEFAULT_WORK;
  return databases < wanted && attempts < wanted * MOST_ATTEMPTS_PER_DATABASE + 100;
}

/** Returns whether it found a difference, which it then leaves in the workspace. `sample` is called on some of the others. */
export function search(
  contest: Contest,
  tally: Tally,
  wanted: number | undefined,
  sample: () => void,
): boolean {
  const { explorer } = contest;
  const novelSamples = [0, 0];
  let nextSample = 1;
  let [progress, extension] = [0, 1];
  while (hasBudget(tally, wanted, extension) && !tally.hopeless) {
    explorer.next();
    const judgement = contest.run();
    const compared = tally.count(judgement);
    if (judgement === DIFFERENT) return true;
    const { productive, work } = contest;
    const novel = explorer.observe(compared, productive, work);
    if (!compared) continue;
    if (novel && explorer.coverage.progress > progress) {
      progress = explorer.coverage.progress;
      const spent = Math.max(tally.attempts / DEFAULT_DATABASES, tally.work / DEFAULT_WORK);
      extension = Math.min(Math.max(1, PERSISTENCE * spent), LONGEST_EXTENSION);
    }
    // The first database with rows is sampled whatever it costs; later ones come at ever longer intervals.
    const due = productive && tally.productive >= nextSample;
    const cheap =
      work <= LARGEST_SAMPLE_WORK || (productive && tally.productive === 1) || tally.databases === 1;
    if (cheap && (due || (novel && novelSamples[Number(productive)]++ < NOVEL_SAMPLES))) {
      if (due) nextSample = 3 * tally.productive;
      sample();
    }
  }
  return false;
}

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

export function searchPair(check: Check, options: CheckOptions): Ending {
  const { contest, tally, session } = check;
  const sample = (): void => {
    // The steering reads the probes next, and the cross-check's own runs would add to them.
    const readings = [...contest.probes.readings];
    crossCheck(contest, session);
    readings.forEach((reading, index) => (contest.probes.readings[index] = reading));
    tally.oracleDatabases++;
  };
  if (!search(contest, tally, options.databases, sample))
    return { kind: "searched", wanted: options.databases };
  tally.oracleDatabases++;
  if (options.shrink === false || contest.workspace.rowCount > LARGE_WITNESS)
    check.found = counterexampleOf(check, readFields(contest));
  if (check.found && options.shrink === false) return { kind: "counterexample", found: check.found };

  const arbitrary = contest.explorer.distributed || contest.programs.some(({ choices }) => choices.size > 0);
  const steps = shrinkAndSift(contest, { trials: arbitrary ? 12 : 1, leaps: 1500, valueAttempts: 20_000 });
  let step = steps.next(true);
  while (!step.done) step = steps.next(contest.run() === DIFFERENT);
  contest.run();
  return { kind: "counterexample", found: counterexampleOf(check, step.value) };
}

/** Shrinking more rows than this can take long enough that the unshrunk witness is worth keeping first. */
const LARGE_WITNESS = 50;
