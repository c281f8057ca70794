import type { Case } from "../../cases/case.js";
import { AdapterStartError } from "../../optimizers/index.js";
import { findingOf } from "../run/run-case.js";
import type { AdapterOptions, Findings } from "../run/command.js";

/**
 * A user's adapter that fails as it starts is the `error` of each case, as it would be later on.
 * Anything else is thrown again: a built-in adapter that cannot start lacks its toolchain.
 */
export function startFailure(
  error: unknown,
  { adapterCmd }: AdapterOptions,
  cases: () => readonly Case[],
): Findings {
  if (!(error instanceof AdapterStartError) || adapterCmd === undefined) throw error;
  const results = cases().map((testCase) => {
    const { verdict, reason } =
      testCase.kind === "settled" ? testCase : { verdict: "error" as const, reason: error.message };
    return findingOf(testCase, { verdict, reason, databases: 0 }, 0);
  });
  return { optimizer: adapterCmd, results };
}
