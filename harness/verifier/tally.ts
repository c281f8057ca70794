/** Counts what a search saw. */
import type { Contest } from "./contest.js";
import type { Judgement, Skip } from "./judging/judgement.js";
import { RightErrors } from "./right-errors.js";
import type { Snapshot } from "./search/workspace.js";

/** A search shows too little unless at least one database in this many could be compared. */
export const MOST_ATTEMPTS_PER_DATABASE = 10;

export class Tally {
  attempts = 0;
  databases = 0;
  productive = 0;
  oracleDatabases = 0;
  work = 0;
  rowsShuffled = 0;
  readonly skipped = new Map<Skip, number>();
  /** A difference has shown under a doubt that would explain every other one too, so searching on is useless. */
  hopeless = false;

  /** The first difference that a real engine could clear of doubt. */
  suspect?: Snapshot;
  readonly rightErrors: RightErrors;

  constructor(readonly contest: Contest) {
    this.rightErrors = new RightErrors(contest);
  }

  /** Counts the contest's latest run. Returns whether both sides could be compared. */
  count(judgement: Judgement): boolean {
    const { contest } = this;
    this.attempts++;
    this.work += contest.work;
    if (judgement.kind !== "same" && judgement.kind !== "different") {
      this.skipped.set(judgement, (this.skipped.get(judgement) ?? 0) + 1);
      this.rightErrors.observe(judgement);
      if (!this.suspect && contest.pair.confirmer && contest.isSuspect(judgement))
        this.suspect = contest.workspace.snapshot();
      if (judgement.kind === "doubtful")
        this.hopeless = contest.caveats.doubts.some(({ readings }) => !readings);
      return false;
    }
    this.databases++;
    if (contest.productive) this.productive++;
    this.rowsShuffled += contest.rightRun?.rowsShuffled ?? 0;
    return true;
  }
}
