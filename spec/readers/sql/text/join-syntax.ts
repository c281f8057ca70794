/** Rewrites other engines' joins into PostgreSQL's grammar. */
import { groupOf, is, isParenthesised, raw, spelling, type Item } from "./tokens.js";
import { flatMap } from "../../../model/lists.js";

/** The name that marks a semi or anti join: the first operand of ON's OR, or the first USING column. */
export const JOIN_MARKERS = { semi: "@semi", anti: "@anti" } as const;
/** Marks an ASOF join in the same way. The second operand is its MATCH_CONDITION, or TRUE. */
export const ASOF_MARKER = "@asof";

const JOIN_MODIFIERS = [
  "natural",
  "cross",
  "inner",
  "left",
  "right",
  "full",
  "outer",
  "semi",
  "anti",
  "asof",
];
const AFTER_FROM_ITEM = [
  ...[",", "where", "group", "having", "window", "qualify", "order", "limit", "offset", "fetch"],
  ...["union", "intersect", "except", "for"],
];

interface JoinSite {
  /** The index of its first word, and of JOIN itself. */
  readonly start: number;
  readonly keyword: number;
  readonly words: readonly string[];
  /** The index of its ON or USING. */
  condition?: number;
}

function joinAt(items: readonly Item[], keyword: number): JoinSite {
  let start = keyword;
  while (is(items[start - 1], ...JOIN_MODIFIERS) && !is(items[start - 2], ".", "as", "from", "join")) start--;
  return { start, keyword, words: items.slice(start, keyword).map(spelling) };
}

function needsCondition({ words }: JoinSite): boolean {
  return !words.includes("cross") && !words.includes("natural");
}

/** Turns APPLY into a lateral join, and drops Doris's `JOIN [shuffle]`. */
function plainJoinWords(items: readonly Item[]): Item[] {
  return flatMap(items, (item, index): Item[] => {
    const [previous, next] = [items[index - 1], items[index + 1]];
    if (is(item, "outer") && is(next, "apply")) return [raw("left", item)];
    if (is(item, "apply") && is(previous, "cross", "outer")) return [raw("join", item), raw("lateral", item)];
    return is(item, "[") && is(previous, "join") ? [] : [item];
  });
}

export function rewriteJoins(original: readonly Item[]): readonly Item[] {
  if (!original.some((item) => is(item, "join", "apply"))) return original;
  const items = plainJoinWords(original);
  const result: Item[][] = items.map((item) => [item]);
  let chain: JoinSite[] = [];
  let waiting: JoinSite[] = [];

  const finishAsof = ({ start, keyword, words, condition }: JoinSite, end: number): void => {
    const at = items[keyword];
    result[start + words.indexOf("asof")] = [];
    const columns = condition === undefined ? undefined : items[condition + 1];
    if (condition !== undefined && is(items[condition], "using") && isParenthesised(columns)) {
      result[condition + 1] = [{ ...columns, items: [raw(`"${ASOF_MARKER}",`, at), ...columns.items] }];
      return;
    }
    const match = items.findIndex(
      (item, index) => index > keyword && index < end && is(item, "match_condition"),
    );
    const from = match >= 0 ? match : (condition ?? end);
    const closeness = match >= 0 ? items.slice(match + 1, condition ?? end) : [raw("true", at)];
    const opening = [
      raw(`on "${ASOF_MARKER}" or`, at),
      groupOf(closeness, at),
      raw(condition === undefined ? "or true" : "or", at),
    ];
    result.fill([], from, condition === undefined ? end : condition + 1);
    result[from - 1] = [...result[from - 1], ...opening];
  };

  const finish = (join: JoinSite, end: number): void => {
    const kind = join.words.find((word) => word === "semi" || word === "anti");
    const at = items[join.keyword];
    const marker = kind && `"${JOIN_MARKERS[kind]}"`;
    if (marker) {
      result.fill([], join.start, join.keyword);
      result[join.keyword] = [raw(join.words.includes("right") ? "right" : "left", at), at];
    }
    if (join.words.includes("asof")) return finishAsof(join, end);
    if (join.condition === undefined) {
      // Added before the next join, or `a JOIN b RIGHT JOIN c ON x` would nest to the right.
      if (needsCondition(join)) result[end - 1].push(raw(marker ? `on ${marker} or true` : "on true", at));
    } else if (marker) {
      const columns = items[join.condition + 1];
      if (is(items[join.condition], "using") && isParenthesised(columns)) {
        result[join.condition + 1] = [{ ...columns, items: [raw(`${marker},`, at), ...columns.items] }];
      } else {
        result[join.condition].push(raw(`${marker} or`, at));
      }
    }
  };

  for (let index = 0; index <= items.length; index++) {
    const word = is(items[index - 1], ".", "as") ? "" : spelling(items[index]);
    if (word === "join") {
      const join = joinAt(items, index);
      chain.push(join);
      if (needsCondition(join)) waiting.push(join);
    } else if (word === "on" || word === "using") {
      const join = waiting.pop() ?? chain.at(-1);
      // MySQL lets CROSS JOIN take a condition.
      if (join?.words.includes("cross")) result[join.start] = [];
      if (join) join.condition ??= index;
    } else if (index === items.length || AFTER_FROM_ITEM.includes(word)) {
      chain.forEach((join, position) => finish(join, chain[position + 1]?.start ?? index));
      [chain, waiting] = [[], []];
    }
  }
  return flatMap(result, (replacement) => replacement);
}
