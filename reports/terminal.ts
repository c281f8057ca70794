/** Results as text for a terminal. No function's text ends with a line feed. */
import {
  caseStatus,
  type CaseResult,
  type Report,
  type Verdict,
  type Witness,
} from "../spec/model/verdict.js";
import { emptyTablesText, tableGrids } from "./parts/grids.js";
import { lineDiff, type DiffLine } from "./parts/line-diff.js";
import { resultsView } from "./parts/results.js";
import { caseRemarks, caveats, placeOf, staleText, summaryLine } from "./parts/summary.js";
import { gridLines, paint, sideBySide, type Colour, type TerminalStyle } from "./terminal-table.js";
import { counted, linesOf, oneLine, shorten, widthOf } from "./parts/text.js";

const VERDICT_COLOURS: Readonly<Record<Verdict, Colour>> = {
  passed: "green",
  skipped: "dim",
  refuted: "red",
  mismatch: "red",
  invalid: "red",
  inconclusive: "yellow",
  unsupported: "yellow",
  error: "yellow",
};
const INDENT = "  ";
const DEFAULT_WIDTH = 100;
const BRIEF_UNEXERCISED = 2;
const BRIEF_CHARACTERS = 160;

const indented = (lines: readonly string[]): string[] =>
  lines.map((line) => (line === "" ? "" : INDENT + line));

export function paintVerdict(style: TerminalStyle, text: string, verdict: Verdict): string {
  return paint(style, text, VERDICT_COLOURS[verdict]);
}

function section(style: TerminalStyle, title: string, lines: readonly string[]): string[] {
  return ["", paint(style, title, "bold", "cyan"), ...indented(lines)];
}

function headline(result: CaseResult, style: TerminalStyle): string {
  const status = caseStatus(result);
  const foreseen = result.expect !== undefined || result.accepted !== undefined;
  const colour = foreseen ? (status === 0 ? "green" : "red") : VERDICT_COLOURS[result.verdict];
  const verdict = paint(
    style,
    result.verdict.padEnd(8),
    colour,
    ...(status === 0 ? [] : (["bold"] as const)),
  );
  const remarks = caseRemarks(result);
  const tail = remarks.length === 0 ? "" : `  ${paint(style, remarks.join(", "), "dim")}`;
  return `${verdict} ${oneLine(result.id)}${tail}`;
}

function diffLine({ kind, text, changed }: DiffLine, style: TerminalStyle): string[] {
  if (kind === "same" || kind === "gap") return [paint(style, `  ${text}`, "dim")];
  const [sign, colour] = kind === "removed" ? (["-", "red"] as const) : (["+", "green"] as const);
  const [start, end] = changed ?? [0, 0];
  const [head, middle, tail] = [`${sign} ${text.slice(0, start)}`, text.slice(start, end), text.slice(end)];
  const line =
    paint(style, head, colour) + paint(style, middle, colour, "inverse") + paint(style, tail, colour);
  // Without colour, a small change in a long line needs pointing at.
  const pointed = !style.colour && kind === "added" && changed && end - start < text.length / 2;
  return pointed ? [line, " ".repeat(widthOf(head)) + "^".repeat(Math.max(1, widthOf(middle)))] : [line];
}

function goldenLines({ golden }: CaseResult, style: TerminalStyle): string[] {
  if (!golden || golden.expected === golden.actual) return [];
  const lines = lineDiff(golden.expected, golden.actual).flatMap((line) => diffLine(line, style));
  return section(style, golden.updated ? "Golden (- old, + new)" : "Golden (- expected, + actual)", lines);
}

function planLines({ plans, witness }: CaseResult, style: TerminalStyle): string[] {
  if (!plans) return [];
  const rewritten = linesOf(plans.right);
  const diverging = rewritten.filter((line) => line.trim() === witness?.divergesAt);
  // A label that stands twice in the plan does not say which operator is meant.
  const marked = rewritten.map((line) =>
    diverging.length === 1 && line === diverging[0]
      ? paint(style, `${line}  ← goes wrong here`, "red")
      : line,
  );
  return [...section(style, "Original", linesOf(plans.left)), ...section(style, "Rewritten", marked)];
}

