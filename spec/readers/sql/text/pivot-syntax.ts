/** Rewrites PIVOT and UNPIVOT as the queries that they stand for. */
import type { Conventions } from "../../../model/dialect.js";
import { positionAt, UnsupportedError } from "../../../model/errors.js";
import { ALL_MARKER, EXCEPT_MARKER, UNREAD_MARKER } from "./list-syntax.js";
import { groupOf, is, isParenthesised, raw, splitAt, type Item, type Token } from "./tokens.js";

/** `(measures FOR keys IN (entries))`. */
interface Clause {
  readonly measures: readonly Item[];
  readonly keys: readonly Item[];
  readonly entries: readonly Aliased[];
}

interface Aliased {
  readonly items: readonly Item[];
  readonly alias?: Item;
}

function aliased(items: readonly Item[]): Aliased {
  if (is(items.at(-2), "as")) return { items: items.slice(0, -2), alias: items.at(-1) };
  const [before, last] = [items.at(-2), items.at(-1)];
  const isBareAlias = before && before.kind !== "symbol" && (last?.kind === "word" || last?.kind === "name");
  return isBareAlias ? { items: items.slice(0, -1), alias: last } : { items };
}

function clauseOf(items: readonly Item[]): Clause | undefined {
  const split = items.findIndex((item) => is(item, "for"));
  const list = items.at(-1);
  if (split < 1 || !is(items.at(-2), "in") || !isParenthesised(list) || list.items.length === 0)
    return undefined;
  const entries = splitAt(list.items, ",").map(aliased);
  if (entries.some((entry) => entry.items.length === 0 || is(entry.items[0], "select", "any")))
    return undefined;
  return { measures: items.slice(0, split), keys: items.slice(split + 1, -2), entries };
}

/** The parts of `(a, b)`, or the one of `a`. */
function partsOf(items: readonly Item[]): Item[][] {
  return items.length === 1 && isParenthesised(items[0]) ? splitAt(items[0].items, ",") : [[...items]];
}

function joined(parts: readonly (readonly Item[])[], separator: Item): Item[] {
  return parts.flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}

const textOf = (parts: readonly (readonly Item[])[]): string =>
  parts.map((part) => part.map(({ text }) => text).join("")).join("_");

function pivot(
  { measures, keys, entries }: Clause,
  source: readonly Item[],
  at: Item,
  { postgresRules }: Conventions,
): Item[] {
  const columns = entries.flatMap(({ items, alias }) =>
    splitAt(measures, ",")
      .map(aliased)
      .flatMap((measure): Item[] => {
        const text = [
          alias?.text ?? textOf(partsOf(items)),
          ...(measure.alias ? [measure.alias.text] : []),
        ].join("_");
        const name: Token = { kind: "name", text, offset: at.offset, backticked: true };
        // In DuckDB a listed NULL takes the rows that hold one.
        const matchesNull = postgresRules && partsOf(items).some(([first]) => is(first, "null"));
        const equals = raw(matchesNull ? "is not distinct from" : "=", at);
        const test = groupOf([raw("where", at), ...keys, equals, ...items], at);
        return [raw(",", at), ...measure.items, raw("filter", at), test, raw("as", at), name];
      }),
  );
  return [
    raw(`select *, "${UNREAD_MARKER}"()`, at),
    ...columns,
    raw("from", at),
    ...source,
    raw(`group by "${ALL_MARKER}"`, at),
  ];
}

function unpivot(
  { measures, keys, entries }: Clause,
  source: readonly Item[],
  at: Item,
  keepsNulls: boolean,
  { folding }: Conventions,
): Item[] {
  const comma = raw(",", at);
  const rows = entries.map(({ items, alias }) => {
    const name = textOf(partsOf(items));
    const folded =
      items[0].kind === "name" || folding === "none"
        ? name
        : folding === "upper"
          ? name.toUpperCase()
          : name.toLowerCase();
    const label: Item =
      alias && alias.kind !== "word" && alias.kind !== "name"
        ? alias
        : { kind: "string", text: alias?.text ?? folded, offset: at.offset };
    // One made-up label serves every key.
    const labels = alias ? partsOf([label]) : partsOf(keys).map(() => [label]);
    return [groupOf(joined([...labels, ...partsOf(items)], comma), at)];
  });
  // A new column may have the name of one that it replaces, so it gets that name last.
  const names = [...partsOf(keys), ...partsOf(measures)];
  const interim = names.map((_, index) => [raw(`"@unpivot${index}"`, at)]);
  const hasValue = joined(
    interim.slice(partsOf(keys).length).map((part) => [...part, raw("is not null", at)]),
    raw("or", at),
  );
  return [
    raw(`select *, "${EXCEPT_MARKER}"`, at),
    groupOf(joined([...entries.flatMap(({ items }) => partsOf(items)), ...interim], comma), at),
    ...names.flatMap((name, index) => [comma, ...interim[index], raw("as", at), ...name]),
    raw("from", at),
    ...source,
    raw("cross join lateral", at),
    groupOf([raw("values", at), ...joined(rows, comma)], at),
    raw('"@unpivot"', at),
    groupOf(joined(interim, comma), at),
    ...(keepsNulls ? [] : [raw("where", at), ...hasValue]),
  ];
}

export function rewritePivots(items: readonly Item[], text: string, conventions: Conventions): Item[] {
  const out: Item[] = [];
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    const nulls = is(item, "unpivot") && is(items[index + 2], "nulls") ? items[index + 1] : undefined;
    const body = items[index + (nulls ? 3 : 1)];
    const isPivot =
      is(item, "pivot", "unpivot") && isParenthesised(body) && body.items.some((part) => is(part, "for"));
    if (!isPivot) {
      out.push(item);
      continue;
    }
    const clause = clauseOf(body.items);
    const source = out.splice(out.findLastIndex((each) => is(each, "from", "join", ",")) + 1);
    if (!clause || source.length === 0)
      throw new UnsupportedError(`this form of ${item.text.toUpperCase()}`, positionAt(text, item.offset));
    const query = is(item, "pivot")
      ? pivot(clause, source, item, conventions)
      : unpivot(clause, source, item, is(nulls, "include"), conventions);
    out.push(groupOf(query, item));
    index = items.indexOf(body);
  }
  return out;
}
