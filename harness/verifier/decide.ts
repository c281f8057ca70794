/** The one place where what a check saw becomes a verdict. */
import type { Outcome, Proof, Warning, Witness } from "../../spec/model/verdict.js";
import { productiveNode } from "./analysis/emptiness.js";
import { signatureWarnings } from "./analysis/signature.js";
import { canReturnNothingElse } from "./idleness.js";
import { skipText, type Skip } from "./judging/judgement.js";
import { differenceIn, errorIn } from "./reasons.js";
import { ERROR_CAUSES, type ErrorCause } from "./right-errors.js";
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

export type ErrorWitnesses = Partial<Record<ErrorCause, Counterexample>>;

/** How far the prover got, and what stopped it. */
export interface Proving {
  readonly proof?: Proof;
  readonly obstacle?: string;
}

/** How a check ended. A `suspect` is a difference under a doubt, which only a real engine can make a refutation. */
export type Ending =
  | { readonly kind: "counterexample"; readonly found: Counterexample; readonly unshrunk?: boolean }
  /** The budget was spent. `wanted` is the number of databases that the user asked for, if any. */
  | {
      readonly kind: "searched";
      readonly wanted?: number;
      readonly proving?: Proving;
      readonly errors?: ErrorWitnesses;
      readonly suspect?: Counterexample;
    }
  /** One saved database was run. */
  | { readonly kind: "replayed"; readonly errors?: ErrorWitnesses; readonly suspect?: Counterexample }
  | { readonly kind: "outOfTime"; readonly outcome: Outcome };

/** What a real engine made of the witness that `witnessToTry` chose. */
export type Reproduction =
  | { readonly kind: "reproduced"; readonly engine: string }
  | { readonly kind: "contradicted"; readonly reason: string }
  /** It says nothing either way. */
  | { readonly kind: "untried"; readonly reason: string };

export interface Evidence {
  readonly tally: Tally;
  readonly ending: Ending;
  readonly strict?: boolean;
  readonly listsUnexercised?: boolean;
  readonly reproduction?: Reproduction;
}

type Decision = Pick<
  Checked,
  "verdict" | "reason" | "witness" | "script" | "unexercised" | "warnings" | "notes" | "proof" | "unproved"
>;

const isEngineError = (skip: Skip): boolean => skip.kind === "raised" && skip.side === "right" && !skip.abort;

function errorsOf(ending: Ending): [ErrorCause, Counterexample][] {
  const errors = ("errors" in ending && ending.errors) || {};
  return ERROR_CAUSES.flatMap((cause) => (errors[cause] ? [[cause, errors[cause]]] : []));
}

interface Accusation extends Counterexample {
  readonly reason: string;
}

/** The witness for a real engine to try. */
export function witnessToTry(evidence: Evidence): { witness: Witness; doubtful: boolean } | undefined {
  const [sure, doubtful] = [accusation(evidence), suspicion(evidence)];
  const witness = (sure ?? doubtful)?.witness;
  return witness && { witness, doubtful: !sure };
}

function suspicion({ ending }: Evidence): Accusation | undefined {
  const found = "suspect" in ending ? ending.suspect : undefined;
  return found && { ...found, reason: differenceIn(found.witness) };
}

/** The witness that refutes the rewrite unless an engine contradicts it. */
function accusation({ ending, strict }: Evidence): Accusation | undefined {
  if (ending.kind === "counterexample")
    return { ...ending.found, reason: differenceIn(ending.found.witness) };
  const [cause, found] = errorsOf(ending).find(([each]) => strict || each === "lostGuard") ?? [];
  return cause && found && { ...found, reason: errorIn(found.witness, cause) };
}

export function decide(evidence: Evidence): Checked {
  const figures = figuresOf(evidence.tally);
  const decided = decision(evidence);
  const notes = [...(figures.notes ?? []), ...(decided.notes ?? [])];
  return { ...decided, ...figures, notes: notes.length > 0 ? notes : undefined };
}

