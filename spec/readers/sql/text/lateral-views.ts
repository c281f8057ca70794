/** Rewrites Doris's `LATERAL VIEW explode(xs) v AS x` into a join with UNNEST. */
import type { Rewrite } from "./expression-syntax.js";
import { groupOf, is, isParenthesised, raw } from "./tokens.js";

const LENGTH = 7;

export const lateralView: Rewrite = (items, index, out) => {
  const [at, view, generator, args, alias, as, column, next] = items.slice(index, index + LENGTH + 1);
  if (!is(view, "view") || !is(generator, "explode", "explode_outer") || !isParenthesised(args)) return 0;
  // It belongs to the table before it, which a join could only say with brackets if that table is itself joined.
  const opening = items.slice(0, index).findLast((item) => is(item, "from", ",", "join"));
  const hasOneArray = !args.items.some((item) => is(item, ","));
  const hasOneName = is(as, "as") && column !== undefined && !is(next, ",");
  if (is(opening, "join") || !hasOneArray || !hasOneName) return 0;
  if (is(generator, "explode_outer")) out.push(raw("left", at));
  out.push(raw("join", at), at, raw("unnest", generator), args, as, alias, groupOf([column], column));
  out.push(raw("on", at), raw("true", at));
  return LENGTH;
};
