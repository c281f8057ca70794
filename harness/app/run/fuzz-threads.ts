/** Spreads a campaign's work over worker threads, each with an optimizer of its own. */
import type { AdapterOptions } from "./command.js";
import type { Pool } from "./pool.js";
import { threadOptimizer } from "./run-case.js";
import type { Workers } from "../../fuzz/campaign.js";
import type { Reduction } from "../../fuzz/faults.js";
import {
  runExperiment,
  type Failure,
  type Experiment,
  type ExperimentResult,
} from "../../fuzz/experiment.js";
import { reduceFailure } from "../../fuzz/reduce.js";

export async function runOnThread([choice, experiment]: readonly [
  AdapterOptions,
  Experiment,
]): Promise<ExperimentResult> {
  return runExperiment(await threadOptimizer(choice), experiment);
}

export async function reduceOnThread([choice, reduction]: readonly [
  AdapterOptions,
  Reduction,
]): Promise<Failure> {
  return reduceFailure(await threadOptimizer(choice), reduction);
}

export function onThreads(pool: Pool, choice: AdapterOptions, signal: AbortSignal): Workers {
  const module = import.meta.url;
  const withChoice = <T>(inputs: readonly T[]): (readonly [AdapterOptions, T])[] =>
    inputs.map((input) => [choice, input]);
  return {
    experiment: (experiments) => pool.map({ module, run: runOnThread }, withChoice(experiments), { signal }),
    reduce: (reductions) => pool.map({ module, run: reduceOnThread }, withChoice(reductions), { signal }),
  };
}
