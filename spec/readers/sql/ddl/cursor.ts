import { InputError, positionAt, type Position } from "../../../model/errors.js";
import { nameOf, type Name } from "../text/parser.js";
import { is, isParenthesised, spelling, type Group, type Item } from "../text/tokens.js";

/**
 * Reads the items of one DDL statement, or of one pair of parentheses in it. DDL differs too much between
 * engines for PostgreSQL's grammar, so only its expressions and queries go to that parser.
 */
export class Cursor {
  private index = 0;

  constructor(
    private readonly items: readonly Item[],
    readonly text: string,
    /** Where to point when the items run out. */
    private readonly endOffset: number,
  ) {}

  get done(): boolean {
    return this.index >= this.items.length;
  }

  get offset(): number {
    return this.peek()?.offset ?? this.endOffset;
  }

  positionOf(offset: number): Position {
    return positionAt(this.text, offset);
  }

  peek(ahead = 0): Item | undefined {
    return this.items[this.index + ahead];
  }

  /** Whether the next item is one of these. */
  sees(...spellings: readonly string[]): boolean {
    return is(this.peek(), ...spellings);
  }

  /** Consumes the first of these phrases that comes next, and returns it. */
  take(...phrases: readonly string[]): string | undefined {
    const first = spelling(this.peek());
    if (first === "") return undefined;
    const found = phrases.find(
      (phrase) =>
        phrase.startsWith(first) && phrase.split(" ").every((word, ahead) => is(this.peek(ahead), word)),
    );
    if (found !== undefined) this.index += found.split(" ").length;
    return found;
  }

  expected(what: string): InputError {
    const found = this.done ? "nothing more" : `"${this.peek()?.text.slice(0, 60)}"`;
    return new InputError(`syntax error: expected ${what} but found ${found}`, this.positionOf(this.offset));
  }

  next(what = "a value"): Item {
    if (this.done) throw this.expected(what);
    return this.items[this.index++];
  }

  /** Everything up to the first of `stops`, or to the end. */
  until(...stops: readonly string[]): Item[] {
    const start = this.index;
    while (!this.done && !this.sees(...stops)) this.index++;
    return this.items.slice(start, this.index);
  }

  name(what: string): Name {
    const item = this.peek();
    if (item === undefined || (item.kind !== "word" && item.kind !== "name") || item.text === "") {
      throw this.expected(what);
    }
    this.index++;
    return nameOf(item);
  }

  /** A name with its qualifiers. */
  path(what: string): Name[] {
    const parts = [this.name(what)];
    while (this.take(".")) parts.push(this.name(what));
    return parts;
  }

  group(what: string): Group {
    const item = this.peek();
    if (!isParenthesised(item)) throw this.expected(`${what} in parentheses`);
    this.index++;
    return item;
  }

  optionalGroup(): Group | undefined {
    return this.sees("(") ? this.group("") : undefined;
  }

  /** A cursor for each comma-separated part of the next parentheses. */
  list(what: string): Cursor[] {
    const { items, closeOffset } = this.group(what);
    return this.parts(items, closeOffset);
  }

  /** The same for all that is left. */
  remainingParts(): Cursor[] {
    return this.parts(this.until(), this.endOffset);
  }

  private parts(items: readonly Item[], endOffset: number): Cursor[] {
    const parts: Cursor[] = [];
    let start = 0;
    // The commas of `MAP<INT, INT>` part nothing.
    let openTypes = 0;
    items.forEach((item, index) => {
      if (is(item, "<") && is(items[index - 1], "array", "map", "struct", "variant", "agg_state"))
        openTypes++;
      else if (is(item, ">", ">>")) openTypes = Math.max(0, openTypes - item.text.length);
      else if (is(item, ",") && openTypes === 0) {
        parts.push(new Cursor(items.slice(start, index), this.text, item.offset));
        start = index + 1;
      }
    });
    parts.push(new Cursor(items.slice(start), this.text, endOffset));
    // A trailing comma is harmless.
    return parts.at(-1)?.done ? parts.slice(0, -1) : parts;
  }

  names(what: string): Name[] {
    const start = this.offset;
    const names = this.list(what).map((part) => {
      const name = part.name("a column name");
      if (!part.done) throw part.expected("a comma");
      return name;
    });
    if (names.length === 0)
      throw new InputError(`syntax error: the list of ${what} is empty`, this.positionOf(start));
    return names;
  }
}
