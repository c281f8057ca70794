/** After a search that found nothing: proves what it can, and runs each database that the solver offers instead. */
import { LocatedError } from "../../spec/model/errors.js";
import type { Query } from "../../spec/model/query.js";
import type { Proof } from "../../spec/model/verdict.js";
import { prepare } from "../../spec/program/prepare/index.js";
import type { Attempt, Conjecture, Extent, Prover } from "../../spec/program/prover.js";
import { conjectureOf, tryCandidate } from "./conjecture.js";
import { OutOfTime } from "./deadline.js";
import type { Ending, Proving } from "./decide.js";
import { DIFFERENT, skipText, type Judgement } from "./judging/judgement.js";
import type { Check } from "./lifecycle.js";
import type { CheckOptions } from "./options.js";
import { errorWitnesses, shrunkDifference, suspectWitness } from "./shrinking.js";

/**
 * Small bounds come first, since they find counterexamples, and since a slip in an argument for every
 * database would have to get past them too. Each further row costs several times as much as the last.
 */
const EXTENTS: readonly Extent[] = [1, 2, "any", 3];
const MOST_ROWS = 3;
/** A longer chain would cost more than all the rest of the check. */
const MOST_STEPS = 40;

const EVERY_STEP = "what is assumed of the two sides holds for each plan between them";

type Candidate = Extract<Attempt, { kind: "candidate" }>;

interface Reach extends Proving {
  /** What a database of the solver's showed, when it was run. */
  readonly shown?: Judgement;
}

const reachOf = (proof?: Proof): number => (proof?.rows === "any" ? Infinity : (proof?.rows ?? 0));

function hasTime({ deadline }: Check): boolean {
  try {
    return deadline.run(() => true);
  } catch (error) {
    if (error instanceof OutOfTime) return false;
    throw error;
  }
}

const UNCONFIRMED: Readonly<Record<Candidate["shows"], string>> = {
  difference: "it would rest on a function, a float or a choice that the prover leaves open",
  error: "the right side may raise an error where the left side does not",
};

/** `run` gives what a candidate shows, if anything. */
async function deepen(
  check: Check,
  prover: Prover,
  conjecture: Conjecture,
  extents: readonly Extent[],
  run?: (candidate: Candidate) => Judgement | undefined,
): Promise<Reach> {
  let proof: Proof | undefined;
  let obstacle: string | undefined;
  for (const rows of extents) {
    if (obstacle !== undefined && rows !== "any") continue;
    if (!hasTime(check)) return { proof, obstacle: obstacle ?? "time ran out" };
    const attempt = await prover.attempt(conjecture, rows);
    if (attempt.kind === "proved") {
      const { assumptions, workers } = attempt;
      proof = { rows, ...(workers && { workers }), ...(assumptions.length > 0 && { assumptions }) };
      if (rows === "any") break;
    } else if (attempt.kind === "candidate") {
      const shown = run?.(attempt);
      obstacle = UNCONFIRMED[attempt.shows];
      if (shown && shown.kind !== "same" && shown.kind !== "different") obstacle = skipText(shown);
      if (shown || attempt.shows === "error") return { proof, obstacle, shown };
    } else if (rows !== "any") obstacle = attempt.reason;
  }
  return { proof, obstacle };
}

/**
 * A plan between the two sides is read as a left side is, whichever role it has. So the answers that one link
 * allows it are those that the next link starts from.
 */
function linksOf(whole: Conjecture, steps: readonly Query[], sharesTies?: boolean): Conjecture[] {
  const options = { side: "left", width: whole.left.output.length, sharesTies } as const;
  const { dialect } = whole.left;
  const lefts = [whole.left, ...steps.map((step) => prepare(step, dialect, { ...options, openLimit: true }))];
  const rights = [...steps.map((step) => prepare(step, dialect, options)), whole.right];
  return lefts.map((left, index) => ({ ...whole, left, right: rights[index] }));
}

/** A proof that reaches further than `direct`, if every link has one. */
async function stepByStep(
  check: Check,
  prover: Prover,
  whole: Conjecture,
  direct?: Proof,
): Promise<Proof | undefined> {
  let reach = whole.right.distributed ? MOST_ROWS : Infinity;
  // The step that distributes a plan is about as hard as the whole, so a chain seldom gains the last row.
  if (reachOf(direct) >= (whole.right.distributed ? MOST_ROWS - 1 : reach)) return undefined;
  let links: Conjecture[];
  try {
    const steps = check.contest.pair.stages?.() ?? [];
    if (steps.length === 0 || steps.length > MOST_STEPS) return undefined;
    links = linksOf(whole, steps, check.contest.left.sharesTies);
  } catch (error) {
    if (error instanceof LocatedError) return undefined;
    throw error;
  }
  if (links.some(({ left, right }) => left.output.length !== right.output.length)) return undefined;

  const proofs: Proof[] = [];
  // The last link is the likeliest to fail, since it alone may be distributed.
  for (const link of links.toReversed()) {
    const extents = EXTENTS.filter((rows) => (rows === "any" ? reach > MOST_ROWS : rows <= reach));
    const worthwhile = extents.filter((rows) => rows === 1 || reachOf({ rows }) > reachOf(direct));
    const { proof } = await deepen(check, prover, link, worthwhile);
    reach = Math.min(reach, reachOf(proof));
    if (!proof || reach <= reachOf(direct)) return undefined;
    proofs.push(proof);
  }
  const assumptions = [...new Set(proofs.flatMap((proof) => proof.assumptions ?? []))];
  return {
    rows: reach === Infinity ? "any" : reach,
    ...(proofs[0].workers && { workers: proofs[0].workers }),
    steps: links.length,
    ...(assumptions.length > 0 && { assumptions: [...assumptions, EVERY_STEP] }),
  };
}

/** How the check ends once the prover has had its turn. */
export async function proveOrRefute(
  check: Check,
  prover: Prover,
  searched: Ending,
  options: CheckOptions,
): Promise<Ending> {
  const { contest, tally, deadline } = check;
  if (searched.kind !== "searched" || searched.errors?.lostGuard || tally.hopeless) return searched;
  const conjecture = conjectureOf(contest, options.strict === true);
  const { shown, ...direct } = await deepen(check, prover, conjecture, EXTENTS, (candidate) =>
    deadline.run(() => tryCandidate(contest, candidate)),
  );
  if (!shown) {
    const proof = (await stepByStep(check, prover, conjecture, direct.proof)) ?? direct.proof;
    return { ...searched, proving: { ...direct, proof } };
  }
  tally.count(shown);
  return deadline.run(() =>
    shown === DIFFERENT
      ? { kind: "counterexample", found: shrunkDifference(check, options) }
      : {
          ...searched,
          errors: errorWitnesses(check, options),
          suspect: suspectWitness(check),
          proving: direct,
        },
  );
}
