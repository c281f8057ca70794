/** Hint comments, as in `SELECT /*+ aggOptions(a='1') *\/`. The syntax tree does not hold them. */
import { InputError, LocatedError, positionAt } from "../../../model/errors.js";
import type { Hints } from "../../../model/plan.js";
import { tokenize } from "./lexer.js";
import type { Source } from "./parser.js";
import { is, isParenthesised, nestBrackets, splitAt, type Comment, type Item, type Token } from "./tokens.js";

function optionsOf(list: readonly Item[]): Record<string, string> {
  const text = (items: readonly Item[]): string => items.map((item) => item.text).join("");
  const options = splitAt(list, ",").filter((option) => option.length > 0);
  return Object.fromEntries(
    options.map((option) => {
      const [key, value = []] = splitAt(option, "=");
      return [text(key).toLowerCase(), text(value)];
    }),
  );
}

function readHint(comment: Comment, text: string): [string, Record<string, string>][] {
  let items: Item[];
  try {
    items = nestBrackets(tokenize(comment.text, { mysqlText: false }), comment.text);
  } catch (error) {
    if (!(error instanceof LocatedError)) throw error;
    const remedy = "Write it as name(key='value')";
    throw new InputError(
      "this hint has an unclosed quote or bracket",
      positionAt(text, comment.offset),
      remedy,
    );
  }
  return items.flatMap((item, index): [string, Record<string, string>][] => {
    const list = items[index + 1];
    if (item.kind !== "word" && item.kind !== "name") return [];
    return [[item.text.toLowerCase(), isParenthesised(list) ? optionsOf(list.items) : {}]];
  });
}

/** The hints that follow a token. The first of each name counts, as in Pinot. */
export function hintsAfter(token: Token, text: string): Hints | undefined {
  return token.hint && Object.fromEntries(readHint(token.hint, text).reverse());
}

/** The hints of the SELECT whose first item stands at `location`. */
export function selectHints(source: Source, location: number | undefined): Hints | undefined {
  let depth = 0;
  let found: Hints | undefined;
  for (let index = source.indexAt(location) - 1; index >= 0; index--) {
    const token = source.tokens[index];
    depth += is(token, ")") ? 1 : is(token, "(") ? -1 : 0;
    if (depth === 0) found = hintsAfter(token, source.text) ?? found;
    if (depth < 0 || (depth === 0 && is(token, "select", "select * from"))) break;
  }
  return found;
}

/** The token that carries the hints of the table at `location`: its name, or else its alias. */
export function tableHintToken(
  source: Source,
  location: number | undefined,
  aliased: boolean,
): Token | undefined {
  const { tokens } = source;
  let index = source.indexAt(location);
  while (is(tokens[index + 1], ".")) index += 2;
  const alias = aliased ? tokens[index + (is(tokens[index + 1], "as") ? 2 : 1)] : undefined;
  return [tokens[index], alias].find((token) => token?.hint);
}
