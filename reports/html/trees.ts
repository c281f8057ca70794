/** Two plans drawn as trees, with the operators that only one of them has marked. */
import type { OperatorTrace } from "../../spec/model/verdict.js";
import { operatorGrid } from "../parts/grids.js";
import { unmatched } from "../parts/line-diff.js";
import { linesOf } from "../parts/text.js";
import { markup, type Markup } from "./markup.js";
import { tableMarkup } from "./tables.js";

interface Tree {
  readonly label: string;
  readonly inputs: Tree[];
  readonly trace?: OperatorTrace;
}

/** A plan's text and, where it ran on a witness, what each of its operators did. */
export interface PlanSide {
  readonly title: string;
  readonly text?: string;
  readonly trace?: OperatorTrace;
}

const OPERATOR_LINE = /^((?: {2})*)([A-Z][a-z]\w*(?:\(.*\))?)$/;
/** Browsers stop nesting elements at a depth of 512, and each level of a tree takes two. */
const MAX_DEPTH = 200;
const MAX_OPEN_ROWS = 3;
const MAX_OPEN_COLUMNS = 5;
const MAX_LEAVES_ABREAST = 4;

function treeOfTrace(trace: OperatorTrace): Tree {
  return { label: trace.label, inputs: trace.inputs.map(treeOfTrace), trace };
}

/** Undefined for text that is not one operator a line, such as SQL. */
function treeOfText(text: string): Tree | undefined {
  const path: Tree[] = [];
  for (const line of linesOf(text.replace(/^Execution Plan\n/, ""))) {
    const parts = OPERATOR_LINE.exec(line);
    const depth = (parts?.[1].length ?? 0) / 2;
    if (!parts || depth > Math.min(path.length, MAX_DEPTH) || (depth === 0 && path.length > 0))
      return undefined;
    const tree = { label: parts[2], inputs: [] };
    path[depth - 1]?.inputs.push(tree);
    path.splice(depth, Infinity, tree);
  }
  return path[0];
}

const preorder = (tree?: Tree): Tree[] =>
  tree ? [tree, ...tree.inputs.flatMap((input) => preorder(input))] : [];

function rowsMarkup(trace: OperatorTrace, showWorkers: boolean): Markup {
  const grid = operatorGrid(trace, showWorkers);
  if (grid.rows.length === 0) return markup`<div class="rows">${grid.remark}</div>`;
  const open =
    trace.diverges || (grid.rows.length <= MAX_OPEN_ROWS && grid.columns.length <= MAX_OPEN_COLUMNS);
  return markup`<details class="rows"${open && markup` open`}><summary>${grid.remark}</summary>${tableMarkup(grid)}</details>`;
}

function treeMarkup(tree: Tree, toneOf: (node: Tree) => string | undefined, showWorkers: boolean): Markup {
  const { inputs, label, trace } = tree;
  const [, name, attributes] = /^(\w+)\((.*)\)$/s.exec(label) ?? ["", label, ""];
  const tone = toneOf(tree);
  return markup`<li>
    <div class="${["operator", tone, trace?.diverges && "diverges"].filter(Boolean).join(" ")}">
      ${trace?.diverges && markup`<div class="alarm">the cluster first goes wrong here</div>`}
      <b>${name}</b>
      ${attributes !== "" && markup`<code>${attributes}</code>`}
      ${trace && rowsMarkup(trace, showWorkers)}
    </div>
    ${inputs.length > 0 && markup`<ul>${inputs.map((input) => treeMarkup(input, toneOf, showWorkers))}</ul>`}
  </li>`;
}

/** What an operator does, apart from how its side prints it: prefixes, the default schema, shifted ordinals. */
function essence({ label, trace }: Tree, byName: boolean): string {
  const names = byName ? (trace?.inputs.flatMap((input) => input.columns) ?? []) : [];
  const named = (reference: string, ordinal: string): string => {
    const name = names.at(Number(ordinal));
    const namesakesBefore = names.slice(0, Number(ordinal)).filter((other) => other === name).length;
    return name === undefined ? reference : `${name}#${namesakesBefore}`;
  };
  return label
    .replace(/^(PinotLogical|Logical|Physical|Enumerable)/, "")
    .replace("table=[[default, ", "table=[[")
    .replace(/(?<!\w)\$(\d+)/g, named);
}

export function plansMarkup(sides: readonly [PlanSide, PlanSide], showWorkers: boolean): Markup {
  const trees = sides.map(({ text, trace }) => (trace ? treeOfTrace(trace) : treeOfText(text ?? "")));
  const [left, right] = trees.map(preorder);
  const compared = left.length > 0 && right.length > 0;
  const byName = sides.every(({ trace }) => trace);
  const [before, after] = [left, right].map((nodes) => nodes.map((node) => essence(node, byName)));
  const [removed, added] = compared ? unmatched(before, after) : [[], []];
  const tones = new Map<Tree, string>([
    ...left.filter((_, index) => removed[index]).map((node) => [node, "removed"] as const),
    ...right.filter((_, index) => added[index]).map((node) => [node, "added"] as const),
  ]);
  const figures = sides.map(({ title, text }, index) => {
    const tree = trees[index];
    const legend =
      compared && markup`<span class="legend ${index === 0 ? "removed" : "added"}">only on this side</span>`;
    const drawing = [
      text !== undefined && !treeOfText(text) && markup`<pre>${linesOf(text).join("\n")}</pre>`,
      tree &&
        markup`<div class="scroll"><ul class="tree">${treeMarkup(tree, (node) => tones.get(node), showWorkers)}</ul></div>`,
    ];
    return (
      (tree || text !== undefined) &&
      markup`<figure class="plan"><figcaption><b>${title}</b>${legend}</figcaption>${drawing}</figure>`
    );
  });
  const wide = [...left, ...right].filter((node) => node.inputs.length === 0).length > MAX_LEAVES_ABREAST;
  return markup`<div class="plans${wide && " stacked"}">${figures}</div>`;
}
