/** Tells Doris's EXPLAIN forms from other text, and from each other. */
import { positionAt, UnsupportedError } from "../../model/errors.js";

/** What the tree's own lines, a client's frame or a comment may put before an operator. */
export const LINE_START = String.raw`^(?:Explain String[^:\n]*:)?[^A-Za-z\n'"]*`;

const atLineStart = (pattern: string): RegExp => new RegExp(`${LINE_START}(?:${pattern})`, "m");

const TREE = atLineStart(String.raw`Physical\w+(?:\[[^\n]*\])?(?:@\d*)? \( \w+=`);
const UNREAD_FORMS: readonly (readonly [RegExp, string])[] = [
  [
    atLineStart(
      String.raw`Physical(?:ResultSink|CteAnchor \( cteId=CTEId#\d+ \)|OlapScan\[[^\]\n]*\])[ |]*\r?$`,
    ),
    "Doris's SHAPE plan, which omits projections, keys and limits",
  ],
  [atLineStart(String.raw`PLAN FRAGMENT \d`), "Doris's plan by fragments"],
  [atLineStart(String.raw`(?:Logical|Unbound)\w+\[\d+\] \( \w+=`), "Doris's logical plan"],
];
const QUERY = /^(?:\s|--[^\n]*\n|\/\*[^]*?\*\/|\()*(?:select|with|values|set)\b/i;

export function isDorisPlan(text: string): boolean {
  return !QUERY.test(text) && (TREE.test(text) || UNREAD_FORMS.some(([pattern]) => pattern.test(text)));
}

/** Throws unless the text holds a physical tree with its expressions. EXPLAIN ALL PLAN holds other forms too. */
export function requirePhysicalTree(text: string): void {
  if (TREE.test(text) && /#\d/.test(text.replaceAll("CTEId#", ""))) return;
  for (const [pattern, form] of UNREAD_FORMS) {
    const at = text.search(pattern);
    if (at >= 0)
      throw new UnsupportedError(form, positionAt(text, at), "Ask Doris for EXPLAIN PHYSICAL PLAN instead");
  }
}
