/** Rewrites other engines' expressions into PostgreSQL's grammar. */
import { bareNiladic, tryCast, separatorClause, specialCast } from "./library-syntax.js";
import { groupOf, is, isParenthesised, raw, spelling, startsQuery, type Item, type Token } from "./tokens.js";

/** A function of (amount, first unit[, last unit]). */
export const INTERVAL_MARKER = "@interval";
/** The first key of a WITHIN GROUP that was written WITHIN DISTINCT. */
export const WITHIN_DISTINCT_MARKER = "@distinct";

const UNIT = /^(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?$/;
const JDBC_LITERALS: ReadonlyMap<string, string> = new Map([
  ["ts", "timestamp"],
  ["d", "date"],
  ["t", "time"],
]);

const asString = (item: Item): Token => ({ kind: "string", text: item.text, offset: item.offset });

/** Consumes items from `index` on, appends to `out`, and gives the number consumed, or 0 if it does not apply. */
export type Rewrite = (items: readonly Item[], index: number, out: Item[]) => number;

/** Where the arithmetic that starts at `start` ends. */
function amountEnd(items: readonly Item[], start: number): number {
  let end = start + (is(items[start], "-", "+") ? 2 : 1);
  if (items[end - 1]?.kind === "word" && isParenthesised(items[end])) end++;
  return is(items[end], ".", "+", "-", "*", "/", "%", "div", "mod") ? amountEnd(items, end + 1) : end;
}

/** `INTERVAL 3 DAYS`, `INTERVAL -'1' WEEK`, `INTERVAL '1 2' DAY(3) TO HOUR`, `INTERVAL t.a + 1 DAY`. */
const interval: Rewrite = (items, index, out) => {
  const at = items[index];
  // In `INTERVAL '1 day' * 2 day`, the last word is an alias.
  let end = items[index + 1]?.kind === "string" ? index + 2 : amountEnd(items, index + 1);
  const args = rewriteExpressions(items.slice(index + 1, end));
  const takeUnit = (): void => {
    args.push(raw(",", at), asString(items[end++]));
    if (isParenthesised(items[end])) end++;
  };
  const [, from, to] = /^(year|day|hour|minute)_(month|hour|minute|second)$/.exec(spelling(items[end])) ?? [];
  if (from !== undefined) {
    const units = [from, to].flatMap((text) => [raw(",", at), asString(raw(text, at))]);
    out.push(raw(`"${INTERVAL_MARKER}"`, at), groupOf([...args, ...units], at));
    return end + 1 - index;
  }
  if (!UNIT.test(spelling(items[end])) || is(items[end - 1], ",", "as")) return 0;
  takeUnit();
  if (is(items[end], "to") && UNIT.test(spelling(items[end + 1]))) {
    end++;
    takeUnit();
  }
  out.push(raw(`"${INTERVAL_MARKER}"`, at), groupOf(args, at));
  return end - index;
};

/** `{ts '2020-01-01 00:00:00'}`. */
const jdbcLiteral: Rewrite = (items, index, out) => {
  const braces = items[index];
  const [tag, value, ...rest] = braces.kind === "group" ? braces.items : [];
  const type = JDBC_LITERALS.get(spelling(tag));
  if (type === undefined || value?.kind !== "string" || rest.length > 0) return 0;
  out.push(raw(type, braces), value);
  return 1;
};

const withinDistinct: Rewrite = (items, index, out) => {
  const keys = items[index + 2];
  if (!is(items[index + 1], "distinct") || !isParenthesised(keys)) return 0;
  const order = raw(`order by "${WITHIN_DISTINCT_MARKER}",`, keys);
  out.push(raw("within group", items[index]), { ...keys, items: [order, ...keys.items] });
  return 3;
};

/** `f(x) IGNORE NULLS` and `f(x IGNORE NULLS)`. */
const nullTreatment: Rewrite = (items, index, out) => {
  const [name, args] = [items[index], items[index + 1]];
  if (name.kind !== "word" || !isParenthesised(args)) return 0;
  const inside = args.items.slice(-2);
  const outside = items.slice(index + 2, index + 4);
  const words = [inside, outside].find(
    ([first, second]) => is(first, "ignore", "respect") && is(second, "nulls"),
  );
  if (words === undefined) return 0;
  out.push(
    is(words[0], "ignore") ? { ...name, mark: "ignoreNulls" } : name,
    words === inside ? { ...args, items: args.items.slice(0, -2) } : args,
  );
  return words === inside ? 2 : 4;
};

const unique: Rewrite = (items, index, out) => {
  const query = items[index + 1];
  if (!isParenthesised(query) || !startsQuery(query.items)) return 0;
  out.push({ ...raw("exists", items[index]), mark: "unique" });
  return 1;
};

/** `x > SOME (1, 2)`. */
const quantifiedList: Rewrite = (items, index, out) => {
  const list = items[index + 1];
  const compared = is(items[index - 1], "=", "<>", "!=", "<", "<=", ">", ">=");
  if (!compared || !isParenthesised(list) || startsQuery(list.items)) return 0;
  if (list.items.length > 1 && !list.items.some((item) => is(item, ","))) return 0;
  if (list.items.length === 1 && list.items[0].kind !== "number") return 0;
  out.push(items[index], { ...list, items: [raw("array", list), { ...list, text: "[" }] });
  return 2;
};

/** `FLOOR(x TO MONTH)`. */
const floorToUnit: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  if (!isParenthesised(args) || !is(args.items.at(-2), "to")) return 0;
  const name = is(items[index], "floor") ? "date_trunc" : "date_ceil";
  const unit = asString(args.items[args.items.length - 1]);
  out.push(raw(name, items[index]), { ...args, items: [unit, raw(",", args), ...args.items.slice(0, -2)] });
  return 2;
};

