/** Decides which thresholds are worth a miniature, for a pair and for an engine, and how large its databases may get. */
import { SAW_FALSE, SAW_TRUE } from "../../spec/program/probes.js";
import { isWholePartition, type Plan, type WindowCall } from "../../spec/model/plan.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { Contest } from "./contest.js";
import { SAME } from "./judging/judgement.js";
import { comparesWith } from "./search/aims.js";
import { BOTH_OUTCOMES } from "./search/coverage.js";
import { LARGEST_SIZE } from "./search/growth.js";
import { NARROWED_GAP, Scale, thresholdsOf } from "./search/thresholds.js";
import type { Snapshot } from "./search/workspace.js";
import type { Tally } from "./tally.js";
import { LARGE_RUNS, Miniature, passesOpenLimit, type Host } from "./miniature.js";

/** It leaves room for a page that starts at 100,000. A limit beyond it is reported as never binding. */
const LARGEST_THRESHOLD = 120_000;
/** Where a window takes time in the square of its partition's rows. */
const LARGEST_WITH_FRAMES = 2500;
/** An engine must load each database anew, and may join by trying every combination of rows. */
const FOR_ENGINES = { threshold: 12_000, rows: 40_000, combinations: 10_000_000 };
const FRAMELESS = ["row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead"];
const KEEPING_ONE_VALUE = ["count", "min", "max", "bool_and", "bool_or"];
const SUMMING = ["sum", "sum0", "avg"];
const FARTHEST_QUICK_NEIGHBOUR = 50;

/** Growth as a rule bridges a gap of this many rows between thresholds. */
const MODEST_GAP = 10;
/** Copies of a whole database bridge a gap of this many. */
const WIDEST_CLONED_GAP = 200;
/** In a plan of this many scans, thresholds up to this size are also tried as low as they go. */
const LOWERED = { fewestScans: 5, largest: 30, gap: 1 };

/** In rows. SQLite takes seconds over more, which only a witness is worth. */
const LARGEST_SAMPLE = 5000;

function isSlowWindow(node: Plan): boolean {
  if (node.kind !== "window") return false;
  const { unit, start, end, exclude } = node.frame;
  const slides =
    !exclude &&
    start <= end &&
    (unit !== "range" || [start, end].every((edge) => edge === 0 || !Number.isFinite(edge)));
  const isNear = ({ args: [, offset], ignoreNulls }: WindowCall): boolean =>
    !ignoreNulls &&
    !(offset?.kind === "literal" && Math.abs(Number(offset.value)) > FARTHEST_QUICK_NEIGHBOUR);
  const isKeptUp = ({ fn, args, distinct, ignoreNulls, filter }: WindowCall): boolean =>
    fn.endsWith("_value")
      ? !ignoreNulls && !filter
      : !distinct &&
        (KEEPING_ONE_VALUE.includes(fn) ||
          (SUMMING.includes(fn) && (args[0].type.kind !== "double" || start === -Infinity)));
  const isCheapToRedo =
    isWholePartition(node) || (unit === "rows" && end - start <= FARTHEST_QUICK_NEIGHBOUR);
  return !node.calls.every((call) =>
    FRAMELESS.includes(call.fn)
      ? isNear(call)
      : (isCheapToRedo && !call.fn.endsWith("_value")) || (slides && isKeptUp(call)),
  );
}

const largestIn = (plans: readonly Plan[]): number =>
  plans.some((plan) => nodesOf(plan).some(isSlowWindow)) ? LARGEST_WITH_FRAMES : LARGEST_THRESHOLD;

/** Whether a comparison with one of the thresholds has so far gone only one way. */
function isStuckAt({ probes, explorer }: Contest, thresholds: readonly number[]): boolean {
  return probes.list.some(
    (probe, at) =>
      probe.kind === "predicate" &&
      [SAW_TRUE, SAW_FALSE].includes(explorer.coverage.ever[at] & BOTH_OUTCOMES) &&
      thresholds.some((each) => comparesWith(probe.expr, each)),
  );
}

function hasLimitThatNeverBound(contest: Contest): boolean {
  const { probes, explorer, left } = contest;
  return (
    (left.slice !== undefined && !passesOpenLimit(contest)) ||
    probes.list.some(({ kind }, at) => kind === "limit" && (explorer.coverage.ever[at] & SAW_TRUE) === 0)
  );
}

/** An outermost limit that both sides share hides nothing from small databases, and growth reaches a modest one. */
function needsMiniature({ left }: Contest, sides: readonly (readonly number[])[]): boolean {
  const { offset = Infinity, fetch = 0 } = left.slice ?? {};
  const isShared = (thresholds: readonly number[]): boolean =>
    thresholds.length === 1 && thresholds[0] === fetch;
  return !(offset === 0 && fetch <= LARGEST_SIZE && sides.every(isShared));
}

