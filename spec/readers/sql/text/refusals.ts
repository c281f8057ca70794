/** Syntax that PostgreSQL's grammar would misread, or would reject without naming it. */
import type { Conventions } from "../../../model/dialect.js";
import { InputError, positionAt, UnsupportedError } from "../../../model/errors.js";
import { is, isParenthesised, spelling, type Item } from "./tokens.js";
import { formAt, phraseAt } from "./unsupported-forms.js";

const JOIN_WORDS = ["join", "left", "right", "inner", "full"];
const MAY_TOUCH_A_NUMBER = ["and", "or", "then", "else", "end", "when", "from", "as", "union"];

function unsupportedAt(items: readonly Item[], index: number): string | undefined {
  const [previous, item, next] = [items[index - 1], items[index], items[index + 1]];
  const word = spelling(item);
  if (is(previous, ".")) return undefined;
  if (word === "0" && next?.offset === item.offset + 1 && /^(x[\da-f]+|b[01]+|o[0-7]+)$/.test(spelling(next)))
    return "a number in another base than 10";
  switch (word) {
    case "positional":
      return is(next, ...JOIN_WORDS) && !is(previous, "as") ? `${word.toUpperCase()} JOIN` : undefined;
    case "measure":
      return is(previous, "as") && /^(word|name)$/.test(next?.kind) && !is(next, "from")
        ? "AS MEASURE"
        : undefined;
    case "table":
      return isParenthesised(next) ? "a table function" : undefined;
    case "within": {
      const distinctCall = isParenthesised(previous) && is(previous.items[0], "distinct");
      return distinctCall && is(next, "distinct") ? "DISTINCT together with WITHIN DISTINCT" : undefined;
    }
    case "replace":
    case "rename":
      return isParenthesised(next) &&
        ((is(previous, "*") && is(items[index - 2], "select", "distinct", ",", ".")) ||
          is(items[index - 2], "exclude"))
        ? `* ${word.toUpperCase()}`
        : undefined;
    case "by":
      return is(previous, "union", "all") && is(next, "name") ? "UNION BY NAME" : undefined;
    case "pivot":
    case "unpivot":
      return index === 0 && is(items[2], "on") ? `${word.toUpperCase()} as a statement` : undefined;
    case "view":
      return is(previous, "lateral") ? "LATERAL VIEW" : undefined;
    case "match_recognize":
      return isParenthesised(next) && !is(previous, "as", "with") ? word.toUpperCase() : undefined;
    case "map":
    case "multiset":
      return is(next, "[") ? `a ${word.toUpperCase()} value` : undefined;
    case "rlike":
    case "regexp":
    case "div":
      return next?.kind === "string" || next?.kind === "number"
        ? `the operator ${word.toUpperCase()}`
        : undefined;
    case "top":
      return is(previous, "select", "distinct") && next?.kind === "number" ? "SELECT TOP" : undefined;
    case "stream":
      return is(previous, "select") && !is(next, ",", "from", "as", ".") ? "SELECT STREAM" : undefined;
    case "x":
    case "b":
      return next?.kind === "string" && next.offset === item.offset + 1 ? "a binary string" : undefined;
    default:
      return undefined;
  }
}

function mistakeAt(item: Item, next: Item | undefined): string | undefined {
  if (item.kind === "name" && item.text === "") return "a quoted name is empty";
  if (item.kind === "name" && /^`\w*\n/.test(item.text)) return "a Markdown fence; remove it";
  if (item.kind === "symbol" && /[‘’“”]/.test(item.text)) {
    return `${item.text} is a typographic quote, where SQL needs a plain one`;
  }
  if (item.kind === "symbol" && /[^!-~]/.test(item.text)) {
    const code = (item.text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    return `unexpected character U+${code}`;
  }
  // `1_000` would otherwise be a number with an alias.
  const touching =
    item.kind === "number" && next?.kind === "word" && next.offset === item.offset + item.text.length;
  return touching && !is(next, ...MAY_TOUCH_A_NUMBER)
    ? `${item.text}${next.text} is not a number`
    : undefined;
}

export function refuseUnreadable(
  items: readonly Item[],
  owner: Item | undefined,
  text: string,
  conventions: Conventions,
): void {
  items.forEach((item, index) => {
    const construct =
      unsupportedAt(items, index) ?? phraseAt(items, index) ?? formAt(items, index, owner, conventions);
    if (construct) throw new UnsupportedError(construct, positionAt(text, item.offset));
    const mistake = mistakeAt(item, items[index + 1]);
    if (mistake) throw new InputError(`syntax error: ${mistake}`, positionAt(text, item.offset));
  });
}
