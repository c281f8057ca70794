/** PostgreSQL takes brackets in FROM only around a query or a join. Other engines take `(t)` and `(t, u)` too. */
import { is, isParenthesised, raw, startsQuery, type Item } from "./tokens.js";
import { flatMap } from "../../../model/lists.js";

const AFTER_FROM = [
  "where",
  "group",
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
  "select",
];

/** `inFrom` says that the items are the inside of a bracketed join. */
export function unbracketTables(items: readonly Item[], inFrom = false): readonly Item[] {
  let [inSelect, listsTables] = [inFrom, inFrom];
  if (!items.some(isParenthesised)) return items;
  return flatMap(items, (item, index): readonly Item[] => {
    const previous = items[index - 1];
    const opensFrom = is(previous, "from") && inSelect && !is(items[index - 2], "distinct");
    if (opensFrom) listsTables = true;
    if (is(item, ...AFTER_FROM) && !is(previous, ".")) [inSelect, listsTables] = [is(item, "select"), false];
    const isTable = listsTables && (opensFrom || previous === undefined || is(previous, "join", ","));
    if (!isTable || !isParenthesised(item) || item.items.length === 0 || startsQuery(item.items))
      return [item];
    const inner = unbracketTables(item.items, true).map((part) =>
      is(part, ",") ? raw("cross join", part) : part,
    );
    return inner.some((part) => is(part, "join", "cross join", "apply"))
      ? [{ ...item, items: inner }]
      : inner;
  });
}
