/** Names the forms of other engines that relcheck does not run, and that would pass for mistakes or be misread. */
import type { Conventions } from "../../../model/dialect.js";
import { is, isParenthesised, spelling, type Item } from "./tokens.js";

/** Phrases that mean one thing wherever they follow a value or a table. `'` stands for a text. */
const PHRASES: readonly (readonly [pattern: RegExp, name?: string])[] = [
  [
    /^(sounds like|member of|using sample|for system_time|on overflow|(dis)?allow partial|null aware anti)(?= )/,
  ],
  [/^(glob|match_(any|all|phrase\w*|regexp))(?= ')/],
  [/^(immediately )?(precedes|succeeds)(?= (period )?\()/],
  [/^(extend|option)(?= \()/],
  [/^against \(/, "MATCH … AGAINST"],
  [/^from (first|last) over /, "FROM FIRST or FROM LAST"],
  [/^as (array|struct|map) </, "a CAST to a nested type in angle brackets"],
];
const ANY_PHRASE = new RegExp(PHRASES.map(([{ source }]) => source).join("|"));
const LONGEST_PHRASE = 4;
const OPENS_VALUE = [
  "select",
  "distinct",
  "from",
  "join",
  "with",
  "where",
  "on",
  "by",
  "and",
  "or",
  "not",
  "as",
];

export function phraseAt(items: readonly Item[], index: number): string | undefined {
  const previous = items[index - 1];
  if (items[index].kind !== "word" || !previous || previous.kind === "symbol" || is(previous, ...OPENS_VALUE))
    return undefined;
  const words = items
    .slice(index, index + LONGEST_PHRASE)
    .map((item) => `${item.kind === "string" ? "'" : spelling(item)} `)
    .join("");
  if (!ANY_PHRASE.test(words)) return undefined;
  const [pattern, name] = PHRASES.find(([each]) => each.test(words)) ?? [];
  return name ?? pattern?.exec(words)?.[0].toUpperCase();
}

/** Every form below starts with a number or with one of these. */
const FORM_STARTS = new Set(
  `using returning insert update delete merge { @@ [ select # variadic u : % percent columns rows for lambda ->`.split(
    " ",
  ),
);

/** What only the bracket around it, or the dialect, tells from a mistake. */
export function formAt(
  items: readonly Item[],
  index: number,
  owner: Item | undefined,
  { postgresRules, mysqlText }: Conventions,
): string | undefined {
  const [previous, item, next] = [items[index - 1], items[index], items[index + 1]];
  if (item.kind !== "number" && !FORM_STARTS.has(spelling(item))) return undefined;
  const opensItem = previous === undefined || is(previous, ",", "select", "by");
  if (is(item, "using") && is(owner, "convert", "translate", "char"))
    return `${owner?.text.toUpperCase()} … USING`;
  if (is(item, "returning") && spelling(owner).startsWith("json"))
    return `${owner?.text.toUpperCase()} … RETURNING`;
  if (index === 0 && is(item, "insert", "update", "delete", "merge") && is(owner, "as") && next)
    return "a statement that is not a query";
  if (item.kind === "group" && is(item, "{") && is(item.items[0], "fn")) return "a JDBC function escape";
  if (item.kind === "group" && is(item, "{") && item.items.some((each) => is(each, ":")))
    return "a struct or a map in braces";
  if (mysqlText)
    return is(item, "@@")
      ? "a system variable"
      : is(item, "[") && opensItem
        ? "an array in brackets"
        : undefined;
  if (!postgresRules) return undefined;
  if (is(item, "select") && is(next, "from", "where") && !is(previous, "as")) return "a SELECT of no columns";
  if (
    item.kind === "number" &&
    next?.offset === item.offset + item.text.length &&
    /^(_\d+)+$/.test(spelling(next))
  )
    return "a number with underscores";
  if (is(item, "#") && opensItem && next?.kind === "number") return "a column by its position";
  if (is(item, "variadic") && opensItem && owner && next && next.kind !== "symbol" && !is(next, "as", "from"))
    return "a VARIADIC argument";
  if (
    is(item, "u") &&
    is(next, "&") &&
    items[index + 2]?.offset === item.offset + 2 &&
    /^(string|name)$/.test(items[index + 2].kind)
  )
    return "a Unicode escape";
  if (is(item, ":") && is(next, "=")) return "an argument that is named with :=";
  if (
    is(item, "%", "percent") &&
    is(items[index - 2], "limit") &&
    previous.kind === "number" &&
    (!next || is(next, "offset"))
  )
    return "a LIMIT in percent";
  if (is(item, "columns") && isParenthesised(next)) return "COLUMNS(…)";
  if (
    is(item, "rows") &&
    is(next, "from") &&
    isParenthesised(items[index + 2]) &&
    is(previous, "from", ",", "join", "lateral")
  )
    return "ROWS FROM";
  if (is(item, "for") && is(owner, "array") && is(items[index + 2], "in")) return "a list comprehension";
  if (is(item, "lambda") && opensItem && is(items[index + 2], ":")) return "a lambda expression";
  return is(item, "->") && /^(list|array)_\w+$/.test(spelling(owner)) && is(items[index - 2], ",")
    ? "a lambda expression"
    : undefined;
}
