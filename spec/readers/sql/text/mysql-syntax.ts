/** Rewrites the clauses and calls of MySQL and Doris that PostgreSQL's grammar lacks. */
import { applyRewrites, type Rewrite } from "./expression-syntax.js";
import { lateralView } from "./lateral-views.js";
import { groupOf, is, isParenthesised, raw, spelling, type Item } from "./tokens.js";

/** After SELECT. None changes the rows. */
const MODIFIERS = [
  ...["straight_join", "high_priority", "sql_small_result", "sql_big_result", "sql_buffer_result"],
  ...["sql_no_cache", "sql_cache", "sql_calc_found_rows"],
];
/** Plain functions, whose names PostgreSQL gives a syntax of their own. */
const KEYWORD_FUNCTIONS = [
  ...["char", "time", "timestamp", "current_user", "session_user", "system_user"],
  ...["json_array", "json_arrayagg", "json_object", "json_objectagg", "json_value"],
];
/** Functions that may stand without brackets. */
const NILADIC = ["utc_date", "utc_time", "utc_timestamp"];
/** A text after one of these is an operand, and after any other word an alias. */
const BEFORE_TEXT =
  /^(select|distinct(row)?|all|where|on|by|having|qualify|and|x?or|not|case|when|then|else|between|i?like|rlike|regexp|div|mod|escape|interval|binary|date|time(stamp)?|separator|collate|format|_\w+|match\w*)$/;

const modifier: Rewrite = (items, index, out) => {
  if (is(out.at(-1), "select", "distinct", "all")) return 1;
  if (!is(items[index], "straight_join")) return 0;
  out.push(raw("join", items[index]));
  return 1;
};

/** `FORCE INDEX FOR JOIN (a)` */
const indexHint: Rewrite = (items, index) => {
  const length = items.slice(index, index + 6).findIndex(isParenthesised) + 1;
  return is(items[index + 1], "index", "key") ? length : 0;
};

const fromDual: Rewrite = (items, index) => {
  const after = items[index + 2];
  const isAlone = after === undefined || is(after, "where", "group", "having", "order", "limit", "union");
  return is(items[index + 1], "dual") && isAlone ? 2 : 0;
};

const shareLock: Rewrite = (items, index) =>
  is(items[index + 1], "in") && is(items[index + 2], "share") && is(items[index + 3], "mode") ? 4 : 0;

/** `{ OJ a LEFT JOIN b ON … }` */
const outerJoinEscape: Rewrite = (items, index, out) => {
  const braces = items[index];
  if (braces.kind !== "group" || !is(braces.items[0], "oj")) return 0;
  out.push(groupOf(braces.items.slice(1), braces));
  return 1;
};

const keywordFunction: Rewrite = (items, index, out) => {
  if (!isParenthesised(items[index + 1]) || is(items[index - 1], "as")) return 0;
  out.push({ ...items[index], kind: "name", backticked: true });
  return 1;
};

/** With several arguments, INTERVAL is a function. */
const intervalFunction: Rewrite = (items, index, out) => {
  const args = items[index + 1];
  return isParenthesised(args) && args.items.some((item) => is(item, ","))
    ? keywordFunction(items, index, out)
    : 0;
};

const niladic: Rewrite = (items, index, out) => {
  if (isParenthesised(items[index + 1]) || is(items[index - 1], "as")) return 0;
  out.push(items[index], groupOf([], items[index]));
  return 1;
};

const REWRITES: ReadonlyMap<string, Rewrite> = new Map<string, Rewrite>([
  ...MODIFIERS.map((word) => [word, modifier] as const),
  ...KEYWORD_FUNCTIONS.map((word) => [word, keywordFunction] as const),
  ...NILADIC.map((word) => [word, niladic] as const),
  ...["use", "force", "ignore"].map((word) => [word, indexHint] as const),
  ["distinctrow", (items, index, out) => (out.push(raw("distinct", items[index])), 1)],
  ["from", fromDual],
  ["lock", shareLock],
  ["lateral", lateralView],
  ["{", outerJoinEscape],
  ["interval", intervalFunction],
]);

/** Texts side by side are one. A text after an item of a select list is its alias. */
function withTextsRead(items: readonly Item[]): Item[] {
  const out: Item[] = [];
  let inSelectList = false;
  items.forEach((item, index) => {
    const [last, next] = [out.at(-1), items[index + 1]];
    if (is(item, "select", "from")) inSelectList = is(item, "select");
    if (item.kind !== "string" || last === undefined) out.push(item);
    else if (last.kind === "string") out[out.length - 1] = { ...last, text: last.text + item.text };
    else {
      const followsValue = last.kind !== "symbol" && !BEFORE_TEXT.test(spelling(last));
      const endsItem = next === undefined || is(next, ",", "from", "union");
      const isAlias = inSelectList && (is(last, "as") || (followsValue && endsItem));
      out.push(isAlias ? { ...item, kind: "name", backticked: true } : item);
    }
  });
  return out;
}

export function rewriteMysqlForms(items: readonly Item[]): Item[] {
  return withTextsRead(applyRewrites(items, (item) => REWRITES.get(spelling(item))));
}