function decision(evidence: Evidence): Decision {
  const { tally, ending, strict, reproduction } = evidence;
  const accused =
    accusation(evidence) ?? (reproduction?.kind === "reproduced" ? suspicion(evidence) : undefined);
  if (accused) {
    if (reproduction?.kind === "contradicted")
      return { ...accused, verdict: "inconclusive", reason: reproduction.reason };
    const notes = [
      ...(ending.kind === "counterexample" && ending.unshrunk
        ? ["time ran out before the witness was shrunk"]
        : []),
      ...(reproduction?.kind === "untried" ? [reproduction.reason] : []),
    ];
    const witness = {
      ...accused.witness,
      ...(reproduction?.kind === "reproduced" && { reproducedOn: reproduction.engine }),
    };
    return { verdict: "refuted", ...accused, witness, notes };
  }
  if (ending.kind === "outOfTime") return ending.outcome;

  const skips = [...tally.skipped.keys()];
  const [doubt] = skips.flatMap((skip) => (skip.kind === "doubtful" ? [skip.doubt] : []));
  if (doubt) {
    const verdict = tally.contest.caveats.doubts.find((each) => each === doubt)?.verdict ?? "inconclusive";
    const notes = reproduction && reproduction.kind !== "reproduced" ? [reproduction.reason] : [];
    return { verdict, reason: doubt.reason, notes };
  }

  const warnings = warningsOf(evidence);
  const unexercised =
    ending.kind === "searched" && evidence.listsUnexercised !== false ? unexercisedBy(tally.contest) : [];
  const extras = { ...(warnings.length > 0 && { warnings }), ...(unexercised.length > 0 && { unexercised }) };
  const shortfall =
    ending.kind === "searched"
      ? shortfallOf(tally, ending.wanted ?? 1, strict, ending.proving?.proof)
      : skips.length > 0 && errorsOf(ending).length === 0
        ? `on the witness, ${skipText(skips[0])}`
        : undefined;
  if (shortfall !== undefined) return { verdict: "inconclusive", reason: shortfall, ...extras };
  if (strict && warnings.length > 0) {
    return {
      verdict: "mismatch",
      reason: `the values agree, but ${warnings.map(({ message }) => message).join("; ")}`,
      ...extras,
    };
  }
  const tried =
    ending.kind === "searched"
      ? `${tally.databases} database${tally.databases === 1 ? "" : "s"}`
      : "the witness's database";
  return { verdict: "passed", reason: `no difference on ${tried}`, ...extras, ...proofOf(ending) };
}

function proofOf(ending: Ending): Pick<Outcome, "proof" | "unproved"> {
  if (ending.kind !== "searched" || !ending.proving) return {};
  const { proof, obstacle } = ending.proving;
  // The search may have gone where the prover's account of errors does not.
  if (errorsOf(ending).length > 0 && proof && !proof.assumptions)
    return { unproved: "the right side raises an error where the left side does not" };
  return proof ? { proof } : { unproved: obstacle };
}

function warningsOf({ tally, ending }: Evidence): Warning[] {
  const { left, right, dialect } = tally.contest.pair;
  return [
    ...errorsOf(ending).flatMap(([kind, { witness }]) =>
      kind === "lostGuard" ? [] : [{ kind, message: errorIn(witness, kind), witness }],
    ),
    ...(right ? signatureWarnings(left, right, dialect) : []),
  ];
}

/** Why a search that found no difference showed too little to pass. */
function shortfallOf(tally: Tally, wanted: number, strict?: boolean, proof?: Proof): string | undefined {
  const { attempts, databases, contest } = tally;
  const [commonest] = [...skippedByText(tally)].sort((a, b) => b[1] - a[1]);
  const skips =
    commonest &&
    `${attempts - databases} of ${attempts} databases were skipped, most because of this: ${commonest[0]}`;
  if (databases < wanted || databases * MOST_ATTEMPTS_PER_DATABASE < attempts) return skips;
  const raised = [...tally.skipped].reduce(
    (sum, [skip, count]) => sum + (isEngineError(skip) ? count : 0),
    0,
  );
  // An engine does not say which kind of error it raised, so under `strict` any of them may be a fault.
  if (2 * raised > attempts || (strict && raised > 0)) return skips;
  // Two sides that return nothing agree for a good reason if they agree on every database.
  if (tally.productive > 0 || canReturnNothingElse(contest) || proof?.rows === "any") return undefined;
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
    .filter(([skip]) => isEngineError(skip))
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
