/** Rewrites the special syntax of the library's functions into plain calls. */
import type { Rewrite } from "./expression-syntax.js";
import { groupOf, is, isParenthesised, raw } from "./tokens.js";

/** `GROUP_CONCAT(x ORDER BY y SEPARATOR ';')`. Without the keyword, MySQL reads a second argument otherwise. */
export const separatorClause: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  if (!isParenthesised(args) || !is(args.items.at(-2), "separator")) return 0;
  const rest = args.items.slice(0, -2);
  const order = rest.findIndex((item) => is(item, "order"));
  const separated = rest.toSpliced(
    order < 0 ? rest.length : order,
    0,
    raw(",", args),
    ...args.items.slice(-1),
  );
  out.push(raw(`"$group_concat"`, items[index]), { ...args, items: separated });
  return 2;
};

/** `TRY_CAST(x AS t)` becomes a call of x and a NULL of that type. */
export const tryCast: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  const as = isParenthesised(args) ? args.items.findLastIndex((item) => is(item, "as")) : -1;
  if (!isParenthesised(args) || as < 1) return 0;
  const type = groupOf([raw("null", args), ...args.items.slice(as)], args);
  out.push(items[index], {
    ...args,
    items: [...args.items.slice(0, as), raw(",", args), raw("cast", args), type],
  });
  return 2;
};

/** `CURRENT_DATE()`, which PostgreSQL writes without brackets. */
export const bareNiladic: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  if (!isParenthesised(args) || args.items.length > 0) return 0;
  out.push(items[index]);
  return 2;
};

export const XOR_MARKER = "@xor";
/** XOR binds between AND and OR. The TRUE keeps the grammar from merging a bracketed OR before it into this one. */
export const XOR_SPELLING = `and true or "${XOR_MARKER}" or`;
