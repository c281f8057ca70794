/** A run that skips every case would be green for ever. */
import type { CaseResult } from "../../../spec/model/verdict.js";

const REASONS_SHOWN = 3;

/** The results, and one more that fails the run if none of them was checked. */
export function unlessAllSkipped<Result extends CaseResult>(
  results: readonly Result[],
  sought?: string,
): (Result | CaseResult)[] {
  const isSkipped = ({ verdict, expect }: CaseResult): boolean =>
    verdict === "skipped" && expect === undefined;
  if (results.length === 0 || !results.every(isSkipped)) return [...results];
  const causes = [...new Set(results.flatMap(({ reason }) => reason ?? []))].slice(0, REASONS_SHOWN);
  const reason = `every case was skipped (${causes.join("; ")})${sought === undefined ? "" : `. ${sought}`}`;
  return [...results, { id: "nothing was checked", verdict: "inconclusive", reason, databases: 0, ms: 0 }];
}
