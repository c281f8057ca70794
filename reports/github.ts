/** Annotations and the job summary of GitHub Actions. */
import { caseStatus, type CaseResult, type Report } from "../spec/model/verdict.js";
import { caseRemarks, countsByVerdict, staleText, summaryLine, titleOf } from "./parts/summary.js";
import { detailLines } from "./terminal.js";
import { counted, escapeMarkup, oneLine, shorten } from "./parts/text.js";

/** GitHub shows ten annotations of each level for a step, and drops the rest without a word. */
const MAX_ANNOTATIONS = 10;
const MAX_MESSAGE_CHARACTERS = 4000;
const MAX_TITLE_CHARACTERS = 250;
/** GitHub refuses a step's summary above 1 MiB, and the step may write more to it than ours. */
const MAX_SUMMARY_BYTES = 900_000;
const MAX_DETAIL_CHARACTERS = 20_000;
const MAX_NOTES = 20;

interface Annotation {
  readonly title: string;
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

/** A text that is too long loses its middle, since its end has the results and the replay command. */
function details(result: CaseResult, most: number): string {
  const text = detailLines(result, { colour: false }).join("\n").trim();
  if (text.length <= most) return text;
  return `${shorten(text, most / 4)}\n${text.slice((-3 * most) / 4).replace(/^[\udc00-\udfff]/, "")}`;
}

function escapeData(text: string): string {
  return text.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A");
}

function escapeProperty(text: string): string {
  return escapeData(oneLine(text)).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

function command(level: string, { title, message, file, line }: Annotation): string {
  const properties = [
    ...(file === undefined ? [] : [`file=${escapeProperty(file)}`]),
    ...(file === undefined || line === undefined ? [] : [`line=${line}`]),
    `title=${escapeProperty(shorten(oneLine(title), MAX_TITLE_CHARACTERS))}`,
  ];
  return `::${level} ${properties.join(",")}::${escapeData(shorten(message, MAX_MESSAGE_CHARACTERS))}\n`;
}

function commands(level: "error" | "warning", annotations: readonly Annotation[]): string {
  const shown =
    annotations.length > MAX_ANNOTATIONS ? annotations.slice(0, MAX_ANNOTATIONS - 1) : [...annotations];
  const more = annotations.length - shown.length;
  if (more > 0)
    shown.push({ title: "relcheck", message: `${more} more like these. See the job summary or the log.` });
  return shown.map((annotation) => command(level, annotation)).join("");
}

/** Workflow commands, one a line: an error for each failure, and a warning for each undecided case. */
export function renderAnnotations(report: Report): string {
  const withStatus = (status: number): Annotation[] =>
    report.results
      .filter((result) => caseStatus(result) === status)
      .map((result) => ({
        title: `relcheck: ${result.id} ${result.verdict}`,
        message: [
          [result.verdict, ...caseRemarks(result)].join(", "),
          details(result, MAX_MESSAGE_CHARACTERS - 2 * MAX_TITLE_CHARACTERS),
        ]
          .join("\n")
          .trim(),
        file: result.file,
        line: result.line,
      }));
  const stale = (report.stale ?? []).map((entry) => ({
    title: "relcheck: stale baseline",
    message: staleText(entry),
  }));
  return commands("error", [...withStatus(1), ...stale]) + commands("warning", withStatus(3));
}

/** One block of HTML with no line feed in it, so that Markdown reads none of the user's text. */
function caseBlock(result: CaseResult, open: boolean): string {
  const remarks = escapeMarkup(caseRemarks(result).join(", "));
  const id = escapeMarkup(shorten(oneLine(result.id), MAX_TITLE_CHARACTERS));
  const text = escapeMarkup(details(result, MAX_DETAIL_CHARACTERS)).replaceAll("\n", "&#10;");
  const summary = `<summary><b>${result.verdict}</b> <code>${id}</code> ${remarks}</summary>`;
  return `<details${open ? " open" : ""}>${summary}<pre>${text}</pre></details>`;
}

/** Markdown for $GITHUB_STEP_SUMMARY: the counts, then each case that fails the run, for as many as fit. */
export function renderJobSummary(report: Report): string {
  const counts = countsByVerdict(report).map(({ verdict, count }) => `| ${verdict} | ${count} |`);
  const parts = [
    `<h2>${escapeMarkup(titleOf(report))}</h2>`,
    ...[summaryLine(report), ...(report.notes ?? []).slice(0, MAX_NOTES)].map(
      (line) => `<p>${escapeMarkup(shorten(oneLine(line), MAX_MESSAGE_CHARACTERS))}</p>`,
    ),
    ["| Verdict | Cases |", "| --- | ---: |", ...counts].join("\n"),
  ];
  const failing = [1, 3].flatMap((status) =>
    report.results.filter((result) => caseStatus(result) === status),
  );
  const blocks = [
    ...(report.stale ?? []).map((entry) => () => `<p><b>stale</b> ${escapeMarkup(staleText(entry))}</p>`),
    ...failing.map((result, index) => () => caseBlock(result, index === 0)),
  ];
  const bytesOf = (text: string): number => new TextEncoder().encode(text).length + "\n\n".length;
  let room = MAX_SUMMARY_BYTES - bytesOf(parts.join("\n\n"));
  for (const [index, render] of blocks.entries()) {
    const block = render();
    room -= bytesOf(block);
    if (room < 0) {
      parts.push(`${counted(blocks.length - index, "more case")} did not fit here. The log has them all.`);
      break;
    }
    parts.push(block);
  }
  return `${parts.join("\n\n")}\n`;
}
