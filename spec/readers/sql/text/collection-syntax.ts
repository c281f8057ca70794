/** Rewrites Calcite's syntax of maps and multisets, and of their parts, into PostgreSQL's grammar. */
import { OPERATOR_SIGNS } from "../../../model/collection-functions.js";
import { positionAt, UnsupportedError } from "../../../model/errors.js";
import { groupOf, is, isParenthesised, raw, spelling, startsQuery, type Item } from "./tokens.js";

/** The words of each operator in SQL, and then its name. */
const SPELLED = [...OPERATOR_SIGNS.keys()]
  .flatMap((name) => [
    [name, name],
    ...(name.endsWith(" all") ? [[name.slice(0, -" all".length), name]] : []),
  ])
  .sort(([a], [b]) => b.length - a.length);

const TESTS = ["is empty", "is not empty", "is a set", "is not a set"];
const OPENS_OPERAND = [
  "select",
  "values",
  "where",
  "on",
  "having",
  "when",
  "then",
  "else",
  "and",
  "or",
  "not",
  "by",
];

const tightnessOf = (name: string): number =>
  Number(name.startsWith("multiset")) + Number(name.includes("intersect"));

function spells(items: readonly Item[], index: number, words: string): boolean {
  return words.split(" ").every((word, ahead) => is(items[index + ahead], word));
}

/** `MAP[…]` is `ARRAY[…]` with a mark, and so are `MULTISET(SELECT …)` and their like. */
function marked(item: Item, next: Item | undefined): Item | undefined {
  const opens = is(next, "[") || (isParenthesised(next) && startsQuery(next.items));
  const word = spelling(item);
  return opens && (word === "map" || word === "multiset") ? { ...raw("array", item), mark: word } : undefined;
}

/** Where the name, call, constructor or bracket that `items` ends with begins. */
function operandStart(items: readonly Item[]): number {
  let start = items.length - 1;
  while (start > 0) {
    const [before, first] = [items[start - 1], items[start]];
    const isApplied =
      first.kind === "group" && before.kind !== "symbol" && !is(before, ...OPENS_OPERAND, "distinct");
    if (!isApplied && !is(first, ".") && !is(before, ".")) break;
    start--;
  }
  return start;
}

/** Calcite lets a subscript or a field follow any of these, where PostgreSQL wants brackets. */
function isPartOfValue(out: readonly Item[], item: Item, next: Item | undefined): boolean {
  const last = out.at(-1);
  const isField = is(item, ".") && isParenthesised(last) && !is(next, "*");
  const isBare = operandStart(out) === out.length - 1;
  const followsConstructor = is(last, "[") && is(out.at(-2), "array");
  const followsCall = isParenthesised(last) && !isBare;
  return (is(item, "[") || isField) && (followsConstructor || followsCall);
}

export function rewriteCollections(items: readonly Item[], text: string): Item[] {
  const out: Item[] = [];
  let loosest = Infinity;
  for (let index = 0; index < items.length; index++) {
    const [item, next] = [items[index], items[index + 1]];
    const isFree = item.kind === "word" && !is(items[index - 1], ".");
    const [words, name] = (isFree && SPELLED.find(([each]) => spells(items, index, each))) || [];
    const test = isFree ? TESTS.find((each) => spells(items, index, each)) : undefined;
    if (is(item, ",", ...OPENS_OPERAND)) loosest = Infinity;
    if (words && name) {
      // As signs, all of them bind equally tightly.
      if (tightnessOf(name) > loosest)
        throw new UnsupportedError(
          `${words.toUpperCase()} after a looser operator`,
          positionAt(text, item.offset),
          "Add brackets",
        );
      loosest = tightnessOf(name);
      out.push(raw(OPERATOR_SIGNS.get(name) ?? "", item));
      index += words.split(" ").length - 1;
    } else if (test) {
      const operand = groupOf(out.splice(operandStart(out)), item);
      out.push(raw(`"${test}"`, item), operand);
      index += test.split(" ").length - 1;
    } else {
      if (isPartOfValue(out, item, next)) out.push(groupOf(out.splice(operandStart(out)), item));
      out.push((isFree && marked(item, next)) || item);
    }
  }
  return out;
}
