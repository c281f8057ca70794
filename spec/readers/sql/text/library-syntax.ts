/** Rewrites the special syntax of the library's functions into plain calls. */
import type { Rewrite } from "./expression-syntax.js";
import { is, isParenthesised, raw } from "./tokens.js";

/** `GROUP_CONCAT(x ORDER BY y SEPARATOR ';')`. Without the keyword, MySQL reads a second argument otherwise. */
export const separatorClause: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  if (!isParenthesised(args) || !is(args.items.at(-2), "separator")) return 0;
  const rest = args.items.slice(0, -2);
  const order = rest.findIndex((item) => is(item, "order"));
  const separated = rest.toSpliced(order < 0 ? rest.length : order, 0, raw(",", args), ...args.items.slice(-1));
  out.push(raw(`"$group_concat"`, items[index]), { ...args, items: separated });
  return 2;
};
