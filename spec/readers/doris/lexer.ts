/**
 * Splits a line of Doris's plan into SQL tokens. A slot, `name#id`, becomes the quoted name `#id`.
 * Its name is printed bare, and may be a whole expression: `sum((a + 1))#7`.
 */
import type { Catalog } from "../../model/catalog.js";
import type { Item, Token } from "../sql/text/tokens.js";

export type SlotId = number;

const ALIAS = / AS `(.*?)`#(\d+)/g;
/** Lists of slots that no alias defines. */
const SLOT_LIST =
  /\b(?:outputs|outputExprs|map)=[[{](.*?#\d+)[\]}]|EmptyRelation\b.*?projects=\[(.*?#\d+)\]/g;
const LISTED_SLOT = /(?:^|, |=)(.+?)#(\d+)(?=, |=|$)/g;

const QUOTED_SLOT = /`.*?`#(\d+)/y;
/** Doris does not escape a quote in a string, so only what follows a quote tells whether it closes. */
const STRING = /'(.*?)'(?=[,)\] ]|$)/y;
const DATETIME = /\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(?:\.\d+)?)?/y;
const NUMBER = /\d+(?:\.\d+)?(?:E[+-]?\d+)?(?![\p{L}_$])/uy;
const WORD = /[\p{L}\p{N}_$]+/uy;
const SYMBOL = /<=>|<=|>=|!=|<>|\S/uy;
const NAME_CHARACTER = /[\p{L}\p{N}_$@]/u;

export function slotIdOf(item: Item | undefined): SlotId | undefined {
  return item?.kind === "name" ? Number(item.text.slice(1)) : undefined;
}

/** Where a name that ends at `end` starts, if it is made of words and bracketed groups. */
function guessedStart(line: string, end: number): number {
  let start = end;
  for (let depth = 0; start > 0; start--) {
    const character = line[start - 1];
    if (character === ")" || character === "]") depth++;
    else if (depth > 0 && (character === "(" || character === "[")) depth--;
    else if (depth === 0 && !NAME_CHARACTER.test(character) && !line.startsWith(" OVER(", start - 1)) break;
  }
  return start;
}

export class Lexer {
  readonly names = new Map<SlotId, string>();
  /** The columns whose names are not one word, the longest first. */
  private readonly oddColumns: readonly string[];

  constructor(text: string, catalog: Catalog) {
    for (const [, outputs, empty] of text.matchAll(SLOT_LIST)) {
      for (const [, name, id] of (outputs ?? empty).matchAll(LISTED_SLOT)) this.names.set(Number(id), name);
    }
    for (const [, name, id] of text.matchAll(ALIAS)) this.names.set(Number(id), name);
    this.oddColumns = catalog.tables
      .flatMap(({ columns }) => columns.map(({ name }) => name))
      .filter((name) => /\W/.test(name))
      .sort((a, b) => b.length - a.length);
  }

  /** The end and id of each slot, by its start. */
  private slotsIn(line: string): Map<number, { end: number; id: SlotId }> {
    const slots = new Map<number, { end: number; id: SlotId }>();
    for (const { 0: whole, 1: digits, index } of line.matchAll(/(?<!`|CTEId)#(\d+)/g)) {
      const id = Number(digits);
      const known = [this.names.get(id), ...this.oddColumns].find(
        (name) => name && line.endsWith(name, index),
      );
      const start = known ? index - known.length : guessedStart(line, index);
      if (!slots.has(start)) slots.set(start, { end: index + whole.length, id });
    }
    return slots;
  }

  /** `base` is the line's offset in the whole text. */
  tokens(line: string, base: number): Token[] {
    const slots = this.slotsIn(line);
    const tokens: Token[] = [];
    for (let at = 0; at < line.length;) {
      const offset = base + at;
      const take = (pattern: RegExp): RegExpExecArray | null => {
        pattern.lastIndex = at;
        const found = pattern.exec(line);
        at += found?.[0].length ?? 0;
        return found;
      };
      const add = (kind: Token["kind"], text: string): number =>
        tokens.push({ kind, text, offset, backticked: kind === "name" });
      const slot = slots.get(at);
      let found: RegExpExecArray | null;
      if (slot) {
        if (!this.names.has(slot.id))
          this.names.set(slot.id, line.slice(at, line.lastIndexOf("#", slot.end - 1)));
        add("name", `#${slot.id}`);
        at = slot.end;
      } else if ((found = take(QUOTED_SLOT))) add("name", `#${found[1]}`);
      else if ((found = take(STRING))) add("string", found[1]);
      else if ((found = take(DATETIME))) {
        add("word", found[1] ? "TIMESTAMP" : "DATE");
        add("string", found[0]);
      } else if ((found = take(NUMBER))) add("number", found[0]);
      else if ((found = take(WORD))) add("word", found[0]);
      else if ((found = take(SYMBOL))) add("symbol", found[0]);
      else at++;
    }
    return tokens;
  }
}
