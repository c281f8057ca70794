/** The one way in which commands reach an optimizer: the reference planner, or an adapter's process. */
import type { AnyRule } from "../../reference-impl/planner/index.js";
import { InputError } from "../../spec/model/errors.js";
import { openBuiltIn } from "./built-in.js";
import { openAdapter } from "./client.js";
import { shellCommand } from "./commands.js";
import type { Optimizer } from "./types.js";

export { COPIES_AGREE } from "./copied-choices.js";
export { blameStep, EXECUTION, TRANSLATION, type Blame } from "./blame.js";
export { checkOptimized, readCase, type OptimizedCheck, type OptimizedOptions } from "./check-optimized.js";
export { sharedEngine } from "./built-in.js";
export { textConfirmer } from "./confirmers.js";
export { ADAPTER_NAMES } from "./commands.js";
export * from "./types.js";

export interface OptimizerChoice {
  /** One of ADAPTER_NAMES. */
  readonly adapter?: string;
  /** A shell command that starts an adapter. */
  readonly adapterCmd?: string;
  /** The time limit of one case, which also shortens the wait for `adapterCmd` to start. */
  readonly timeoutSeconds?: number;
  /** For the reference planner: each replaces the rule of its name, or else is added. */
  readonly overrides?: readonly AnyRule[];
}

/**
 * The reference planner, unless an adapter is chosen. Throws InputError if the adapter does not start.
 * An idle adapter keeps no thread alive and ends with the thread, so `close` only ends it sooner.
 */
export async function openOptimizer(choice: OptimizerChoice = {}): Promise<Optimizer> {
  const { adapter, adapterCmd, overrides, timeoutSeconds = Infinity } = choice;
  if (adapter !== undefined && adapterCmd !== undefined) {
    throw new InputError("--adapter and --adapter-cmd both name an optimizer", {}, "Give only one");
  }
  if (adapter !== undefined) return openBuiltIn(adapter);
  if (adapterCmd !== undefined)
    return openAdapter(shellCommand(adapterCmd), Math.max(10, 3 * timeoutSeconds));
  const { referenceOptimizer } = await import("./reference.js");
  return referenceOptimizer(overrides);
}