function hostOf(tally: Tally, sample: () => void): Host {
  const { contest } = tally;
  return {
    hasRows: () => tally.productive > 0,
    accepts: () => true,
    record(judgement) {
      const { work } = tally;
      tally.count(judgement);
      // These few runs have a budget of their own.
      tally.work = work;
      const isFirst = judgement === SAME && contest.productive && tally.productive === 1;
      if (isFirst && contest.workspace.rowCount <= LARGEST_SAMPLE) sample();
    },
  };
}

/** The scales that are worth a search each, the cheapest first. The last is for coverage too, as is any while the plans have returned no rows. */
function scalesOf(contest: Contest): Scale[] {
  const { pair, explorer } = contest;
  const plans = [pair.left, pair.right ?? pair.left].map(({ plan }) => plan);
  const sides = plans.map(thresholdsOf);
  const thresholds = sides.flat();
  const widestKept = isStuckAt(contest, thresholds) ? NARROWED_GAP : MODEST_GAP;
  const largest = largestIn(plans);
  const whole = new Scale(thresholds, widestKept, largest);
  const scales: Scale[] = [];
  // In a large plan, a difference that also waits for a modest count is too rare to be drawn.
  if (explorer.scans >= LOWERED.fewestScans)
    scales.push(new Scale(thresholds, LOWERED.gap, LOWERED.largest, LOWERED.gap));
  if (whole.losses.length > 0 && needsMiniature(contest, sides)) {
    // Among many thresholds, one that the rewrite changed takes the fewest rows when it is scaled on its own.
    const changed = explorer.findChanges().tests.filter(({ isChanged }) => isChanged);
    const focus = new Scale(
      thresholds.filter((each) => changed.some(({ expr }) => comparesWith(expr, each))),
      widestKept,
      largest,
    );
    // Where thresholds multiply, as the size of groups and their number do, only one gap can be bridged by repeating.
    const widest = new Scale(thresholds, WIDEST_CLONED_GAP, largest);
    scales.push(...[focus, widest].filter(({ losses }) => losses.length < whole.losses.length), whole);
  }
  return scales.filter(({ losses }) => losses.length > 0);
}

/** Returns whether it found a difference, which it then leaves in the workspace. Otherwise the workspace is as it was. */
export function searchMiniature(tally: Tally, sample: () => void): boolean {
  const { contest } = tally;
  const { workspace } = contest;
  const scales = workspace.tables.length > 0 ? scalesOf(contest) : [];
  if (scales.length === 0) return false;
  const before = workspace.snapshot();
  const host = hostOf(tally, sample);
  let largeRuns = 0;
  for (const scale of scales) {
    const miniature = new Miniature(contest, host, scale, largeRuns);
    if (miniature.search(scale === scales.at(-1) || !host.hasRows() ? LARGE_RUNS.forCoverage : 0))
      return true;
    largeRuns = Math.min(miniature.largeRuns, LARGE_RUNS.most);
  }
  workspace.restore(before);
  return false;
}

/** Large databases that reach what small ones have not, for an engine to run. The workspace is left as it was. */
export function largeDatabases(tally: Tally): Snapshot[] {
  const { contest } = tally;
  const { pair, workspace } = contest;
  const { plan } = pair.left;
  const largest = Math.min(largestIn([plan]), FOR_ENGINES.threshold);
  const thresholds = thresholdsOf(plan);
  // Growth may have fallen short of a modest one, since an engine gets few databases and none that is costly.
  const smallest =
    isStuckAt(contest, thresholds) || hasLimitThatNeverBound(contest) ? MODEST_GAP : LARGEST_SIZE;
  if (workspace.tables.length === 0 || !thresholds.some((each) => each > smallest && each <= largest))
    return [];
  const scans = nodesOf(contest.left.plan).flatMap((node) =>
    node.kind === "scan" ? (workspace.dataOf(node.table) ?? []) : [],
  );
  const [before, found] = [workspace.snapshot(), [] as Snapshot[]];
  const host: Host = {
    hasRows: () => tally.productive > 0 || found.length > 0,
    accepts: () =>
      workspace.rowCount <= FOR_ENGINES.rows &&
      scans.reduce((product, { rows }) => product * Math.max(rows.count, 1), 1) <= FOR_ENGINES.combinations,
    record: (judgement) => void (judgement === SAME && found.push(workspace.snapshot())),
  };
  new Miniature(contest, host, new Scale(thresholds, MODEST_GAP, largest), 0).search(LARGE_RUNS.forCoverage);
  workspace.restore(before);
  return found;
}
