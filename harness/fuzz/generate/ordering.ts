/** The operators that depend on an order: ORDER BY with its limits, and window functions. */
import type { Context } from "./context.js";
import { drawLiteral } from "./literals.js";
import { drawLeaf } from "./terms.js";
import {
  clause,
  fieldsOf,
  isExact,
  passOn,
  phrase,
  type Field,
  type OrderKey,
  type Phrase,
  type QueryNode,
  type Term,
} from "./tree.js";

const DIRECTIONS = ["", "", "", " DESC", " DESC", " NULLS FIRST", " DESC NULLS LAST"];
const ROW_FRAMES = [
  "1 PRECEDING AND CURRENT ROW",
  "UNBOUNDED PRECEDING AND CURRENT ROW",
  "1 PRECEDING AND 1 FOLLOWING",
  "CURRENT ROW AND UNBOUNDED FOLLOWING",
  "1 FOLLOWING AND 2 FOLLOWING",
  "2 PRECEDING AND 1 PRECEDING",
];
const PEER_FRAMES = [
  "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
  "CURRENT ROW AND UNBOUNDED FOLLOWING",
  "CURRENT ROW AND CURRENT ROW",
];

/** At most `width` fields, none a float, so that rows can be compared and ordered completely. */
export function narrowed(context: Context, input: QueryNode, width: number): QueryNode {
  const fields = fieldsOf(input);
  if (fields.length <= width && fields.every(isExact)) return input;
  const kept = context.someFields(fields.filter(isExact), context.draw.integer(1, width));
  const items = kept.length > 0 ? kept.map(passOn) : [context.itemOf(drawLiteral(context.draw, "integer"))];
  return { form: "project", input, items };
}

function orderKeys(context: Context, fields: readonly Field[], count: number): OrderKey[] {
  const keys = context.someFields(fields.filter(isExact), count);
  return keys.map((field) => ({ field, direction: context.draw.pick(DIRECTIONS) }));
}

export function drawSort(context: Context, rows: QueryNode, isRoot: boolean): QueryNode {
  const { draw } = context;
  const cut = draw.choose("limit", { limit: 6, none: isRoot ? 4 : 0.7, both: 3, offset: 1, zero: 0.4 });
  const order = draw.choose("order", {
    total: isRoot ? 2 : 6,
    partial: cut === "none" ? 0 : 3,
    absent: cut === "none" ? 0 : 1,
    uncut: cut === "none" ? 6 : 0,
  });
  const input = order === "total" ? narrowed(context, rows, 3) : rows;
  const count = order === "total" ? 3 : order === "absent" ? 0 : draw.pick([1, 1, 2]);
  return {
    form: "sort",
    input,
    keys: orderKeys(context, fieldsOf(input), count),
    limit: cut === "zero" ? 0 : cut === "limit" || cut === "both" ? draw.pick([1, 1, 2, 3]) : undefined,
    offset: cut === "offset" || cut === "both" ? draw.pick([1, 1, 2]) : undefined,
  };
}

function orderBy(keys: readonly OrderKey[]): Phrase {
  return clause`ORDER BY ${keys.map(({ field, direction }) => clause`${field}${direction}`)}`;
}

/** `positional` allows the calls that tell tied rows apart. Two of those could pair duplicates in several ways. */
function drawWindowCall(context: Context, fields: readonly Field[], positional: boolean): Term {
  const { draw } = context;
  const value = drawLeaf(context, { fields, outer: [], depth: 0, subqueries: false }, "integer");
  const partition = draw.decide("partition", 0.65)
    ? clause`PARTITION BY ${context.someFields(fields, 1)} `
    : "";
  const over = (call: string | Phrase, order: Phrase | string, frame = ""): Phrase =>
    phrase("integer")`${call} OVER (${partition}${order}${clause`${frame}`})`;
  const aggregate = (): Phrase =>
    draw.chance(0.2)
      ? phrase("integer")`COUNT(*)`
      : phrase("integer")`${draw.pick(["SUM", "SUM", "MIN", "MAX", "COUNT"])}(${value})`;
  const some = (): Phrase => orderBy(orderKeys(context, fields, 1));
  const all = (): Phrase =>
    orderBy(orderKeys(context, fields, draw.decide("windowTies", 0.15) ? 1 : fields.length));
  const rows = (): string => ` ROWS BETWEEN ${draw.pick(ROW_FRAMES)}`;
  const navigate = (text: string, rest = ""): Phrase => phrase("integer")`${text}(${value}${rest})`;
  const placed = positional ? 1 : 0;
  const byValue = value.form === "field" ? 1 : 0;
  return draw.build("window", {
    partition: [4, () => over(aggregate(), "")],
    running: [3, () => over(aggregate(), some())],
    peers: [0.7, () => over(aggregate(), some(), ` RANGE BETWEEN ${draw.pick(PEER_FRAMES)}`)],
    range: [
      0.7 * byValue,
      () => over(aggregate(), clause`ORDER BY ${value}`, " RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING"),
    ],
    groups: [0.2, () => over(aggregate(), some(), " GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW")],
    exclude: [
      0.3,
      () =>
        over(
          aggregate(),
          some(),
          ` RANGE BETWEEN ${PEER_FRAMES[0]} EXCLUDE ${draw.pick(["CURRENT ROW", "GROUP", "TIES"])}`,
        ),
    ],
    rank: [3, () => over(draw.pick(["RANK()", "DENSE_RANK()"]), some())],
    relativeRank: [
      0.3,
      () => ({ ...over(draw.pick(["PERCENT_RANK()", "CUME_DIST()"]), some()), kind: "approximate" }),
    ],
    average: [0.5, () => ({ ...over(navigate("AVG"), ""), kind: "approximate" })],
    rowNumber: [2.5 * placed, () => over("ROW_NUMBER()", all())],
    ntile: [0.3 * placed, () => over("NTILE(2)", all())],
    rows: [2 * placed, () => over(aggregate(), all(), rows())],
    neighbour: [
      placed,
      () => over(navigate(draw.pick(["LAG", "LEAD"]), draw.pick(["", ", 2", ", 1, 0"])), all()),
    ],
    edge: [
      placed,
      () => over(navigate(draw.pick(["FIRST_VALUE", "LAST_VALUE"])), all(), draw.chance(0.5) ? rows() : ""),
    ],
    nth: [0.3 * placed, () => over(navigate("NTH_VALUE", ", 2"), all())],
  });
}

export function drawWindow(context: Context, rows: QueryNode): QueryNode {
  const input = narrowed(context, rows, 3);
  const fields = fieldsOf(input);
  const calls = [drawWindowCall(context, fields, true)];
  if (context.draw.decide("secondWindow", 0.25)) calls.push(drawWindowCall(context, fields, false));
  return { form: "project", input, items: [...fields, ...calls].map((term) => context.itemOf(term)) };
}
