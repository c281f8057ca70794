/** The report as one page that loads nothing. */
import { createHash } from "node:crypto";
import { caseStatus, type Report } from "../../spec/model/verdict.js";
import { countsByVerdict, staleText, summaryRemarks, titleOf } from "../parts/summary.js";
import { counted, oneLine } from "../parts/text.js";
import { caseMarkup } from "./case.js";
import { Markup, markup } from "./markup.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";

const OPEN_CASES = 3;

/** A second line of defence behind escaping: no script but ours may run, and nothing may be fetched. */
function securityPolicy(): string {
  const digest = createHash("sha256").update(SCRIPT).digest("base64");
  return `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${digest}'`;
}

function header(report: Report, title: string): Markup {
  const counts = countsByVerdict(report);
  const facts = [
    `optimizer: ${oneLine(report.optimizer)}`,
    counted(report.results.length, "case"),
    ...summaryRemarks(report),
    `seed ${report.seed}`,
  ];
  const chips = counts.map(
    ({ verdict, count }) =>
      markup`<button type="button" class="chip ${verdict}" data-action="verdict" data-verdict="${verdict}" aria-pressed="false">${count} ${verdict}</button>`,
  );
  return markup`<header>
    <h1>${title}</h1>
    <p class="muted">${facts.join(" · ")}</p>
    ${(report.notes ?? []).map((note) => markup`<p class="muted">${oneLine(note)}</p>`)}
    <div class="bar">${counts.map(({ verdict, count }) => markup`<span class="${verdict}" style="flex:${count}"></span>`)}</div>
    <nav>
      ${chips}
      <span id="shown" class="muted" role="status"></span>
      <input id="search" type="search" placeholder="Filter by id, rule, reason or SQL" aria-label="Filter cases">
    </nav>
  </header>`;
}

export function renderHtml(report: Report): string {
  const title = titleOf(report);
  const cases = [1, 3, 0]
    .flatMap((status) => report.results.filter((result) => caseStatus(result) === status))
    .map((result, index) => caseMarkup(result, index < OPEN_CASES && caseStatus(result) !== 0));
  const stale = (report.stale ?? []).map(
    (entry) => markup`<p><span class="verdict stale">stale</span> ${staleText(entry)}</p>`,
  );
  const page = markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${securityPolicy()}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="generator" content="relcheck, report format ${report.formatVersion}">
      <title>${title}</title>
      <style>${new Markup(STYLE)}</style>
    </head>
    <body>
      ${header(report, title)}
      <main>${stale}${cases}</main>
      <script>${new Markup(SCRIPT)}</script>
    </body>
    </html>`;
  return `${page.source}\n`;
}
