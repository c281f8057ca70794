/** The wording that all report formats share. */
import {
  caseStatus,
  exitStatus,
  VERDICTS,
  type CaseResult,
  type Report,
  type Verdict,
  type Warning,
} from "../../spec/model/verdict.js";
import { proofCounts, proofText } from "./proofs.js";
import { counted, oneLine, shorten } from "./text.js";

const LONGEST_INSERTS = 300;

export function titleOf(report: Report): string {
  const ending = { 0: "succeeded", 1: "failed", 3: "left cases undecided" }[exitStatus(report)];
  return `relcheck ${oneLine(report.command)} ${ending}`;
}

export function countsByVerdict(report: Pick<Report, "results">): { verdict: Verdict; count: number }[] {
  return VERDICTS.map((verdict) => ({
    verdict,
    count: report.results.filter((result) => result.verdict === verdict).length,
  })).filter(({ count }) => count > 0);
}

/** What qualifies the counts. */
export function summaryRemarks({ results, stale = [], interrupted, shard }: Report): string[] {
  const count = (test: (result: CaseResult) => unknown): number => results.filter(test).length;
  const expecting = count((result) => result.expect);
  const met = count((result) => result.expect === result.verdict);
  const accepted = count((result) => result.accepted);
  const updated = count((result) => result.golden?.updated);
  const warnings = results.flatMap((result) => result.warnings ?? []).length;
  return [
    proofCounts(results) ?? false,
    warnings > 0 && counted(warnings, "warning"),
    expecting > 0 && `${met} of ${expecting} as expected`,
    accepted > 0 && `${accepted} accepted by the baseline`,
    stale.length > 0 && counted(stale.length, "stale baseline entry", "stale baseline entries"),
    updated > 0 && `${counted(updated, "golden")} updated`,
    shard !== undefined && `shard ${shard.index} of ${shard.count}`,
    interrupted === true && "interrupted",
  ].filter((remark) => typeof remark === "string");
}

type PaintVerdict = (text: string, verdict: Verdict) => string;

/** Such as "2 passed, 1 refuted". */
export function countsText(results: readonly CaseResult[], paint: PaintVerdict): string {
  const counts = countsByVerdict({ results }).map(({ verdict, count }) =>
    paint(`${count} ${verdict}`, verdict),
  );
  return counts.join(", ");
}

/** What is needed to repeat the run. A report on given rewrites has "none (…)" for its optimizer. */
function settingsText({ command, optimizer, seed }: Report): string {
  const tested = optimizer.startsWith("none (") ? "" : ` Optimizer: ${oneLine(optimizer)}.`;
  return command === "replay" ? tested : `${tested} Seed: ${seed}.`;
}

export function summaryLine(report: Report, paint: PaintVerdict = (text) => text): string {
  const { results } = report;
  const cases =
    counted(results.length, "case") + (results.length > 0 ? `: ${countsText(results, paint)}` : "");
  return `${[cases, ...summaryRemarks(report)].join("; ")}.${settingsText(report)}`;
}

/** Short facts that follow a case's id. */
export function caseRemarks(result: CaseResult): string[] {
  const { accepted, databases, expect, fired, rule, verdict } = result;
  return [
    rule !== undefined && rule !== result.id && `rule ${rule}`,
    fired !== undefined && `fired ${counted(fired, "time")}`,
    verdict === "passed" && databases > 0 && `no difference on ${counted(databases, "database")}`,
    verdict === "passed" && databases === 0 && result.reason !== undefined && oneLine(result.reason),
    result.proof !== undefined && proofText(result.proof),
    verdict === "refuted" &&
      result.witness !== undefined &&
      `witness of ${counted(result.witness.rowCount, "row")}`,
    expect !== undefined && (expect === verdict ? "as expected" : `expected ${expect}`),
    accepted !== undefined && `accepted by the baseline${accepted.reason ? `: ${accepted.reason}` : ""}`,
    result.golden?.updated === true && "golden updated",
  ]
    .filter((remark) => remark !== false)
    .map(oneLine);
}

function warningText({ kind, message, witness }: Warning): string {
  const rows = witness?.inserts ? `: ${shorten(oneLine(witness.inserts), LONGEST_INSERTS)}` : "";
  return `${message}${rows} [${kind}]`;
}

/** What qualifies a verdict, as labelled lists. Empty lists are left out. */
export function caveats(result: CaseResult): { label: string; items: readonly string[] }[] {
  const skipped = Object.entries(result.skippedDatabases ?? {});
  const undecided = result.verdict === "inconclusive" || caseStatus(result) !== 0;
  return [
    { label: "warning", items: (result.warnings ?? []).map(warningText) },
    { label: "assumed", items: result.assumptions ?? [] },
    { label: "proof assumes", items: result.proof?.assumptions ?? [] },
    { label: "not proved", items: result.unproved === undefined ? [] : [result.unproved] },
    // The search stops at a counterexample, so what it had not yet reached says nothing.
    { label: "not exercised", items: result.witness ? [] : (result.unexercised ?? []) },
    {
      label: "skipped",
      items:
        undecided && !result.witness
          ? skipped.map(([cause, n]) => `${counted(n, "database")}: ${cause}`)
          : [],
    },
    { label: "note", items: result.notes ?? [] },
  ].filter(({ items }) => items.length > 0);
}

export function placeOf({ file, line }: CaseResult): string | undefined {
  return file === undefined ? undefined : oneLine(line === undefined ? file : `${file}:${line}`);
}

export function staleText({ id, verdict }: NonNullable<Report["stale"]>[number]): string {
  return `the baseline accepts ${oneLine(id)} as ${verdict}, which no longer happens. Remove the entry, or run with --update-baseline`;
}
