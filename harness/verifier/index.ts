/** The one question that every command comes down to: is the right side a wrong rewrite of the left? */
import { InputError, LocatedError } from "../../spec/model/errors.js";
import type { WitnessData } from "../../spec/model/verdict.js";
import type { Backends, Engine } from "../../spec/program/backend.js";
import { Disagreement } from "./cross-check.js";
import { OutOfTime } from "./deadline.js";
import type { Checked } from "./decide.js";
import { searchEngine } from "./engine-search.js";
import { withCheck } from "./lifecycle.js";
import type { CheckOptions } from "./options.js";
import { failureOutcome } from "./outcomes.js";
import { searchPair } from "./pair-search.js";
import type { CaseDoubt, Confirmer, Original, Pair } from "./pair.js";
import { proveOrRefute } from "./proving.js";
import { replayWitness } from "./replay.js";

export { failureOutcome };
export type { CaseDoubt, Checked, CheckOptions, Confirmer, Original, Pair };

export interface ProvingOptions extends CheckOptions {
  /** After a search that finds nothing, try to prove that there is nothing to find. */
  readonly prove?: boolean;
}

const NO_PLAN = { obstacle: "the optimizer answers with rows, and shows no plan" };

export type ReplayOptions = Omit<CheckOptions, "seed" | "databases" | "shrink">;

export interface Verifier {
  checkPair(pair: Pair, options: ProvingOptions): Promise<Checked>;
  /** Throws only what the engine throws. */
  checkEngine(original: Original, engine: Engine, options: ProvingOptions): Promise<Checked>;
  /** Runs saved rows again. Throws InputError if they do not fit the schema. */
  replayPair(pair: Pair, data: WitnessData, options?: ReplayOptions): Promise<Checked>;
  replayEngine(
    original: Original,
    engine: Engine,
    data: WitnessData,
    options?: ReplayOptions,
  ): Promise<Checked>;
}

function ownFailure(error: unknown): Checked {
  if ([LocatedError, Disagreement, OutOfTime].some((kind) => error instanceof kind))
    return failureOutcome(error);
  throw error;
}

export function verifierOver(backends: Backends): Verifier {
  const replay = (
    pair: Original,
    data: WitnessData,
    options?: ReplayOptions,
    engine?: Engine,
  ): Promise<Checked> =>
    withCheck(backends, pair, { ...options, seed: data.trial.seed, everyColumn: true }, (check) =>
      replayWitness(check, data, engine),
    ).catch((error: unknown) => {
      if (error instanceof InputError) throw error;
      return ownFailure(error);
    });
  return {
    checkPair: (pair, options) =>
      withCheck(backends, pair, options, async (check) => {
        const ending = check.deadline.run(() => searchPair(check, options));
        return options.prove ? proveOrRefute(check, await backends.openProver(), ending, options) : ending;
      }).catch(failureOutcome),
    checkEngine: (original, engine, options) =>
      withCheck(backends, original, options, async (check) => {
        const ending = await searchEngine(check, engine, options);
        return options.prove && ending.kind === "searched" ? { ...ending, proving: NO_PLAN } : ending;
      }).catch(ownFailure),
    replayPair: (pair, data, options) => replay(pair, data, options),
    replayEngine: (original, engine, data, options) => replay(original, data, options, engine),
  };
}