function witnessLines(witness: Witness, style: TerminalStyle): string[] {
  const width = (style.width ?? DEFAULT_WIDTH) - 2 * INDENT.length;
  const { workers } = witness.trial;
  const placed = workers > 1 && witness.tables.some((table) => table.workers);
  const empty = emptyTablesText(witness);
  const tables = tableGrids(witness).map((grid) => gridLines(grid, style));
  const { title, left, right, remark } = resultsView(witness);
  const results = [
    gridLines(left, style, { text: witness.orderOnly ? "←" : "← missing", colour: "green" }),
    ...(right
      ? [gridLines(right, style, { text: witness.orderOnly ? "← out of order" : "← wrong", colour: "red" })]
      : []),
  ];
  const { command, divergesAt, scriptFile } = witness;
  const commands = [
    ...(command === undefined ? [] : [oneLine(command)]),
    ...(scriptFile === undefined
      ? []
      : [paint(style, `For the sqlite3 shell: ${oneLine(scriptFile)}`, "dim")]),
  ];
  return [
    ...section(style, placed ? `Database, on ${counted(workers, "worker")}` : "Database", [
      ...sideBySide(tables, width),
      ...(empty === undefined ? [] : [empty]),
    ]),
    ...section(style, title, [
      ...sideBySide(results, width),
      ...(remark === undefined ? [] : [paint(style, remark, "red")]),
      ...(divergesAt === undefined
        ? []
        : [`The cluster first departs from one worker at ${oneLine(divergesAt)}`]),
    ]),
    ...(commands.length === 0 ? [] : section(style, "Replay", commands)),
  ];
}

function caveatLines(result: CaseResult, style: TerminalStyle, brief: boolean): string[] {
  return caveats(result).flatMap(({ label, items }) => {
    const cut = brief && label === "not exercised";
    const shown = cut
      ? items.slice(0, BRIEF_UNEXERCISED).map((item) => shorten(item, BRIEF_CHARACTERS))
      : items;
    const more = items.length > shown.length ? ` (and ${items.length - shown.length} more)` : "";
    return shown.map((item, index) =>
      paint(
        style,
        `${label}: ${oneLine(item)}${index === shown.length - 1 ? more : ""}`,
        label === "warning" ? "yellow" : "dim",
      ),
    );
  });
}

/** Everything known of a case, below its headline. */
export function detailLines(result: CaseResult, style: TerminalStyle): string[] {
  const { description, reason, sql, verdict, witness } = result;
  const about = [placeOf(result), description && oneLine(description)].filter(Boolean).join("  ");
  const showsPlans =
    witness !== undefined || verdict === "refuted" || verdict === "invalid" || verdict === "error";
  const showsSql = sql !== undefined && !(showsPlans && sql.trim() === result.plans?.left.trim());
  return [
    ...(about === "" ? [] : [paint(style, about, "dim")]),
    ...(reason === undefined ? [] : linesOf(reason)),
    ...caveatLines(result, style, false),
    ...(showsSql ? section(style, "Query", linesOf(sql)) : []),
    ...goldenLines(result, style),
    ...(showsPlans ? planLines(result, style) : []),
    ...(witness ? witnessLines(witness, style) : []),
  ];
}

/** A CI runner obeys a line of the log that starts with `::` or holds `##[`, so users' text may form neither. */
export function withoutLogCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, "$1\\::").replaceAll("##[", "##\\[");
}

function caseText(result: CaseResult, style: TerminalStyle): string {
  if (caseStatus(result) !== 0) {
    return [headline(result, style), ...indented(detailLines(result, style)), ""].join("\n");
  }
  const { golden, reason, verdict } = result;
  const why =
    verdict === "skipped" && reason !== undefined ? `  ${paint(style, oneLine(reason), "dim")}` : "";
  const diff = golden?.updated ? [...goldenLines(result, style).slice(1), ""] : [];
  const qualifiers = verdict === "passed" ? caveatLines(result, style, true) : [];
  return [headline(result, style) + why, ...indented([...qualifiers, ...diff])].join("\n");
}

/** A case that does not fail the run is brief. Any other is shown whole, and followed by a blank line. */
export function renderCase(result: CaseResult, style: TerminalStyle): string {
  return withoutLogCommands(caseText(result, style));
}

/** Any notes and stale baseline entries, then one line that counts the verdicts and names the optimizer. */
export function renderSummary(report: Report, style: TerminalStyle): string {
  const stale = (report.stale ?? []).map(
    (entry) => `${paint(style, "stale   ", "red", "bold")} ${staleText(entry)}`,
  );
  const line = summaryLine(report, (text, verdict) => paintVerdict(style, text, verdict));
  return withoutLogCommands([...(report.notes ?? []).map(oneLine), ...stale, line].join("\n"));
}
