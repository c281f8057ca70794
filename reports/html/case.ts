import { caseStatus, type CaseResult, type Witness } from "../../spec/model/verdict.js";
import { emptyTablesText, tableGrids } from "../parts/grids.js";
import { lineDiff, type DiffLine } from "../parts/line-diff.js";
import { resultsView } from "../parts/results.js";
import { caseRemarks, caveats, placeOf } from "../parts/summary.js";
import { counted, linesOf, oneLine } from "../parts/text.js";
import { markup, type Content, type Markup } from "./markup.js";
import { gridMarkup } from "./tables.js";
import { plansMarkup } from "./trees.js";

const SIGNS = { same: " ", gap: " ", removed: "-", added: "+" } as const;
/** In characters. The witness file holds longer ones. */
const LONGEST_INSERTS = 100_000;

function section(title: Content, content: Content): Markup {
  return markup`<section><h3>${title}</h3>${content}</section>`;
}

function diffLineMarkup({ kind, text, changed: [start, end] = [0, 0] }: DiffLine): Markup {
  const middle = start < end && markup`<mark>${text.slice(start, end)}</mark>`;
  return markup`<span class="${kind}">${SIGNS[kind]} ${text.slice(0, start)}${middle}${text.slice(end)}</span>`;
}

function goldenMarkup({ golden }: CaseResult): Content {
  if (!golden || golden.expected === golden.actual) return undefined;
  const lines = lineDiff(golden.expected, golden.actual).map(diffLineMarkup);
  return section(golden.updated ? "Golden, updated" : "Golden", markup`<pre class="diff">${lines}</pre>`);
}

function witnessMarkup(witness: Witness): Markup {
  const { orderOnly, tables, trial } = witness;
  const placed = trial.workers > 1 && tables.some((table) => table.workers);
  const empty = emptyTablesText(witness);
  const { title, left, right, remark } = resultsView(witness);
  const database = [
    markup`<div class="abreast">${tableGrids(witness).map((grid) => gridMarkup(grid))}</div>`,
    empty !== undefined && markup`<p class="muted">${empty}</p>`,
  ];
  const results = markup`<div class="abreast">
    ${gridMarkup(left, { tone: "removed", text: orderOnly ? "" : "missing" })}
    ${right && gridMarkup(right, { tone: "added", text: orderOnly ? "out of order" : "wrong" })}
  </div>`;
  return markup`<div class="witness">
    ${section(placed ? `Database, on ${counted(trial.workers, "worker")}` : "Database", database)}
    ${section(title, [results, remark !== undefined && markup`<p>${remark}</p>`])}
  </div>`;
}

function plansSection({ golden, plans, verdict, witness }: CaseResult): Content {
  const operators = witness?.operators;
  if (verdict === "mismatch" && golden && golden.expected !== "") {
    const expected = { title: "Golden", text: golden.expected };
    return section("Plans", plansMarkup([expected, { title: "Actual", text: golden.actual }], false));
  }
  if (!plans && !operators) return undefined;
  const left = { title: "Original (left)", text: plans?.left, trace: operators?.left };
  const right = { title: "Rewritten (right)", text: plans?.right, trace: operators?.right };
  const toggle = operators && markup`<button type="button" data-action="rows">Show all rows</button>`;
  return section(["Plans", toggle], plansMarkup([left, right], (witness?.trial.workers ?? 1) > 1));
}

function replayMarkup({ command, inserts }: Witness): Markup {
  const copyable = (text: string): Markup =>
    markup`<div class="copyable"><pre>${text}</pre><button type="button" data-action="copy">Copy</button></div>`;
  return section("Replay", [
    command !== undefined && copyable(oneLine(command)),
    inserts !== "" &&
      inserts.length <= LONGEST_INSERTS &&
      markup`<details><summary>The rows as SQL</summary>${copyable(inserts)}</details>`,
  ]);
}

function bodyMarkup(result: CaseResult): Content {
  const { description, plans, reason, rulesFired = [], sql, witness } = result;
  const place = placeOf(result);
  const facts = [
    ...(place === undefined ? [] : [{ label: "source", items: [place] }]),
    ...(rulesFired.length === 0
      ? []
      : [{ label: "rules fired", items: [[...new Set(rulesFired)].join(", ")] }]),
    ...caveats(result),
  ].map(
    ({ label, items }) => markup`<dt>${label}</dt>${items.map((item) => markup`<dd>${oneLine(item)}</dd>`)}`,
  );
  return [
    description !== undefined && markup`<p>${oneLine(description)}</p>`,
    reason !== undefined && markup`<p class="reason">${linesOf(reason).join("\n")}</p>`,
    facts.length > 0 && markup`<dl>${facts}</dl>`,
    sql !== undefined &&
      (sql !== plans?.left || !witness) &&
      section("Query", markup`<pre>${linesOf(sql).join("\n")}</pre>`),
    goldenMarkup(result),
    witness && witnessMarkup(witness),
    plansSection(result),
    witness && replayMarkup(witness),
  ];
}

export function caseMarkup(result: CaseResult, open: boolean): Markup {
  const { description, id, reason, rule, sql, verdict } = result;
  const searchable = [id, rule, description, reason, sql, placeOf(result)]
    .filter(Boolean)
    .join(" ")
    .toLowerCase();
  return markup`<details class="case" data-verdict="${verdict}" data-status="${caseStatus(result)}" data-text="${searchable}"${open && markup` open`}>
    <summary>
      <span class="verdict ${verdict}">${verdict}</span>
      <span class="id">${oneLine(id)}</span>
      <span class="muted remarks">${caseRemarks(result).join(" · ") || reason?.split("\n")[0]}</span>
      <span class="muted time">${Math.round(result.ms).toLocaleString("en-US")} ms</span>
    </summary>
    <div class="body">${bodyMarkup(result)}</div>
  </details>`;
}
