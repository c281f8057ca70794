/** The search loop: the executor runs every database, and SQLite runs a sample and the witness. */
import type { Ending } from "./decide.js";
import { crossCheck } from "./cross-check.js";
import type { Contest } from "./contest.js";
import { DIFFERENT } from "./judging/judgement.js";
import { searchMiniature } from "./large-thresholds.js";
import type { Check } from "./lifecycle.js";
import { LARGE_RUNS } from "./miniature.js";
import type { CheckOptions } from "./options.js";
import type { Snapshot } from "./search/workspace.js";
import { errorWitnesses, shrinksClearOfDoubt, shrunkDifference, suspectWitness } from "./shrinking.js";
import { MOST_ATTEMPTS_PER_DATABASE, type Tally } from "./tally.js";

/** The default budget. Both are counts, so a verdict does not depend on the machine. */
const DEFAULT_DATABASES = 40_000;
const DEFAULT_WORK = 6_000_000;
/** A search that is still getting somewhere runs this many times as long as its last step forward took, up to a point. */
const PERSISTENCE = 8;
const LONGEST_EXTENSION = 5;
/** The share of the default budget after which large thresholds get their turn. */
const MINIATURE_AFTER = 0.25;
/** At the default budget, this many doubtful differences are shrunk. */
const DOUBTS_TO_CLEAR = 12;

/** SQLite runs this many of the first databases that reach something new, and as many that also return rows. */
const NOVEL_SAMPLES = 6;
/** A search that is told to be this short is one of many, as in `fuzz`, and their samples add up. */
const SHORT_SEARCH = { databases: 500, novelSamples: 2 };
const LARGEST_SAMPLE_WORK = 3000;
/** The executor hashes a product under a filter, where SQLite may build all of it. */
const LARGEST_SAMPLE = { rows: 100, combinations: 100_000 };

function isCheapToSample({ work, workspace }: Contest): boolean {
  if (work > LARGEST_SAMPLE_WORK) return false;
  if (workspace.rowCount <= LARGEST_SAMPLE.rows) return true;
  const combinations = workspace.tables.reduce((product, { rows }) => product * Math.max(rows.count, 1), 1);
  return combinations <= LARGEST_SAMPLE.combinations;
}

const shareSpent = ({ attempts, work }: Tally): number =>
  Math.max(attempts / DEFAULT_DATABASES, work / DEFAULT_WORK);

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
  const mostNovel =
    (wanted ?? Infinity) <= SHORT_SEARCH.databases ? SHORT_SEARCH.novelSamples : NOVEL_SAMPLES;
  let nextSample = 1;
  let costlyFirst: Snapshot | undefined;
  let [progress, extension] = [0, 1];
  let awaitsMiniature = contest.right !== undefined;
  let doubtsToClear = wanted === undefined && contest.right ? DOUBTS_TO_CLEAR : 0;
  while (hasBudget(tally, wanted, extension) && !tally.hopeless) {
    if (awaitsMiniature && shareSpent(tally) >= MINIATURE_AFTER) {
      awaitsMiniature = false;
      if (tally.databases + LARGE_RUNS.most < (wanted ?? Infinity) && searchMiniature(tally, sample))
        return true;
    }
    explorer.next();
    const judgement = contest.run();
    const compared = tally.count(judgement);
    if (judgement === DIFFERENT) return true;
    const { productive, work } = contest;
    const novel = explorer.observe(compared, productive, work);
    if (
      judgement.kind === "doubtful" &&
      !tally.hopeless &&
      doubtsToClear-- > 0 &&
      shrinksClearOfDoubt(contest, judgement)
    ) {
      tally.count(DIFFERENT);
      return true;
    }
    if (!compared) continue;
    if (novel && explorer.coverage.progress > progress) {
      progress = explorer.coverage.progress;
      extension = Math.min(Math.max(1, PERSISTENCE * shareSpent(tally)), LONGEST_EXTENSION);
    }
    // Databases with rows are sampled at ever longer intervals.
    const due = productive && tally.productive >= nextSample;
    if (!due && !novel) continue;
    if (tally.databases > 1 && !isCheapToSample(contest)) {
      if (productive && tally.productive === 1) costlyFirst = contest.workspace.snapshot();
    } else if (due || novelSamples[Number(productive)]++ < mostNovel) {
      if (due) nextSample = 3 * tally.productive;
      sample();
    }
  }
  // One with rows is sampled whatever it costs.
  if (costlyFirst && nextSample === 1) {
    contest.workspace.restore(costlyFirst);
    sample();
  }
  return false;
}

export function searchPair(check: Check, options: CheckOptions): Ending {
  const { contest, tally, session } = check;
  const samples: Snapshot[] = [];
  if (search(contest, tally, options.databases, () => samples.push(contest.workspace.snapshot())))
    return { kind: "counterexample", found: shrunkDifference(check, options) };
  // A witness is confirmed by itself, so the sample waits until none is found.
  for (const sample of samples) {
    contest.workspace.restore(sample);
    crossCheck(contest, session);
    tally.oracleDatabases++;
  }
  return {
    kind: "searched",
    wanted: options.databases,
    errors: errorWitnesses(check, options),
    suspect: suspectWitness(check),
  };
}
