/** Rewrites other engines' clauses into PostgreSQL's grammar. */
import { groupOf, is, isParenthesised, raw, splitAt, startsQuery, type Item } from "./tokens.js";

/** The window whose one PARTITION BY expression is the QUALIFY condition. */
export const QUALIFY_MARKER = "@qualify";

const TAIL_WORDS = ["order", "limit", "offset", "fetch"];
const AFTER_SELECT = [...TAIL_WORDS, "union", "intersect", "except"];

/** The index of the first of `words` from `start` on, or the end. */
function find(items: readonly Item[], start: number, words: readonly string[]): number {
  let index = start;
  while (index < items.length && (!is(items[index], ...words) || is(items[index - 1], "."))) index++;
  return index;
}

interface Replacement {
  readonly items: readonly Item[];
  /** The index of the first item that it does not replace. */
  readonly end: number;
}

function qualify(items: readonly Item[], index: number): Replacement | undefined {
  const isName = is(items[index - 1], "select", "as", ",", "by", "from") || is(items[index + 1], ",", "from");
  const end = find(items, index + 1, [...AFTER_SELECT, "window", "qualify"]);
  let previous = index - 1;
  while (previous >= 0 && !is(items[previous], "select", "from", "window", "qualify")) previous--;
  if (isName || end === index + 1 || !is(items[previous], "from", "window")) return undefined;
  const at = items[index];
  const definition = groupOf([raw("partition by", at), ...items.slice(index + 1, end)], at);
  const opening = is(items[previous], "window") ? "," : "window";
  const window = [raw(`${opening} "${QUALIFY_MARKER}" as`, at), definition];
  return is(items[end], "window")
    ? { items: [...window, raw(",", at)], end: end + 1 }
    : { items: window, end };
}

/** `VALUES 1, 2` and `VALUES ROW(1, 2)`. */
function values(items: readonly Item[], index: number): Replacement | undefined {
  const end = find(items, index + 1, [...AFTER_SELECT, "values"]);
  const rows = splitAt(items.slice(index + 1, end), ",");
  const opensQuery = index === 0 || is(items[index - 1], "union", "intersect", "except", "all", "distinct");
  if (!opensQuery || rows.some((row) => row.length === 0)) return undefined;
  const rewritten = rows.flatMap((row, position) => {
    const bare = row.length === 2 && is(row[0], "row") ? row.slice(1) : row;
    const tuple = bare.length === 1 && isParenthesised(bare[0]) && !startsQuery(bare[0].items);
    return [position === 0 ? items[index] : raw(",", row[0]), tuple ? bare[0] : groupOf(bare, row[0])];
  });
  return { items: rewritten, end };
}

function replacementAt(items: readonly Item[], index: number): Replacement | undefined {
  if (items[index].kind === "symbol" || is(items[index - 1], ".")) return undefined;
  const [item, next] = [items[index], items[index + 1]];
  if (is(item, "qualify")) return qualify(items, index);
  if (is(item, "values")) return values(items, index);
  if (is(item, "limit") && is(items[index + 2], ",") && index + 3 < items.length) {
    return { items: [item, items[index + 3], raw("offset", item), next], end: index + 4 };
  }
  if (is(item, "offset")) {
    const end = find(items, index + 1, [...AFTER_SELECT, "row", "rows"]);
    const computed = is(items[end], "row", "rows") && end > index + 2;
    return computed ? { items: [item, groupOf(items.slice(index + 1, end), next)], end } : undefined;
  }
  if (is(item, "group") && is(next, "by")) {
    const end = find(items, index + 2, [...AFTER_SELECT, "having", "with", "group"]);
    if (!is(items[end], "with") || !is(items[end + 1], "rollup", "cube")) return undefined;
    return { items: [item, next, items[end + 1], groupOf(items.slice(index + 2, end), next)], end: end + 2 };
  }
  return undefined;
}

/** PostgreSQL merges the clauses of `(… LIMIT 5) ORDER BY x` into one query. Other engines nest them. */
export function nestOuterClauses(items: readonly Item[]): readonly Item[] {
  const [inner, next] = items;
  if (!isParenthesised(inner) || !is(next, ...TAIL_WORDS) || !startsQuery(inner.items)) return items;
  const clashing = is(next, "order") ? TAIL_WORDS : TAIL_WORDS.slice(1);
  const clashes = find(inner.items, 0, clashing) < inner.items.length;
  return clashes ? [raw("select * from", inner), ...items] : items;
}

export function rewriteClauses(original: readonly Item[]): Item[] {
  const items = original.map((item, index) => {
    if (index === 0 || !is(item, "minus")) return item;
    const following = original[index + 1];
    const joinsQueries = is(following, "all", "distinct") || (following && startsQuery([following]));
    return joinsQueries ? raw("except", item) : item;
  });
  const result: Item[] = [];
  for (let index = 0; index < items.length;) {
    const replacement = replacementAt(items, index) ?? { items: [items[index]], end: index + 1 };
    for (const item of replacement.items) result.push(item);
    index = replacement.end;
  }
  return result;
}
