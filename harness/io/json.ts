/** JSON as people write it, with comments and trailing commas, and with the place of every value. */
import { createRequire } from "node:module";
import type { Node, ParseError } from "jsonc-parser";
import { InputError, type Position } from "../../spec/model/errors.js";
import { MAX_JSON_DEPTH } from "../../spec/model/limits.js";
import type { Source } from "./source.js";

// Required on first use: a run that reads no JSON is spared it, and Node need not scan the package for its exports.
const jsonc = (): typeof import("jsonc-parser") =>
  createRequire(import.meta.url)("jsonc-parser") as typeof import("jsonc-parser");

export type JsonPath = readonly (string | number)[];

const FAULTS: Readonly<Record<string, string>> = {
  InvalidSymbol: "unexpected text; names and strings need straight double quotes",
  InvalidNumberFormat: "a malformed number",
  PropertyNameExpected: "a name in double quotes is expected",
  ValueExpected: "a value is expected",
  ColonExpected: "a colon is expected",
  CommaExpected: "a comma is expected",
  CloseBraceExpected: "a closing } is expected",
  CloseBracketExpected: "a closing ] is expected",
  EndOfFileExpected: "text follows the end of the value",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a string is not closed on its line; write a line break as \\n",
  UnexpectedEndOfNumber: "a malformed number",
  InvalidUnicode: "\\u needs four hexadecimal digits",
  InvalidEscapeCharacter: "an unknown escape; write a backslash as \\\\",
  InvalidCharacter: "a string holds a control character; write a tab as \\t",
};

/** Finds positions in one text quickly, however many are asked for. */
export class Lines {
  private readonly starts = [0];

  constructor(private readonly source: Source) {
    for (const end of source.text.matchAll(/\r\n?|\n/g)) this.starts.push(end.index + end[0].length);
  }

  positionOf(offset: number): Position {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { file: this.source.file, line: low + 1, column: offset - this.starts[low] + 1 };
  }
}

/** A line that was cut short is noticed only where the next value or the file ends it. */
function faultOffset(text: string, noticed: number): number {
  const cutShort = noticed >= text.length || text.startsWith("\n{", noticed - 1);
  return cutShort ? text.slice(0, noticed).trimEnd().length : noticed;
}

export class JsonDocument {
  readonly root: Node;
  /** Its objects have no prototype, so no key is special. */
  readonly value: unknown;

  /** `text` stands at `start` in the text that `lines` indexes. */
  constructor(
    text: string,
    private readonly lines: Lines,
    private readonly start = 0,
  ) {
    const errors: ParseError[] = [];
    const root = jsonc().parseTree(text, errors, { allowTrailingComma: true });
    if (errors.length > 0 || root === undefined) {
      const fenced = text.startsWith("```", errors[0].offset);
      const fault = fenced
        ? "a Markdown fence; remove it"
        : FAULTS[jsonc().printParseErrorCode(errors[0].error)];
      throw new InputError(`invalid JSON: ${fault}`, this.at(faultOffset(text, errors[0].offset)));
    }
    this.root = root;
    this.refuseRepeatedKeys(root);
    this.value = jsonc().getNodeValue(root);
  }

  nodeAt(path: JsonPath): Node | undefined {
    return jsonc().findNodeAtLocation(this.root, [...path]);
  }

  /** The place of the value at `path`, or of the nearest one around it. */
  positionOf(path: JsonPath): Position {
    const node = this.nodeAt(path);
    return node ? this.at(node.offset) : this.positionOf(path.slice(0, -1));
  }

  /** An object's keys in the order of the text, which JavaScript does not keep for those like numbers. */
  keys(): string[] {
    return (this.root.children ?? []).map((property) => String(property.children?.[0].value));
  }

  private at(offset: number): Position {
    return this.lines.positionOf(this.start + offset);
  }

  private refuseRepeatedKeys(node: Node): void {
    const seen = new Set<unknown>();
    for (const child of node.children ?? []) {
      const key: unknown = child.type === "property" ? child.children?.[0].value : child;
      if (seen.has(key)) {
        throw new InputError(`the key ${JSON.stringify(key)} is repeated`, this.at(child.offset), "Keep one");
      }
      seen.add(key);
      this.refuseRepeatedKeys(child);
    }
  }
}

/** Where each outermost object or array ends. It also enforces the depth limit, since the parser recurses. */
function valueEnds(text: string, lines: Lines): number[] {
  const scanner = jsonc().createScanner(text, true);
  const ends: number[] = [];
  const closers: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const offset = scanner.getTokenOffset();
    const token = text[offset];
    if (token === "{" || token === "[") closers.push(token === "{" ? "}" : "]");
    else if (token === closers.at(-1) && closers.pop() && closers.length === 0) ends.push(offset + 1);
    if (closers.length > MAX_JSON_DEPTH) {
      throw new InputError(
        `JSON is nested deeper than the limit of ${MAX_JSON_DEPTH}`,
        lines.positionOf(offset),
      );
    }
  }
  return ends;
}

function isBlank(text: string): boolean {
  const scanner = jsonc().createScanner(text, true);
  scanner.scan();
  return scanner.getTokenOffset() >= text.length;
}

export function parseJson(source: Source): JsonDocument {
  if (isBlank(source.text))
    throw new InputError("the file is empty", { file: source.file }, "Check the path");
  const lines = new Lines(source);
  valueEnds(source.text, lines);
  return new JsonDocument(source.text, lines);
}

/** JSON Lines. A value may also span lines, as it does after `jq .`. */
export function* parseJsonLines(source: Source): Generator<JsonDocument> {
  const lines = new Lines(source);
  let start = 0;
  for (const end of [...valueEnds(source.text, lines), source.text.length]) {
    const text = source.text.slice(start, end);
    if (!isBlank(text)) yield new JsonDocument(text, lines, start);
    start = end;
  }
}

/** The offset of the comma in the text between two elements, where comments may hold others. */
export function commaOffset(gap: string): number {
  const scanner = jsonc().createScanner(gap, true);
  scanner.scan();
  return scanner.getTokenOffset();
}
