import { UnsupportedError } from "../../../model/errors.js";
import type { PlanSource } from "./source.js";
import type { Attribute } from "./tree.js";

/** Reads through one attribute's value. Spaces between tokens are skipped. */
export class Cursor {
  private index = 0;

  constructor(
    private readonly attribute: Attribute,
    readonly source: PlanSource,
  ) {}

  /** The offset, in the whole text, of the next token. */
  get offset(): number {
    while (this.attribute.text[this.index] === " ") this.index++;
    return this.attribute.start + this.index;
  }

  set offset(offset: number) {
    this.index = offset - this.attribute.start;
  }

  /** The pattern must be sticky. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.offset - this.attribute.start;
    const found = pattern.exec(this.attribute.text) ?? undefined;
    if (found) this.index = pattern.lastIndex;
    return found;
  }

  get done(): boolean {
    return this.offset >= this.attribute.start + this.attribute.text.length;
  }

  /** Like `match`, but consumes nothing. */
  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset - this.attribute.start;
    return pattern.test(this.attribute.text);
  }

  take(token: string): boolean {
    const found = this.attribute.text.startsWith(token, this.offset - this.attribute.start);
    if (found) this.index += token.length;
    return found;
  }

  expect(token: string): void {
    if (!this.take(token)) this.fail();
  }

  /** Items between commas, up to and including `close`. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    if (this.take(close)) return items;
    do items.push(item());
    while (this.take(","));
    this.expect(close);
    return items;
  }

  integer(): number {
    return Number((this.match(/\d+/y) ?? this.fail())[0]);
  }

  finish(): void {
    if (!this.done) this.fail();
  }

  /** The brackets are known to balance, so text that cannot be read is a construct that relcheck lacks. */
  fail(): never {
    const { offset } = this;
    const rest = this.attribute.text.slice(this.index, this.index + 30).split("\n")[0];
    const what = rest === "" ? "the incomplete value" : `the text "${rest}"`;
    throw new UnsupportedError(`${what} of attribute ${this.attribute.name}`, this.source.position(offset));
  }
}