/** `TIMESTAMPDIFF(DAY, a, b)`. */
const unitArgument: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  if (!isParenthesised(args) || args.items[0]?.kind !== "word") return 0;
  out.push(items[index], { ...args, items: [asString(args.items[0]), ...args.items.slice(1)] });
  return 2;
};

const characterSet: Rewrite = (items, index) =>
  is(items[index + 1], "set") && index + 2 < items.length ? 3 : 0;

/** `SELECT FROM` has rows but no columns, which is all that EXISTS asks for. */
const existsWithoutColumns: Rewrite = (items, index, out) => {
  const query = items[index + 1];
  if (!isParenthesised(query) || !is(query.items[0], "select") || !is(query.items[1], "from")) return 0;
  out.push(items[index], { ...query, items: query.items.toSpliced(1, 0, raw("1", query)) });
  return 2;
};

/** Calcite's `TIMESTAMP WITH LOCAL TIME ZONE` is PostgreSQL's WITH TIME ZONE. */
const localZone: Rewrite = (items, index) =>
  is(items[index - 1], "with") && is(items[index + 1], "time") ? 1 : 0;

const doubleEquals: Rewrite = (items, index, out) => (out.push(raw("=", items[index])), 1);

/** DuckDB's `//` and `**`. */
const doubledOperator: Rewrite = (items, index, out) => {
  const [first, second] = items.slice(index, index + 2);
  if (spelling(second) !== first.text || second.offset !== first.offset + 1) return 0;
  out.push(is(first, "/") ? { ...raw("/", first), mark: "integerDivision" } : raw("^", first));
  return 2;
};

const REWRITES: ReadonlyMap<string, Rewrite> = new Map([
  ["interval", interval],
  ["{", jdbcLiteral],
  ["within", withinDistinct],
  ["group_concat", separatorClause],
  ["cast", specialCast],
  ["try_cast", tryCast],
  ["safe_cast", tryCast],
  ["current_date", bareNiladic],
  ["current_time", bareNiladic],
  ["current_timestamp", bareNiladic],
  ["unique", unique],
  ["some", quantifiedList],
  ["any", quantifiedList],
  ["all", quantifiedList],
  ["floor", floorToUnit],
  ["ceil", floorToUnit],
  ["timestampdiff", unitArgument],
  ["timestampadd", unitArgument],
  ["character", characterSet],
  ["exists", existsWithoutColumns],
  ["local", localZone],
  ["==", doubleEquals],
  ["/", doubledOperator],
  ["*", doubledOperator],
]);

export function applyRewrites(
  items: readonly Item[],
  rewriteOf: (item: Item) => Rewrite | undefined,
): Item[] {
  const out: Item[] = [];
  for (let index = 0; index < items.length;) {
    const consumed = is(items[index - 1], ".") ? 0 : (rewriteOf(items[index])?.(items, index, out) ?? 0);
    if (consumed === 0) out.push(items[index]);
    index += Math.max(consumed, 1);
  }
  return out;
}

export function rewriteExpressions(items: readonly Item[]): Item[] {
  return applyRewrites(items, (item) => REWRITES.get(spelling(item)) ?? nullTreatment);
}
