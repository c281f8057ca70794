/** The rules that show a failure in an adapter's ordinary planner, as a bug report or a unit test would run them. */
import type { Optimizer } from "../optimizers/index.js";
import { checkAttempt, suspectsOf, type Experiment, type Failure } from "./experiment.js";

const withoutRuns = (rules: readonly string[]): string[] =>
  rules.filter((rule, at) => rule !== rules[at - 1]);

/** What follows "failed:", which is the same whether or not the adapter names the rule that threw. */
const causeOf = (reason = ""): string => reason.replace(/^.*? failed: /, "");

/** No rule can be left out of it. Undefined if the failure needs its rules to fire one at a time. */
async function shortestSequence(
  optimizer: Optimizer,
  experiment: Experiment,
  failure: Failure,
): Promise<string[] | undefined> {
  const { generated, rules = [], checked } = failure;
  const options = { blame: false, skipIf: undefined, replay: checked.witness };
  const reproduces = async (sequence: readonly string[]): Promise<boolean> => {
    const again = await checkAttempt(
      optimizer,
      { generated, rules: sequence, plain: true },
      experiment,
      options,
    );
    return checked.verdict === "error"
      ? causeOf(again.reason) === causeOf(checked.reason)
      : again.verdict === checked.verdict;
  };
  const suspects = suspectsOf(failure);
  const suspected = (rule: string): boolean => suspects.includes(rule);
  // A rule that threw left no list of firings.
  const fired = withoutRuns(checked.rulesFired ?? [...rules, ...rules]);
  const ends = [fired.findIndex(suspected), fired.findLastIndex(suspected), fired.length - 1];
  for (const end of new Set(ends.filter((position) => position >= 0))) {
    let sequence = fired.slice(0, end + 1);
    if (!(await reproduces(sequence))) continue;
    for (let at = sequence.length - 1; at >= 0; at--) {
      const shorter = sequence.toSpliced(at, 1);
      if (shorter.some(suspected) && (await reproduces(shorter))) [sequence, at] = [shorter, shorter.length];
    }
    return sequence;
  }
  return undefined;
}

export async function withSequence(
  optimizer: Optimizer,
  experiment: Experiment,
  failure: Failure,
): Promise<Failure> {
  const { plainPlanner } = optimizer;
  const { checked } = failure;
  const blamed = suspectsOf(failure).some((rule) => optimizer.rules.includes(rule));
  if (plainPlanner === undefined || !blamed || checked.verdict === "inconclusive") return failure;
  const sequence = await shortestSequence(optimizer, experiment, failure);
  const firings = (checked.rulesFired ?? failure.rules ?? []).join(", ");
  const note = sequence
    ? `a plain ${plainPlanner} shows it with these rules, in this order: ${sequence.join(", ")}`
    : `a plain ${plainPlanner} shows it only when these rules match once each, in turn: ${firings}`;
  return { ...failure, sequence, checked: { ...checked, notes: [...(checked.notes ?? []), note] } };
}
