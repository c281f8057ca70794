/** A LIMIT or an OFFSET that parameters decide, as a test of each row's number. */
import type { Dialect } from "./dialect.js";
import { allOf, argsOf, literal, mapArgs, predicate, ref, type Expr } from "./expr.js";
import { DEFAULT_FRAME, newColumn, outputOf, passThrough, type Plan, type SortKey } from "./plan.js";
import { BIGINT } from "./types.js";
import { call } from "./typing.js";
import { isParameter } from "./unknown-functions.js";

const SMALL_COUNTS = [0, 1, 2, 3];
/** These make no count negative. */
const KEEPS_SIGN = ["add", "multiply", "greatest", "least", "coalesce"];

/** The expression with each parameter held to the values of a count. Undefined if it may then still be no count. */
export function asCount(expr: Expr, { conventions }: Dialect): Expr | undefined {
  const isCount = (part: Expr): boolean => {
    if (part.type.kind !== "integer") return false;
    if (part.kind === "literal") return Number(part.value) >= 0;
    const combines = part.kind === "cast" || (part.kind === "call" && KEEPS_SIGN.includes(part.fn));
    return isParameter(part) || (combines && argsOf(part).every(isCount));
  };
  // To PostgreSQL, NULL is no limit. Other engines refuse it.
  const results = conventions.postgresRules ? [null, ...SMALL_COUNTS] : SMALL_COUNTS;
  const held = (part: Expr): Expr =>
    isParameter(part) ? { ...part, draw: { results } } : mapArgs(part, held);
  return isCount(expr) ? held(expr) : undefined;
}

export type Count = number | Expr;

export function limited(
  input: Plan,
  keys: readonly SortKey[],
  { offset, fetch }: { readonly offset?: Count; readonly fetch?: Count },
  dialect: Dialect,
): Plan {
  if (typeof offset !== "object" && typeof fetch !== "object")
    return {
      kind: "sort",
      input,
      keys,
      ...(offset !== undefined && { offset }),
      ...(fetch !== undefined && { fetch }),
    };
  const valueOf = (count: Count): Expr => (typeof count === "number" ? literal(count, BIGINT) : count);
  const sorted = (rows: Plan): Plan => (keys.length > 0 ? { kind: "sort", input: rows, keys } : rows);
  const number = newColumn("$number", BIGINT);
  const numbered: Plan = {
    kind: "window",
    // On a cluster, a window takes its rows as they arrive.
    input: sorted(input),
    partitionBy: [],
    orderBy: keys,
    frame: DEFAULT_FRAME,
    calls: [{ column: number, fn: "row_number", args: [] }],
  };
  const skipped = call("coalesce", [valueOf(offset ?? 0), valueOf(0)], dialect);
  const place = call("subtract", [ref(number), skipped], dialect);
  const tests = [
    call("gt", [place, valueOf(0)], dialect),
    ...(fetch === undefined ? [] : [predicate("is_not_false", call("le", [place, valueOf(fetch)], dialect))]),
  ];
  const kept: Plan = { kind: "filter", input: numbered, predicate: allOf(tests) };
  return sorted({ kind: "project", input: kept, items: outputOf(input).map(passThrough) });
}
