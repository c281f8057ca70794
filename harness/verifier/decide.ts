/** The one place where what a check saw becomes a verdict. */
import type { Outcome, Witness } from "../../spec/model/verdict.js";
import { productiveNode } from "./analysis/emptiness.js";
import { canReturnNothingElse } from "./idleness.js";
import { skipText, type Skip } from "./judging/judgement.js";
import { MOST_ATTEMPTS_PER_DATABASE, type Tally } from "./tally.js";
import { unexercisedBy } from "./unexercised.js";

export interface Checked extends Outcome {
  /** The witness, as a script for the sqlite3 shell. */
  readonly script?: string;
}

/** A difference that no doubt explains, and that the oracle has confirmed. */
export interface Counterexample {
  readonly witness: Witness;
  readonly script: string;
}

/** How a check ended. */
export type Ending =
  | { readonly kind: "counterexample"; readonly found: Counterexample; readonly unshrunk?: boolean }
  /** The budget was spent. `wanted` is the number of databases that the user asked for, if any. */
  | { readonly kind: "searched"; readonly wanted?: number }
  /** One saved database was run. */
  | { readonly kind: "replayed" }
  | { readonly kind: "outOfTime"; readonly reason: string };

type Decision = Pick<Checked, "verdict" | "reason" | "witness" | "script" | "unexercised">;

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isRightError = (skip: Skip): boolean => skip.kind === "raised" && skip.side === "right";

export function decide(tally: Tally, ending: Ending): Checked {
  const figures = figuresOf(tally);
  if (ending.kind === "counterexample" && ending.unshrunk) {
    const notes = [...(figures.notes ?? []), "time ran out before the witness was shrunk"];
    return { ...decision(tally, ending), ...figures, notes };
  }
  return { ...decision(tally, ending), ...figures };
}

function decision(tally: Tally, ending: Ending): Decision {
  if (ending.kind === "counterexample") {
    return { verdict: "refuted", reason: differenceIn(ending.found.witness), ...ending.found };
  }
  if (ending.kind === "outOfTime") return { verdict: "inconclusive", reason: ending.reason };

  const skips = [...tally.skipped.keys()];
  const [doubt] = skips.flatMap((skip) => (skip.kind === "doubtful" ? [skip.doubt] : []));
  if (doubt) {
    const verdict = tally.contest.caveats.doubts.find((each) => each === doubt)?.verdict ?? "inconclusive";
    return { verdict, reason: doubt.reason };
  }
  if (ending.kind === "replayed") {
    return skips.length > 0
      ? { verdict: "inconclusive", reason: `on the witness, ${skipText(skips[0])}` }
      : { verdict: "passed", reason: "no difference on the witness's database" };
  }
  const shortfall = shortfallOf(tally, ending.wanted ?? 1);
  const unexercised = unexercisedBy(tally.contest);
  return {
    verdict: shortfall === undefined ? "passed" : "inconclusive",
    reason: shortfall ?? `no difference on ${tally.databases} databases`,
    ...(unexercised.length > 0 && { unexercised }),
  };
}

function differenceIn({ rowCount, trial, orderOnly, left, right }: Witness): string {
  const where = `on a database of ${plural(rowCount, "row")}${trial.workers > 1 ? ` over ${trial.workers} workers` : ""}`;
  if (orderOnly) return `the right side may return its rows in an order that the left side forbids, ${where}`;
  if (left.length === right.length) return `the two sides return different rows ${where}`;
  return `the left side returns ${plural(left.length, "row")} and the right side ${right.length} ${where}`;
}

/** Why a search that found no difference showed too little to pass. */
function shortfallOf(tally: Tally, wanted: number): string | undefined {
  const { attempts, databases, contest } = tally;
  const [commonest] = [...skippedByText(tally)].sort((a, b) => b[1] - a[1]);
  const skips =
    commonest &&
    `${attempts - databases} of ${attempts} databases were skipped, most because of this: ${commonest[0]}`;
  if (databases < wanted || databases * MOST_ATTEMPTS_PER_DATABASE < attempts) return skips;
  const raised = [...tally.skipped].reduce((sum, [skip, count]) => sum + (isRightError(skip) ? count : 0), 0);
  if (2 * raised > attempts) return skips;
  if (tally.productive > 0 || canReturnNothingElse(contest)) return undefined;
  const isTotal = productiveNode(contest.left.plan) !== contest.left.plan;
  return `none of ${databases} databases ${isTotal ? "brought a row to the aggregate" : "produced a row"}${skips ? `; ${skips}` : ""}`;
}

/** A limit of relcheck's own reads the same on either side. */
function skippedByText({ skipped }: Tally): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [skip, count] of skipped) counts.set(skipText(skip), (counts.get(skipText(skip)) ?? 0) + count);
  return counts;
}

/** The fields that every verdict carries. */
function figuresOf(tally: Tally): Omit<Outcome, "verdict"> {
  const { caveats, touched, explorer } = tally.contest;
  const doubted = [...caveats.doubts, ...touched].map(({ assumption }) => assumption);
  const assumptions = [...new Set([...caveats.assumptions, ...doubted])];
  const notes = [...tally.skipped]
    .filter(([skip]) => isRightError(skip))
    .map(([skip, count]) => `on ${count} of ${tally.attempts} databases, ${skipText(skip)}`);
  return {
    databases: tally.databases,
    oracleDatabases: tally.oracleDatabases,
    ...(tally.skipped.size > 0 && { skippedDatabases: Object.fromEntries(skippedByText(tally)) }),
    ...(assumptions.length > 0 && { assumptions }),
    ...(notes.length > 0 && { notes }),
    ...(explorer.distributed && { rowsShuffled: tally.rowsShuffled }),
  };
}
