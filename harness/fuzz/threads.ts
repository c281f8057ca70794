/** Spreads a campaign's work over worker threads, each with an optimizer of its own. */
import type { AdapterOptions } from "../commands/command.js";
import type { Pool } from "../run/pool.js";
import { threadOptimizer } from "../run/run-case.js";
import type { Reduction, Workers } from "./campaign.js";
import { runProbe, type Failure, type Probe, type Probed } from "./probe.js";
import { reduceFailure } from "./reduce.js";

export async function probeOnThread([choice, probe]: readonly [AdapterOptions, Probe]): Promise<Probed> {
  return runProbe(await threadOptimizer(choice), probe);
}

export async function reduceOnThread([choice, { probe, failure }]: readonly [
  AdapterOptions,
  Reduction,
]): Promise<Failure> {
  return reduceFailure(await threadOptimizer(choice), probe, failure);
}

export function onThreads(pool: Pool, choice: AdapterOptions, signal: AbortSignal): Workers {
  const module = import.meta.url;
  const withChoice = <T>(inputs: readonly T[]): (readonly [AdapterOptions, T])[] =>
    inputs.map((input) => [choice, input]);
  return {
    probe: (probes) => pool.map({ module, run: probeOnThread }, withChoice(probes), { signal }),
    reduce: (reductions) => pool.map({ module, run: reduceOnThread }, withChoice(reductions), { signal }),
  };
}
