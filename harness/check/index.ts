/** The one question that every command comes down to: is the right side a wrong rewrite of the left? */
import { tableKey } from "../../spec/model/catalog.js";
import type { WitnessData } from "../../spec/model/verdict.js";
import { assumeHints } from "../cases/hints.js";
import { crossCheck, Disagreement } from "./confirm.js";
import type { Original, Pair } from "./contest.js";
import { judgeEngine, searchEngine, type Engine } from "./engine.js";
import { DIFFERENT, type Judgement } from "./judge.js";
import { withCheck, type Check, type CheckOptions } from "./lifecycle.js";
import { failureOutcome } from "./outcomes.js";
import { withoutPaddedLiterals } from "./padded-literals.js";
import { readFields, searchPair } from "./search.js";
import { refute, type Checked } from "./refutation.js";
import { unlessSessionDiffers } from "./session-values.js";
import { loadWitness } from "./witness-data.js";
import { InputError, LocatedError } from "../../spec/model/errors.js";

export { failureOutcome };
export type { Checked, CheckOptions, Engine, Original, Pair };

export async function checkPair(pair: Pair, options: CheckOptions): Promise<Checked> {
  try {
    const checked = await withCheck(assumeHints(pair), options, (check) =>
      check.deadline.run(() => searchPair(check, options)),
    );
    return await unlessPaddingDiffers(unlessSessionDiffers(checked, pair.left, pair.right), pair, options);
  } catch (error) {
    return failureOutcome(error);
  }
}

/** Withdraws a refutation that does not stand once compared literals lose their padding. */
async function unlessPaddingDiffers(checked: Checked, pair: Pair, options: CheckOptions): Promise<Checked> {
  const trimmed = checked.verdict === "refuted" && withoutPaddedLiterals(pair);
  if (!trimmed || (await checkPair(trimmed, { ...options, shrink: false })).verdict === "refuted")
    return checked;
  const reason = "the results differ only if a CHAR literal's trailing spaces count in a comparison";
  return { verdict: "inconclusive", reason, databases: checked.databases };
}

/** Throws only what the engine throws. */
export function checkEngine(original: Original, engine: Engine, options: CheckOptions): Promise<Checked> {
  return withCheck(original, options, (check) => searchEngine(check, engine, options)).then(
    (checked) => unlessSessionDiffers(checked, original.left),
    ownFailure,
  );
}

function ownFailure(error: unknown): Checked {
  if (error instanceof LocatedError || error instanceof Disagreement) return failureOutcome(error);
  throw error;
}

/** Runs saved rows again. Throws InputError if they do not fit the schema. */
export function replayPair(pair: Pair, data: WitnessData, timeoutSeconds?: number): Promise<Checked> {
  return replay(assumeHints(pair), data, timeoutSeconds, ({ contest, deadline }) =>
    deadline.run(() => contest.run()),
  );
}

export function replayEngine(
  original: Original,
  engine: Engine,
  data: WitnessData,
  timeoutSeconds?: number,
): Promise<Checked> {
  return replay(original, data, timeoutSeconds, ({ contest }) => judgeEngine(contest, engine));
}

function replay(
  pair: Original | Pair,
  data: WitnessData,
  timeoutSeconds: number | undefined,
  judge: (check: Check) => Judgement | Promise<Judgement>,
): Promise<Checked> {
  const action = async (check: Check): Promise<Checked> => {
    const { contest, sessions, tally, deadline } = check;
    loadWitness(contest, data);
    const judgement = await judge(check);
    if (!tally.count(judgement))
      return { verdict: "inconclusive", reason: `on the witness, ${judgement}`, databases: 0 };
    tally.oracleDatabases++;
    if (judgement !== DIFFERENT) {
      deadline.run(() => crossCheck(contest, sessions.main));
      return { verdict: "passed", reason: "no difference on the witness's database", databases: 1 };
    }
    const shown = [...readFields(contest)].filter(({ data: { table }, position }) =>
      data.tables.some(({ name, relevant }) => name === tableKey(table) && relevant.includes(position)),
    );
    return deadline.run(() => refute(contest, sessions, new Set(shown)));
  };
  return withCheck(pair, { seed: data.trial.seed, timeoutSeconds, everyColumn: true }, action).catch(
    (error: unknown) => {
      if (error instanceof InputError) throw error;
      return ownFailure(error);
    },
  );
}
