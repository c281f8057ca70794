/** Names the rule behind a failure. */
import { InvalidPlanError, LocatedError } from "../../spec/model/errors.js";
import type { Query } from "../../spec/model/query.js";
import type { Verdict, Witness, WitnessData } from "../../spec/model/verdict.js";
import { foreignCallsOf } from "../../spec/program/functions/calls.js";
import { prepare } from "../../spec/program/prepare/index.js";
import { checkPair, replayEngine, replayPair } from "../backends/index.js";
import { type Pair } from "../verifier/index.js";
import type { Execution, Rewrite, Stage, Step } from "./types.js";

/** Stands for a rule when the plan is wrong before any has fired. */
export const TRANSLATION = "(translation from SQL)";
/** Stands for a rule when an engine is wrong with every optimizer disabled. */
export const EXECUTION = "(execution)";

const OTHER_TRIALS = 8;

export type LeftSide = Omit<Pair, "right">;

export interface Blame {
  readonly rule: string;
  /** The plans on either side of the step at fault. */
  readonly before?: Stage;
  readonly after?: Stage;
}

type Judge = (right: Query) => Promise<Verdict>;

async function verdictOf(stage: Stage, judge: Judge): Promise<Verdict> {
  try {
    return await judge(stage.query());
  } catch (error) {
    if (!(error instanceof LocatedError)) throw error;
    return error instanceof InvalidPlanError ? "invalid" : "unsupported";
  }
}

/**
 * The first failing stage. If the stages just before it could not be judged, they share the blame.
 * `closely` looks again at the stages before that one, for as long as they turn out to fail too.
 */
async function firstFailing(
  rewrite: Rewrite,
  failing: Verdict,
  judge: Judge,
  closely?: Judge,
): Promise<Blame | undefined> {
  const { initial } = rewrite;
  const stages: Step[] = [...(initial ? [{ ...initial, rule: TRANSLATION }] : []), ...rewrite.steps];
  const cleared: number[] = [];
  for (const [position, stage] of stages.entries()) {
    const verdict = await verdictOf(stage, judge);
    if (verdict === "passed" || (failing === "invalid" && verdict !== failing && verdict !== "unsupported"))
      cleared.push(position);
    if (verdict !== failing) continue;

    let [last, first] = [cleared.pop() ?? -1, position];
    while (closely && last >= 0 && (await verdictOf(stages[last], closely)) === failing)
      [last, first] = [cleared.pop() ?? -1, last];
    const suspects = new Set(stages.slice(last + 1, first + 1).map(({ rule }) => rule));
    return { rule: [...suspects].join(" or "), before: stages[last], after: stages[first] };
  }
  return undefined;
}

/** The first step whose plan may give a wrong result on the witness. */
export function blameStep(side: LeftSide, rewrite: Rewrite, data: Witness): Promise<Blame | undefined> {
  const strict = data.rightError !== undefined;
  const callsForeign = ({ plan }: Query): boolean => foreignCallsOf(plan).length > 0;
  const judge = async (right: Query, seed = data.trial.seed): Promise<Verdict> => {
    const witness = { ...data, trial: { ...data.trial, seed } };
    const { verdict } = await replayPair({ ...side, right }, witness, { strict });
    // A step that brings in an unknown function may pass only because its values are made up.
    return verdict === "passed" && callsForeign(right) && !callsForeign(side.left) ? "inconclusive" : verdict;
  };
  // Ties and hashes fall anew in each step's plan, so a wrong one may be right by luck.
  const closely: Judge = async (right) => {
    if (!right.distributed && prepare(right, side.dialect).choices.size === 0) return "passed";
    for (let seed = 1; seed <= OTHER_TRIALS; seed++)
      if ((await judge(right, seed)) === "refuted") return "refuted";
    return "passed";
  };
  return firstFailing(rewrite, "refuted", judge, closely);
}

/** The first step whose plan is malformed. */
export function blameInvalid(side: LeftSide, rewrite: Rewrite): Promise<Blame | undefined> {
  const options = { seed: 1, databases: 1, shrink: false };
  const judge: Judge = async (right) => (await checkPair({ ...side, right }, options)).verdict;
  return firstFailing(rewrite, "invalid", judge);
}

/** The optimizer whose disabling cures the witness, or failing that a minimal set of them. */
export async function blameEngine(
  side: LeftSide,
  engine: Execution,
  offered: readonly string[],
  data: WitnessData,
): Promise<Blame | undefined> {
  /** Undefined if the engine cannot run the query without them. */
  const cures = async (disabled: readonly string[]): Promise<boolean | undefined> => {
    const { verdict } = await replayEngine(side, (database) => engine.run(database, disabled), data);
    return verdict === "unsupported" ? undefined : verdict === "passed";
  };
  if (offered.length === 0) return undefined;
  // What fired on empty tables is the short list, but other data may wake other optimizers.
  let fired = [...new Set(engine.rulesFired)];
  let cured = await cures(fired);
  const required: string[] = [];
  if (cured === undefined) {
    for (const rule of fired) if ((await cures([rule])) === undefined) required.push(rule);
    fired = fired.filter((rule) => !required.includes(rule));
    cured = await cures(fired);
  }
  const rules = cured || cured === undefined ? fired : offered.filter((rule) => !required.includes(rule));
  const uncured = { rule: [...required, EXECUTION].join(" or ") };
  if (cured === false && !(await cures(rules))) return uncured;
  // The last one is likelier to be at fault than the earlier ones that only expose its pattern.
  for (const rule of rules.toReversed()) if (await cures([rule])) return { rule };
  if (cured === undefined) return { rule: [...fired, uncured.rule].join(" or ") };
  let needed = rules;
  for (const rule of rules) {
    const fewer = needed.filter((other) => other !== rule);
    if (await cures(fewer)) needed = fewer;
  }
  return needed.length === 0 ? undefined : { rule: needed.join(" and ") };
}
