/** Tokens, and the tree that their brackets make. */
import { InputError, positionAt, UnsupportedError } from "../../../model/errors.js";
import { MAX_SQL_NESTING } from "../../../model/limits.js";

export interface Comment {
  readonly text: string;
  readonly offset: number;
}

export interface Token {
  /** A `name` was quoted. `raw` is text that the pre-pass wrote, and reaches the parser as it is. */
  readonly kind: "word" | "name" | "string" | "number" | "symbol" | "raw";
  /** Without quotes or escapes. */
  readonly text: string;
  /** Where it starts in the user's text. */
  readonly offset: number;
  readonly backticked?: boolean;
  /** The hint comments that follow it, joined. */
  readonly hint?: Comment;
  /** Syntax that the pre-pass removed, for the binder to find on the token. */
  readonly mark?:
    | "ignoreNulls"
    | "unique"
    | "integerDivision"
    | "map"
    | "multiset"
    | "complement"
    | "not"
    | "binary"
    | "nullSafe";
}

export interface Group {
  readonly kind: "group";
  /** The opening bracket. */
  readonly text: string;
  readonly offset: number;
  readonly items: readonly Item[];
  readonly closeOffset: number;
}

export type Item = Token | Group;

export const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

/** An unquoted word in lower case, a symbol, or a group's opening bracket. Empty for anything else. */
export function spelling(item: Item | undefined): string {
  if (item === undefined || item.kind === "name" || item.kind === "string") return "";
  return item.text.toLowerCase();
}

export function is(item: Item | undefined, ...spellings: readonly string[]): boolean {
  return spellings.includes(spelling(item));
}

export function isParenthesised(item: Item | undefined): item is Group {
  return item?.kind === "group" && item.text === "(";
}

export function raw(text: string, at: Item): Token {
  return { kind: "raw", text, offset: at.offset };
}

export function groupOf(items: readonly Item[], at: Item, bracket = "("): Group {
  return { kind: "group", text: bracket, offset: at.offset, items, closeOffset: at.offset };
}

export function splitAt<T extends Item>(items: readonly T[], separator: string): T[][] {
  const parts: T[][] = [[]];
  for (const item of items) {
    if (is(item, separator)) parts.push([]);
    else parts[parts.length - 1].push(item);
  }
  return parts;
}

/** Whether these items are a query, perhaps in further parentheses. */
export function startsQuery(items: readonly Item[]): boolean {
  const [first, second] = items;
  if (!isParenthesised(first)) return is(first, "select", "with", "values", "table", "from");
  const continues = is(second, "union", "intersect", "except", "minus", "order", "limit", "offset", "fetch");
  return (second === undefined || continues) && startsQuery(first.items);
}

export function nestBrackets(tokens: readonly Token[], text: string): Item[] {
  const open: { token: Token; siblings: Item[] }[] = [];
  let items: Item[] = [];
  for (const token of tokens) {
    if (token.kind === "symbol" && token.text in CLOSERS) {
      if (open.push({ token, siblings: items }) > MAX_SQL_NESTING) {
        throw new UnsupportedError(
          `brackets that nest more than ${MAX_SQL_NESTING} deep`,
          positionAt(text, token.offset),
        );
      }
      items = [];
    } else if (is(token, ")", "]", "}")) {
      const opener = open.pop();
      // Doris writes a partition's range as `VALUES [(a), (b))`.
      const isHalfOpen =
        is(opener?.token, "[") && is(opener?.siblings.at(-1), "values") && token.text === ")";
      if (opener === undefined || (CLOSERS[opener.token.text] !== token.text && !isHalfOpen)) {
        throw new InputError(`syntax error: "${token.text}" closes nothing`, positionAt(text, token.offset));
      }
      const { text: bracket, offset } = opener.token;
      opener.siblings.push({ kind: "group", text: bracket, offset, items, closeOffset: token.offset });
      items = opener.siblings;
    } else {
      items.push(token);
    }
  }
  const unclosed = open.pop()?.token;
  if (unclosed) {
    throw new InputError(
      `syntax error: "${unclosed.text}" is never closed`,
      positionAt(text, unclosed.offset),
    );
  }
  return items;
}
