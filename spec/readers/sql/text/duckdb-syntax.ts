/** Rewrites DuckDB's shorthands into PostgreSQL's grammar. */
import { applyRewrites, type Rewrite } from "./expression-syntax.js";
import { groupOf, is, isParenthesised, raw, spelling, type Item } from "./tokens.js";

const SET_OPERATORS = ["union", "intersect", "except"];
const AFTER_FROM = ["where", "group", "having", "window", "qualify", "order", "limit", "offset", "fetch"];
/** Their brackets may open with FROM. */
const TAKES_FROM = ["trim", "substring", "extract"];
/** A bracket after one of these opens a list, and after any other word a subscript. */
const BEFORE_LIST = ["select", "distinct", "where", "on", "by", "and", "or", "not", "when", "then", "else"];

function opensQuery(items: readonly Item[], index: number): boolean {
  const before = is(items[index - 1], "all", "distinct") ? items[index - 2] : items[index - 1];
  const followsCtes = is(items[0], "with") && !items.slice(0, index).some((item) => is(item, "select"));
  return index === 0 || is(before, ...SET_OPERATORS) || (followsCtes && isParenthesised(before));
}

/** `FROM t SELECT a` and `FROM t`. */
const fromFirst: Rewrite = (items, index, out) => {
  if (!opensQuery(items, index)) return 0;
  const endsClause = (item: Item, at: number): boolean =>
    at > index && is(item, ...AFTER_FROM, ...SET_OPERATORS) && !is(items[at - 1], ".", "*");
  const found = items.findIndex(endsClause);
  const end = found < 0 ? items.length : found;
  const clauses = items.slice(index, end);
  const select = clauses.findIndex((item) => is(item, "select"));
  const list = select < 0 ? [raw("select", items[index]), raw("*", items[index])] : clauses.splice(select);
  for (const item of rewriteDuckdbForms([...list, ...clauses], undefined)) out.push(item);
  return end - index;
};

/** `* EXCLUDE a` */
const bareExclude: Rewrite = (items, index, out) => {
  const [item, column] = [items[index], items[index + 1]];
  const followsStar = is(items[index - 1], "*") && is(items[index - 2], "select", "distinct", ",", ".");
  if (!followsStar || (column?.kind !== "word" && column?.kind !== "name")) return 0;
  const length = is(items[index + 2], ".") ? 4 : 2;
  out.push(item, groupOf(items.slice(index + 1, index + length), column));
  return length;
};

const isCall = (name: Item | undefined, args: Item | undefined): boolean =>
  name?.kind === "word" &&
  isParenthesised(args) &&
  args.offset === name.offset + name.text.length &&
  !is(name, ...BEFORE_LIST);

/** `[1, 2]`, `a IN [1, 2]`, `ANY [1, 2]` and `f(a)[1]`. */
const list: Rewrite = (items, index, out) => {
  const [previous, brackets] = [items[index - 1], items[index]];
  if (brackets.kind !== "group") return 0;
  const followsCall =
    brackets.items.length > 0 && isCall(out.at(-2), out.at(-1)) && !is(out.at(-3), "::", ".", "as");
  if (is(previous, "in")) out.push({ ...brackets, text: "(" });
  else if (is(previous, "any", "all", "some"))
    out.push(groupOf([raw("array", brackets), brackets], brackets));
  else if (followsCall) out.push(groupOf(out.splice(-2), brackets), brackets);
  else if (!previous || previous.kind === "symbol" || is(previous, ...BEFORE_LIST))
    out.push(groupOf([raw("array", brackets), brackets], brackets));
  else return 0;
  return 1;
};

/** `FILTER (a > 1)` */
const bareFilter: Rewrite = (items, index, out) => {
  const [call, item, test] = [items[index - 1], items[index], items[index + 1]];
  if (!isParenthesised(call) || !isParenthesised(test) || is(test.items[0], "where")) return 0;
  out.push(item, { ...test, items: [raw("where", test), ...test.items] });
  return 2;
};

const bareCount: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  if (!isParenthesised(args) || args.items.length > 0) return 0;
  out.push(items[index], groupOf([raw("*", args)], args));
  return 2;
};

const REWRITES: ReadonlyMap<string, Rewrite> = new Map([
  ["from", fromFirst],
  ["exclude", bareExclude],
  ["[", list],
  ["filter", bareFilter],
  ["count", bareCount],
]);

/** `owner` is the item before the bracket that holds these. */
export function rewriteDuckdbForms(items: readonly Item[], owner: Item | undefined): readonly Item[] {
  if (is(items[0], "from") && is(owner, ...TAKES_FROM)) return items;
  return applyRewrites(items, (item) => REWRITES.get(spelling(item)));
}
