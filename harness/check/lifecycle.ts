/** What every kind of check shares: a contest, its oracle, its deadline and its counts. */
import { openOracle } from "../../oracle/index.js";
import { Contest } from "./contest.js";
import { Deadline, OutOfTime } from "./deadline.js";
import { failureOutcome } from "./outcomes.js";
import type { Checked, Sessions } from "./refutation.js";
import { Tally } from "./tally.js";

export interface CheckOptions {
  readonly seed: number;
  /** Without it, the search stops at a default number of databases or of steps, whichever comes first. */
  readonly databases?: number;
  readonly timeoutSeconds?: number;
  /** On unless false. */
  readonly shrink?: boolean;
}

export interface Check {
  readonly contest: Contest;
  readonly sessions: Sessions;
  readonly deadline: Deadline;
  readonly tally: Tally;
  /** A confirmed refutation, which stands even if time runs out while it shrinks. */
  found?: Checked;
}

/** Runs a check and closes its oracle. Running out of time is a verdict; other failures are thrown. */
export async function withCheck(
  pair: Contest["pair"],
  options: CheckOptions & { everyColumn?: boolean },
  action: (check: Check) => Checked | Promise<Checked>,
): Promise<Checked> {
  const oracle = await openOracle();
  const deadline = new Deadline(options.timeoutSeconds);
  let check: Check | undefined;
  let interrupted = false;
  try {
    check = deadline.run(() => {
      const contest = new Contest(pair, options.seed, options.everyColumn);
      const sessions: Sessions = {
        main: oracle.session(contest.programs),
        open: (programs) => oracle.session(programs),
      };
      return { contest, sessions, deadline, tally: new Tally(contest) };
    });
    return { ...(await action(check)), ...check.tally.figures() };
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    interrupted = true;
    const figures = check?.tally.figures();
    if (!check?.found) return { ...failureOutcome(error), ...figures };
    return {
      ...check.found,
      ...figures,
      notes: [...(figures?.notes ?? []), "time ran out before the witness was shrunk"],
    };
  } finally {
    if (!interrupted) check?.sessions.main.close();
  }
}
