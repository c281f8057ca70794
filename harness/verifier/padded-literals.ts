/**
 * Calcite pads the literals of a comparison or a Sarg to one CHAR length. Whether `'a'` then equals `'a '`
 * is up to the engine, and generated text is never padded.
 */
import { mapArgs, type Bound, type Expr } from "../../spec/model/expr.js";
import type { Query } from "../../spec/model/query.js";
import { isComparison } from "../../spec/model/scalar-functions.js";
import { mapExprs, transformUp } from "../../spec/model/traverse.js";
import type { Original } from "./pair.js";

/** The pair without that padding in its plans. Undefined if there is none. */
export function withoutPaddedLiterals(pair: Original): Original | undefined {
  if (!pair.dialect.padsChar) return undefined;
  let padded = false;
  const trim = <T extends { readonly value: unknown }>(holder: T): T => {
    if (typeof holder.value !== "string" || !holder.value.endsWith(" ")) return holder;
    padded = true;
    return { ...holder, value: holder.value.replace(/(?<! ) +$/, "") };
  };
  const trimBound = (bound?: Bound): Bound | undefined => bound && trim(bound);
  const visit = (original: Expr): Expr => {
    const expr = mapArgs(original, visit);
    if (expr.kind === "search") {
      return {
        ...expr,
        ranges: expr.ranges.map(({ low, high }) => ({ low: trimBound(low), high: trimBound(high) })),
      };
    }
    const compares = expr.kind === "call" && (isComparison(expr.fn) || expr.fn.endsWith("_distinct"));
    return compares
      ? mapArgs(expr, (arg) => (arg.kind === "literal" && arg.type.fixed ? trim(arg) : arg))
      : expr;
  };
  const side = (query: Query): Query =>
    query.source === "sql"
      ? query
      : { ...query, plan: transformUp(query.plan, (node) => mapExprs(node, visit)) };
  const trimmed = { ...pair, left: side(pair.left), right: pair.right && side(pair.right) };
  return padded ? trimmed : undefined;
}
