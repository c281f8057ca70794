/** Rewrites Calcite's own types, rows and literals into PostgreSQL's grammar. */
import { CAST_LIKE, NAMED_ROW } from "../../../model/collection-functions.js";
import { positionAt, UnsupportedError } from "../../../model/errors.js";
import { MAX_TYPE_DEPTH } from "../../../model/nested-types.js";
import { SPAN_BETWEEN } from "../../../model/time-functions.js";
import { groupOf, is, isParenthesised, raw, spelling, splitAt, type Item } from "./tokens.js";

/** The first argument of an UNNEST whose second is a query, of which it takes every row. */
export const QUERY_MARKER = "@query";

const COMPARISONS = ["=", "<>", "!=", "<", "<=", ">", ">="];
const BEFORE_OPERAND = [
  "select",
  "distinct",
  "where",
  "having",
  "on",
  "and",
  "or",
  "not",
  "by",
  "when",
  "then",
  "else",
];
/** An unknown function. */
const MONTHS_BETWEEN = "difference in months";
const UNIT = /^(year|month|day|hour|minute|second)s?$/;

const asString = ({ text, offset }: Item): Item => ({ kind: "string", text, offset });

const listed = (parts: readonly (readonly Item[])[], at: Item): Item[] =>
  parts.flatMap((part, index) => (index === 0 ? part : [raw(",", at), ...part]));

const callOf = (name: string, args: readonly (readonly Item[])[], at: Item): Item[] => [
  raw(`"${name}"`, at),
  groupOf(listed(args, at), at),
];

/** The `K` and the `V` of `MAP<K, V>`, whose last `>` may be part of a `>>`. */
function mapParts(type: readonly Item[]): Item[][] {
  const items = type
    .flatMap((item) => (is(item, ">>") ? [raw(">", item), raw(">", item)] : [item]))
    .slice(2, -1);
  let depth = 0;
  const comma = items.findIndex(
    (item) => (depth += Number(is(item, "<")) - Number(is(item, ">"))) === 0 && is(item, ","),
  );
  return [items.slice(0, comma), items.slice(comma + 1)];
}

/** The parts between commas, but for those of a MAP. */
function fieldsOf(items: readonly Item[]): Item[][] {
  return splitAt(items, ",").reduce<Item[][]>((fields, part) => {
    const last = fields.at(-1) ?? [];
    const count = (sign: string): number =>
      last
        .map(({ kind, text }) => (kind === "symbol" ? text : ""))
        .join("")
        .split(sign).length;
    return count("<") > count(">")
      ? fields.with(-1, [...last, raw(",", last[0]), ...part])
      : [...fields, part];
  }, []);
}

/** An expression of this type. */
function sampleOf(written: readonly Item[], at: Item, depth = 0): Item[] {
  const type = is(written.at(-1), "null") ? written.slice(0, is(written.at(-2), "not") ? -2 : -1) : written;
  const [first, second] = type;
  const bracketed = (word: string, parts: readonly (readonly Item[])[]): Item[] => [
    { ...raw("array", at), ...(word !== "array" && { mark: word === "map" ? "map" : "multiset" }) },
    groupOf(
      listed(
        parts.map((part) => sampleOf(part, at, depth + 1)),
        at,
      ),
      at,
      "[",
    ),
  ];
  if (depth > MAX_TYPE_DEPTH) throw new UnsupportedError("a type that nests so deep");
  if (type.length > 1 && is(type.at(-1), "array", "multiset"))
    return bracketed(is(type.at(-1), "array") ? "array" : "multiset", [type.slice(0, -1)]);
  if (is(first, "map") && is(second, "<")) return bracketed("map", mapParts(type));
  if (!is(first, "row") || !isParenthesised(second) || type.length > 2)
    return [raw("cast", at), groupOf([raw("null", at), raw("as", at), ...type], at)];
  const fields = fieldsOf(second.items).flatMap(([name = at, ...rest]) => [
    [asString(name)],
    sampleOf(rest, at, depth + 1),
  ]);
  return callOf(NAMED_ROW, fields, at);
}

