/** Keeps a database for each way in which the right side alone raised an error, and tells those ways apart. */
import { UNCHECKED_OVERFLOW } from "../../spec/model/doubt.js";
import { OVERFLOW, type RunAborted } from "../../spec/program/aborts.js";
import { ErrorReach } from "./analysis/error-reach.js";
import type { Contest } from "./contest.js";
import type { Judgement } from "./judging/judgement.js";
import type { Snapshot } from "./search/workspace.js";

/** `lostGuard`: the left side could not raise it in any order of evaluation. The others are kinds of warning. */
export const ERROR_CAUSES = ["lostGuard", "movedError", "overflow"] as const;
export type ErrorCause = (typeof ERROR_CAUSES)[number];

/** Telling a lost guard from a moved error costs as much as a hundred runs, and is sharpest on few rows. */
const MOST_ROWS_TO_EXAMINE = 12;
const FIRST_EXAMINED = 100;
const THEN_ONE_IN = 25;

export function rightAbortOf(judgement: Judgement): RunAborted | undefined {
  return judgement.kind === "raised" && judgement.side === "right" ? judgement.abort : undefined;
}

export class RightErrors {
  readonly examples = new Map<ErrorCause, Snapshot>();
  private reach?: ErrorReach;
  private candidates = 0;

  constructor(private readonly contest: Contest) {}

  /** Of the contest's latest run. Undefined unless the right side alone raised an error, beyond doubt. */
  causeOf(judgement: Judgement): ErrorCause | undefined {
    const { contest } = this;
    const abort = rightAbortOf(judgement);
    const doubt = abort && contest.doubtAbout(judgement);
    if (!abort || (doubt && doubt !== UNCHECKED_OVERFLOW)) return undefined;
    if (abort === OVERFLOW) return "overflow";
    this.reach ??= new ErrorReach(contest.executor, contest.left, contest.workspace, contest.right);
    return this.reach.couldRaise(abort) ? "movedError" : "lostGuard";
  }

  observe(judgement: Judgement): void {
    const { examples, contest } = this;
    const abort = rightAbortOf(judgement);
    if (!abort || examples.has(abort === OVERFLOW ? "overflow" : "lostGuard")) return;
    if (abort !== OVERFLOW && examples.has("movedError")) {
      if (contest.workspace.rowCount > MOST_ROWS_TO_EXAMINE) return;
      if (++this.candidates > FIRST_EXAMINED && this.candidates % THEN_ONE_IN !== 0) return;
    }
    const cause = this.causeOf(judgement);
    if (cause && !examples.has(cause)) examples.set(cause, contest.workspace.snapshot());
  }
}
