/** From a command's findings to its report. */
import { InputError } from "../../../spec/model/errors.js";
import type { CaseResult } from "../../../spec/model/verdict.js";
import type { Finding } from "../../cases/case.js";
import { caseKey, digest } from "../../cases/key.js";
import { resultOf, saveWitness, type WitnessOptimizer } from "./witness-file.js";

function keyed(finding: Finding): Finding {
  const key = finding.key ?? (finding.case ? caseKey(finding.case) : digest(finding.id));
  return { ...finding, key };
}

/** Saves each witness under `out`, if given. One that cannot be saved is still reported, with a note. */
export function resultsOf(
  findings: readonly Finding[],
  out: string | undefined,
  optimizer: WitnessOptimizer,
): CaseResult[] {
  return findings.map(keyed).map((finding) => {
    try {
      return out === undefined ? resultOf(finding) : saveWitness(finding, out, optimizer);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const note = `the witness was not saved: ${error.describe()}`;
      return { ...resultOf(finding), notes: [...(finding.notes ?? []), note] };
    }
  });
}
