/** Rewrites goldens in the text of a fixture file, and no other character of it. */
import type { Node } from "jsonc-parser";
import { commaOffset, parseJson } from "../io/json.js";

export interface NewGolden {
  readonly group: string;
  readonly index: number;
  readonly text: string;
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export function withGoldens(text: string, goldens: readonly NewGolden[]): string {
  const document = parseJson({ text });
  const edits = goldens.flatMap(({ group, index, text: golden }) => {
    const path = [group, "queries", index];
    const output = document.nodeAt([...path, "output"]);
    if (output?.type === "string" && output.value) return [replacing(output, quoter(text, output)(golden))];
    if (output?.children?.some((element) => element.value)) return changeElements(text, output, golden);
    return fillIn(text, document.nodeAt(path) as Node, output, golden);
  });
  let result = "";
  let copied = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

const endOf = (node: Node): number => node.offset + node.length;
const replacing = (node: Node, text: string): Edit => ({ start: node.offset, end: endOf(node), text });
const inserting = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** The line break and indentation before a node, if it begins its line. */
function breakBefore(text: string, node: Node): string | undefined {
  let start = node.offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  const lineEnd = /\r\n$|[\r\n]$/.exec(text.slice(Math.max(0, start - 2), start));
  return lineEnd ? lineEnd[0] + text.slice(start, node.offset) : undefined;
}

/** Writes strings with the `\u` escapes that the old golden used. */
function quoter(text: string, old: Node): (value: string) => string {
  const escapes = new Map<string, string>();
  for (const [escape] of text.slice(old.offset, endOf(old)).matchAll(/\\u[\da-f]{4}|\\./gi)) {
    if (escape.length > 2) escapes.set(JSON.parse(`"${escape}"`) as string, escape);
  }
  const unit = (char: string): string => escapes.get(char) ?? JSON.stringify(char).slice(1, -1);
  return (value) => `"${[...value].map(unit).join("")}"`;
}

/** Pinot begins each element with its line break. */
function splitLines(golden: string, breaksTrail = false): string[] {
  return golden.split(breaksTrail ? /(?<=\n)/ : /(?=\n)/);
}

/** The range of the old elements that the change touches, and the text that takes its place. */
function changedRange(
  values: readonly string[],
  golden: string,
): { from: number; to: number; middle: string } {
  const old = values.join("");
  const shorter = Math.min(old.length, golden.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < shorter && old[prefix] === golden[prefix]) prefix++;
  while (prefix + suffix < shorter && old.at(-1 - suffix) === golden.at(-1 - suffix)) suffix++;
  // An element stays only if the character beside it does too, so that the cuts remain where they were.
  let [from, to, head, tail] = [0, values.length, 0, 0];
  while (head + values[from].length < prefix) head += values[from++].length;
  while (tail + values[to - 1].length < suffix) tail += values[--to].length;
  return { from, to, middle: golden.slice(head, golden.length - tail) };
}

/** Cuts the new text as the old was cut when only characters within elements changed, and else by lines. */
function recut(old: readonly string[], middle: string, breaksTrail: boolean): string[] {
  const shape = (text: string): string => text.replace(/[^\n]/g, " ");
  if (shape(old.join("")) === shape(middle)) {
    let at = 0;
    return old.map((value) => middle.slice(at, (at += value.length)));
  }
  const sameLines = old.length === 1 && old[0].split("\n").length === middle.split("\n").length;
  return sameLines ? [middle] : splitLines(middle, breaksTrail);
}

function changeElements(text: string, array: Node, golden: string): Edit[] {
  const elements = array.children as Node[];
  const values = elements.map((element) => element.value as string);
  const { from, to, middle } = changedRange(values, golden);
  const breaksTrail = values.every((value) => value.endsWith("\n"));
  const fresh = recut(values.slice(from, to), middle, breaksTrail);
  const quote = quoter(text, array);

  const edits = elements.slice(from, to).flatMap((element, i) => {
    if (i >= fresh.length) return [removing(text, elements[from + i - 1], element)];
    return element.value === fresh[i] ? [] : [replacing(element, quote(fresh[i]))];
  });
  const last = elements[to - 1];
  const separator = `,${breakBefore(text, last) ?? " "}`;
  const added = fresh.slice(to - from).map((value) => separator + quote(value));
  return [...edits, inserting(endOf(last), added.join(""))];
}

/** Removes an element with the comma before it. Comments between the two stay. */
function removing(text: string, previous: Node, element: Node): Edit {
  const gap = text.slice(endOf(previous), element.offset);
  const comma = commaOffset(gap);
  const comments = gap.slice(0, comma) + gap.slice(comma + 1);
  return { start: endOf(previous), end: endOf(element), text: comments.trim() === "" ? "" : comments };
}

/** Writes a golden where there was none, laid out like the case's other keys. */
function fillIn(text: string, query: Node, output: Node | undefined, golden: string): Edit[] {
  const last = query.children?.at(-1) as Node;
  const keyBreak = breakBefore(text, output?.parent ?? last);
  const step = keyBreak?.slice(breakBefore(text, query)?.length ?? Infinity) || "  ";
  const lines = splitLines(golden).map((line) => JSON.stringify(line));
  const elements =
    keyBreak === undefined ? lines.join(", ") : lines.map((line) => keyBreak + step + line).join(",");
  const array = `[${elements}${keyBreak ?? ""}]`;
  if (output === undefined) return [inserting(endOf(last), `,${keyBreak ?? " "}"output": ${array}`)];
  const holdsComment = text.slice(output.offset, endOf(output)).includes("/");
  if (!holdsComment) return [replacing(output, array)];
  return [inserting(output.offset + 1, output.children?.length ? `${elements},` : elements)];
}
