/** Rewrites the special syntax of the library's functions into plain calls. */
import type { Rewrite } from "./expression-syntax.js";
import { groupOf, is, isParenthesised, raw, type Item } from "./tokens.js";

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

/** A function of (value, NULL of the type, what follows the type as text). */
export const SPECIAL_CAST_MARKER = "@cast";

/** `CAST(x AS INT UNSIGNED)`, `CAST(x AS SIGNED INTEGER)` and `CAST(x AS t FORMAT 'f')`. */
export const specialCast: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  const as = isParenthesised(args) ? args.items.findLastIndex((item) => is(item, "as")) : -1;
  if (!isParenthesised(args) || as < 1) return 0;
  const [value, target] = [args.items.slice(0, as), args.items.slice(as + 1)];
  if (target.length === 2 && is(target[0], "signed", "unsigned") && is(target[1], "int", "integer")) {
    out.push(items[index], { ...args, items: args.items.slice(0, -1) });
    return 2;
  }
  const format = is(target.at(-2), "format") ? target.at(-1) : undefined;
  if (target.length < 2 || (format?.kind !== "string" && !is(target.at(-1), "unsigned"))) return 0;
  const type = groupOf([raw("null as", args), ...target.slice(0, format ? -2 : -1)], args);
  const rest: Item = {
    kind: "string",
    text: format ? `format ${format.text}` : "unsigned",
    offset: args.offset,
  };
  const parts = [...value, raw(",", args), raw("cast", args), type, raw(",", args), rest];
  out.push(raw(`"${SPECIAL_CAST_MARKER}"`, items[index]), { ...args, items: parts });
  return 2;
};

export const PIPES_MARKER = "@pipes";
/** MySQL's `||`, which is OR unless sql_mode makes it join texts. */
export const PIPES_SPELLING = `or "${PIPES_MARKER}" or`;

export const XOR_MARKER = "@xor";
/** XOR binds between AND and OR. The TRUE keeps the grammar from merging a bracketed OR before it into this one. */
export const XOR_SPELLING = `and true or "${XOR_MARKER}" or`;
