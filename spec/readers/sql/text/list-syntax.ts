/** Rewrites the shorthands that stand for lists of columns. The binder fills them in, once it knows the columns. */
import { is, isParenthesised, raw, startsQuery, type Item } from "./tokens.js";

/** A function, in a select list, of the columns to take out of the `*` before it. */
export const EXCEPT_MARKER = "@except";
/** The same without arguments: it takes out the columns that the select list's aggregates read. */
export const UNREAD_MARKER = "@unread";
/** The one key of GROUP BY ALL or ORDER BY ALL. */
export const ALL_MARKER = "@all";

const AFTER_ALL = [
  "having",
  "window",
  "qualify",
  "order",
  "limit",
  "offset",
  "fetch",
  "union",
  "intersect",
  "except",
  "asc",
  "desc",
  "nulls",
];

export function rewriteLists(items: readonly Item[]): Item[] {
  return items.map((item, index) => {
    if (!is(item, "except", "exclude", "all")) return item;
    const [previous, next] = [items[index - 1], items[index + 1]];
    const leavesOut =
      is(previous, "*") && is(item, "except", "exclude") && isParenthesised(next) && !startsQuery(next.items);
    if (leavesOut) return raw(`, "${EXCEPT_MARKER}"`, item);
    const isAll = is(item, "all") && is(previous, "by") && (next === undefined || is(next, ...AFTER_ALL));
    return isAll ? raw(`"${ALL_MARKER}"`, item) : item;
  });
}
