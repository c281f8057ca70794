/** A baseline accepts known failures, and fails a run once one of them is gone. */
import { caseStatus, type CaseResult, type Report, type Verdict } from "../../../spec/model/verdict.js";
import { validated } from "../../io/formats.js";
import { jsonText } from "../../io/json-text.js";
import { parseJson } from "../../io/json.js";
import type { Source } from "../../io/source.js";

export interface BaselineEntry {
  readonly id: string;
  readonly key: string;
  readonly verdict: Verdict;
  readonly reason?: string;
}

export function readBaseline(source: Source): readonly BaselineEntry[] {
  return validated<{ entries: BaselineEntry[] }>(parseJson(source), "baseline").entries;
}

export function baselineText(entries: readonly BaselineEntry[]): string {
  return jsonText({ formatVersion: 1, entries }, 3);
}

export function signature({ key, verdict }: Pick<CaseResult, "key" | "verdict">): string {
  return `${verdict} ${key}`;
}

function failures(report: Report): CaseResult[] {
  return report.results.filter((result) => caseStatus({ ...result, accepted: undefined }) !== 0);
}

/** The entries whose cases did not run. After a whole run there are none to excuse: those cases are gone. */
function leftOut(report: Report, entries: readonly BaselineEntry[], partial: boolean): BaselineEntry[] {
  const seen = new Set(report.results.map((result) => result.key));
  return partial ? entries.filter((entry) => !seen.has(entry.key)) : [];
}

/** `partial` says that the run left cases out. */
export function applyBaseline(report: Report, entries: readonly BaselineEntry[], partial: boolean): Report {
  const known = new Map(entries.map((entry) => [signature(entry), entry]));
  const failing = new Set(failures(report));
  const results = report.results.map((result) => {
    const entry = failing.has(result) ? known.get(signature(result)) : undefined;
    return { ...result, accepted: entry && { reason: entry.reason || undefined } };
  });
  const matched = new Set([...failing].map(signature));
  const unseen = new Set(leftOut(report, entries, partial));
  const stale = entries.filter((entry) => !matched.has(signature(entry)) && !unseen.has(entry));
  return { ...report, results, stale, unseen: partial ? [...unseen] : undefined };
}

/** An entry for each failure, in the order of the results. Reasons, and entries whose cases did not run, stay. */
export function updatedBaseline(
  report: Report,
  old: readonly BaselineEntry[],
  partial: boolean,
): BaselineEntry[] {
  const known = new Map(old.map((entry) => [signature(entry), entry]));
  const entries = new Map<string, BaselineEntry>();
  for (const { id, key = "", verdict } of failures(report)) {
    const mark = signature({ key, verdict });
    if (!entries.has(mark))
      entries.set(mark, { ...known.get(mark), id, key, verdict, reason: known.get(mark)?.reason ?? "" });
  }
  return [...leftOut(report, old, partial), ...entries.values()];
}
