/** What every kind of check shares: a contest, its oracle, its deadline and its counts. */
import { InputError } from "../../spec/model/errors.js";
import type { Backends, Oracle, OracleSession } from "../../spec/program/backend.js";
import { assumeHints } from "../../spec/program/hints/assume.js";
import { Contest } from "./contest.js";
import { Deadline, OutOfTime } from "./deadline.js";
import { decide, witnessToTry, type Checked, type Counterexample, type Ending } from "./decide.js";
import { assumeNullHandling } from "./null-handling.js";
import { withFunctionResults } from "./foreign-functions.js";
import type { CheckOptions } from "./options.js";
import { failureOutcome } from "./outcomes.js";
import type { Original } from "./pair.js";
import { reproduce } from "./reproduce.js";
import { Tally } from "./tally.js";

export interface Check {
  readonly contest: Contest;
  readonly oracle: Oracle;
  /** Over the contest's programs. */
  readonly session: OracleSession;
  readonly deadline: Deadline;
  readonly tally: Tally;
  /** It stands even if time runs out while it shrinks. */
  found?: Counterexample;
}

/** Runs a check and closes its oracle. Failures are thrown, but for time that runs out once it has begun. */
export async function withCheck(
  backends: Backends,
  { right, ...original }: Original,
  options: CheckOptions & { everyColumn?: boolean },
  action: (check: Check) => Ending | Promise<Ending>,
): Promise<Checked> {
  const { cause, position } = original.left.failingConstant ?? {};
  if (cause && right)
    throw new InputError(`in the left side: this constant can never be evaluated, since ${cause}`, position);
  const pair = withFunctionResults(
    assumeNullHandling(right ? assumeHints({ ...original, right }) : original),
  );
  const oracle = await backends.openOracle();
  const deadline = new Deadline(options.timeoutSeconds, options.databases);
  let check: Check | undefined;
  try {
    check = deadline.run(() => {
      const contest = new Contest(backends.executor, pair, options);
      return {
        contest,
        oracle,
        session: oracle.session(contest.programs),
        deadline,
        tally: new Tally(contest),
      };
    });
    const { strict, listsUnexercised } = options;
    const evidence = { tally: check.tally, ending: await action(check), strict, listsUnexercised };
    const tried = pair.confirmer && witnessToTry(evidence);
    const reproduction = pair.confirmer && tried && (await reproduce(check.contest, tried, pair.confirmer));
    return decide({ ...evidence, reproduction });
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    oracle.discard();
    if (!check) throw error;
    const { tally, found } = check;
    const ending: Ending = found
      ? { kind: "counterexample", found, unshrunk: true }
      : { kind: "outOfTime", outcome: failureOutcome(error) };
    return decide({ tally, ending });
  } finally {
    check?.session.close();
  }
}