function nestedCast(item: Item, args: readonly Item[]): Item[] | undefined {
  const as = args.findLastIndex((each) => is(each, "as"));
  const type = args.slice(as + 1);
  const isNested =
    is(type[0], "row", "map") ||
    type.some((each) => is(each, "multiset")) ||
    type.filter((each) => is(each, "array")).length > 1;
  return as > 0 && isNested && type.length > 1
    ? callOf(CAST_LIKE, [args.slice(0, as), sampleOf(type, item)], item)
    : undefined;
}

/** `ROW(1 AS a, 2 AS b)`. */
function namedRow(item: Item, args: readonly Item[]): Item[] | undefined {
  const fields = splitAt(args, ",");
  if (!fields.some((field) => is(field.at(-2), "as"))) return undefined;
  const named = fields.flatMap((field, index) =>
    is(field.at(-2), "as")
      ? [field.slice(-1).map(asString), field.slice(0, -2)]
      : [[asString(raw(`EXPR$${index}`, item))], field],
  );
  return callOf(NAMED_ROW, named, item);
}

/** What takes the place of the item and of the one after it. */
function rewritten(previous: Item | undefined, item: Item, next: Item | undefined): Item[] | undefined {
  if (is(item, "decimal") && next?.kind === "string" && /^[+-]?\d*\.?\d+$/.test(next.text))
    return [groupOf([raw(next.text, next)], item)];
  if (!isParenthesised(next)) return undefined;
  if (is(item, "cast")) return nestedCast(item, next.items);
  if (is(item, "unnest") && is(next.items[0], "select", "with", "values"))
    return [item, groupOf([raw(`"${QUERY_MARKER}"`, item), raw(",", item), next], item)];
  if (is(item, "row")) return namedRow(item, next.items);
  return is(item, "some") && !is(previous, ...COMPARISONS) ? [raw("bool_or", item), next] : undefined;
}

function refusalOf(item: Item, next: Item | undefined): string | undefined {
  if (!isParenthesised(next)) return undefined;
  if (next.items.some((each) => is(each, "->"))) return "a lambda expression";
  return is(item, "row") && splitAt(next.items, ",").some(([first]) => is(first, "*"))
    ? "* as a value"
    : undefined;
}

/** `(a - b) DAY TO HOUR` as a call, and how many items that is. The unit would pass for an alias. */
function qualifiedDifference(
  items: readonly Item[],
  index: number,
): [call: Item[], length: number] | undefined {
  const [previous, item, unit] = [items[index - 1], items[index], spelling(items[index + 1])];
  const isCall = previous?.kind === "word" && !is(previous, ...BEFORE_OPERAND);
  if (!isParenthesised(item) || isCall || !UNIT.test(unit)) return undefined;
  const minus = item.items.findLastIndex(
    (each, at) => is(each, "-") && at > 0 && item.items[at - 1].kind !== "symbol",
  );
  if (minus < 0) return undefined;
  const pastField = (at: number): number => at + (isParenthesised(items[at + 1]) ? 2 : 1);
  const first = pastField(index + 1);
  const end = is(items[first], "to") ? pastField(first + 1) : first;
  const name = /^(year|month)/.test(unit) ? MONTHS_BETWEEN : SPAN_BETWEEN;
  return [callOf(name, [item.items.slice(0, minus), item.items.slice(minus + 1)], item), end - index];
}

export function rewriteCalciteForms(items: readonly Item[], text: string): Item[] {
  const out: Item[] = [];
  for (let index = 0; index < items.length; index++) {
    const [previous, item, next] = [items[index - 1], items[index], items[index + 1]];
    const isWord = item.kind === "word" && !is(previous, ".");
    const refusal = refusalOf(item, next);
    if (refusal) throw new UnsupportedError(refusal, positionAt(text, item.offset));
    const pair = isWord ? rewritten(previous, item, next) : undefined;
    const [replacement, length] = pair ? [pair, 2] : (qualifiedDifference(items, index) ?? [[item], 1]);
    out.push(...replacement);
    index += length - 1;
  }
  return out;
}
