/** A whole run as text for a terminal: a line for each file, then what needs attention, then the summary. */
import { caseStatus, type CaseResult, type Report } from "../spec/model/verdict.js";
import { caveats, countsText } from "./parts/summary.js";
import { counted, oneLine, widthOf } from "./parts/text.js";
import { paint, type TerminalStyle } from "./terminal-table.js";
import { paintVerdict, renderCase, renderSummary, withoutLogCommands } from "./terminal.js";

export interface RunStyle extends TerminalStyle {
  /** Also list the cases that need no attention. */
  readonly verbose?: boolean;
}

const SHARED_NOTE_CASES = 10;

const needsAttention = (result: CaseResult): boolean =>
  caseStatus(result) !== 0 ||
  result.golden?.updated === true ||
  (result.warnings !== undefined && !result.accepted);

const isPlainPass = (result: CaseResult): boolean => result.verdict === "passed" && caseStatus(result) === 0;

/** Moves each note that many passed cases share from them to the run, where it is said once. */
function withSharedNotes(report: Report): Report {
  const counts = new Map<string, number>();
  for (const note of report.results.filter(isPlainPass).flatMap((result) => result.notes ?? [])) {
    counts.set(note, (counts.get(note) ?? 0) + 1);
  }
  const shared = new Map([...counts].filter(([, count]) => count >= SHARED_NOTE_CASES));
  const results = report.results.map((result) =>
    isPlainPass(result) ? { ...result, notes: result.notes?.filter((note) => !shared.has(note)) } : result,
  );
  const notes = [...shared].map(([note, count]) => `In ${counted(count, "passed case")}, ${note}`);
  return { ...report, results, notes: [...notes, ...(report.notes ?? [])] };
}

function fileLines(results: readonly CaseResult[], style: TerminalStyle): string {
  const byFile = new Map<string, CaseResult[]>();
  for (const result of results) {
    if (result.file === undefined) continue;
    const file = oneLine(result.file);
    if (!byFile.has(file)) byFile.set(file, []);
    byFile.get(file)?.push(result);
  }
  const width = [...byFile.keys()].reduce((widest, file) => Math.max(widest, widthOf(file)), 0);
  const lines = [...byFile].map(([file, cases]) => {
    const counts = countsText(cases, (text, verdict) => paintVerdict(style, text, verdict));
    return `${file}${" ".repeat(width - widthOf(file))}  ${counts}`;
  });
  return withoutLogCommands(lines.join("\n"));
}

/** A pass that is not listed must not look more certain than it is. */
function unlistedLines(unlisted: readonly CaseResult[], style: TerminalStyle): string[] {
  const labels = unlisted.filter(isPlainPass).flatMap((result) => caveats(result).map(({ label }) => label));
  const remarks = Object.entries({
    assumed: "with assumptions",
    "not exercised": "with parts that no database exercised",
    note: "with notes",
  }).flatMap(([label, remark]) => {
    const count = labels.filter((other) => other === label).length;
    return count > 0 ? [`${count} ${remark}`] : [];
  });
  return remarks.length === 0
    ? []
    : [paint(style, `Among the passed cases: ${remarks.join(", ")}. --verbose lists them.`, "dim")];
}

export function renderPretty(whole: Report, style: RunStyle): string {
  const report = withSharedNotes(whole);
  const { results } = report;
  const alone = results.length === 1;
  const isListed = (result: CaseResult): boolean => style.verbose === true || alone || needsAttention(result);
  const unlisted = results.filter((result) => !isListed(result));
  const paragraphs = [
    alone ? "" : fileLines(results, style),
    results
      .filter(isListed)
      .map((result) => renderCase(result, style))
      .join("\n")
      .trimEnd(),
    [...unlistedLines(unlisted, style), renderSummary(report, style)].join("\n"),
  ];
  return `${paragraphs.filter((paragraph) => paragraph !== "").join("\n\n")}\n`;
}
