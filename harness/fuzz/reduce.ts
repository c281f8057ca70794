/** Shrinks a failure while it stands: first its rules, then its query and schema, and last its data. */
import { EXECUTION, type Optimized, type Optimizer } from "../optimizers/index.js";
import { checkAttempt, failureKey, failureOf, suspectsOf, type Attempt, type Failure } from "./experiment.js";
import type { Reduction } from "./faults.js";
import { smallerCases } from "./generate/index.js";
import { withoutEach } from "./generate/smaller.js";
import { withSequence } from "./sequence.js";

/** Attempts that one reduction may spend. They are counts, so the result does not depend on the machine. */
const BUDGET = { wrongResult: 250, other: 40 };

/** Bold guesses at the rules that matter: the culprit alone, or with what fired before it. */
function likelyRules(failure: Failure): (readonly string[])[] {
  const { rules = [], checked } = failure;
  const suspects = suspectsOf(failure);
  const fired = checked.rulesFired ?? rules;
  const among = (some: readonly string[]): string[] => rules.filter((rule) => some.includes(rule));
  const upTo = (position: number): string[] => among(fired.slice(0, position + 1));
  const culprit = (rule: string): boolean => suspects.includes(rule);
  const guesses = [
    among(suspects),
    upTo(fired.findIndex(culprit)),
    upTo(fired.findLastIndex(culprit)),
    among(fired),
  ];
  return guesses.filter(({ length }) => length > 0 && length < rules.length);
}

function* smallerAttempts({ generated, rules }: Attempt, separable: boolean): Generator<Attempt> {
  if (separable && rules) yield* withoutEach(rules, 1).map((fewer) => ({ generated, rules: fewer }));
  for (const smaller of smallerCases(generated)) yield { generated: smaller, rules };
}

export async function reduceFailure(
  optimizer: Optimizer,
  { experiment, failure, keepKeys }: Reduction,
  signal?: AbortSignal,
): Promise<Failure> {
  const { verdict, ruleThrew, rulesFired = [] } = failure.checked;
  // An adapter that crashed or hung would cost a restart or a timeout for every attempt.
  if (verdict === "error" && !ruleThrew && rulesFired.length === 0) return failure;

  const key = failureKey(failure.checked);
  const suspects = suspectsOf(failure);
  const needed = suspects.includes(EXECUTION) ? [] : suspects.filter((rule) => rulesFired.includes(rule));
  const skipIf = (answer: Optimized): boolean =>
    ruleThrew === true || !needed.every((rule) => answer.rulesFired.includes(rule));
  let best = failure;
  let budget = verdict === "refuted" ? BUDGET.wrongResult : BUDGET.other;
  const adopt = async ({ generated, rules }: Attempt, shrink = false): Promise<boolean> => {
    budget--;
    const checked = await checkAttempt(optimizer, { generated, rules }, experiment, { skipIf, shrink });
    // The last attempt may go to a real engine, and if that shows no difference the finding must say so.
    // Its shrunk rows may also blame a later step, and are the ones to show all the same.
    const stands =
      failureKey(checked) === key ||
      (shrink && checked.witness && ["inconclusive", "refuted"].includes(checked.verdict));
    const smaller = stands && failureOf({ generated, rules }, checked);
    if (smaller && !(keepKeys && smaller.traits.total && !best.traits.total)) best = smaller;
    return best.checked === checked;
  };
  /** Adopts the first smaller attempt from position `start` on, and gives its position. */
  const advance = async (start: number): Promise<number | undefined> => {
    let position = -1;
    for (const attempt of smallerAttempts(best, experiment.separable ?? false)) {
      if (budget <= 0 || signal?.aborted) return undefined;
      if (++position >= start && (await adopt(attempt))) return position;
    }
    return undefined;
  };

  for (const rules of experiment.separable ? likelyRules(failure) : [])
    if (await adopt({ ...best, rules })) break;
  // Resuming where the last cut succeeded saves trying the earlier cuts again until the next sweep.
  for (let swept: Failure | undefined; swept !== best;) {
    swept = best;
    for (let position: number | undefined = 0; position !== undefined;) position = await advance(position);
  }
  if (verdict === "refuted" && !signal?.aborted) await adopt(best, true);
  return signal?.aborted ? best : withSequence(optimizer, experiment, best);
}
