/** Window functions, and the cut of each partition to its first rows that Doris puts below them. */
import { InputError, UnsupportedError } from "../../model/errors.js";
import { literal, predicate, ref } from "../../model/expr.js";
import { DEFAULT_FRAME, newColumn, type Frame, type Plan, type WindowCall } from "../../model/plan.js";
import { BIGINT } from "../../model/types.js";
import type { WindowUse } from "../sql/bind/window-calls.js";
import { groupOf, is, isParenthesised, spelling, splitAt, type Item } from "../sql/text/tokens.js";
import { named, toSql, word } from "./expressions.js";
import {
  bindSql,
  Extension,
  inputsOf,
  readExpr,
  type OperatorReader,
  type Reading,
  type SlottedPlan,
  type Slot,
} from "./relation.js";
import { readOrderKeys } from "./rows.js";

const RANKINGS = ["row_number", "rank", "dense_rank"] as const;

function readBound(items: readonly Item[]): number {
  const text = items.map(spelling).join("_");
  if (text === "current_row") return 0;
  const [, size, direction] = /^(unbounded|\d+)_(preceding|following)$/.exec(text) ?? [];
  if (size === undefined) throw new UnsupportedError(`the window frame bound ${text}`);
  return (size === "unbounded" ? Infinity : Number(size)) * (direction === "preceding" ? -1 : 1) + 0;
}

/** `WindowFrame(ROWS, 1 PRECEDING, CURRENT_ROW)`. */
function readFrame([, group]: readonly Item[]): Frame {
  const [[unit], from, to] = splitAt(isParenthesised(group) ? group.items : [], ",");
  if (!is(unit, "rows", "range") || !to) throw new InputError("this window frame cannot be read");
  const [start, end] = [readBound(from), readBound(to)];
  if (is(unit, "rows")) return { unit: "rows", start, end };
  if ([start, end].some((bound) => bound !== 0 && Number.isFinite(bound))) {
    throw new UnsupportedError("a RANGE frame with an offset");
  }
  return { unit: "range", start, end };
}

/** `f(x) WindowSpec(…)` or `WindowExpression(f(x) spec(…))`. The operator repeats the specification. */
function readCall(
  items: readonly Item[],
  input: SlottedPlan,
  extension: Extension,
  reading: Reading,
): WindowCall {
  const [name, group] =
    is(items[0], "windowexpression") && isParenthesised(items[1]) ? items[1].items : items;
  if (!isParenthesised(group)) throw new InputError("this window function cannot be read");
  const [first, flag] = splitAt(group.items, ",");
  const flagged = is(name, "first_value", "last_value") && is(flag?.[0], "true", "false");
  const sql = [
    name,
    groupOf(toSql(flagged ? first : group.items), name),
    word("over", name),
    groupOf([], name),
  ];
  const windows: WindowUse[] = [];
  const bound = bindSql(sql, input, reading, { windows });
  if (windows.length !== 1 || bound.kind !== "column")
    throw new UnsupportedError(`the window function ${name.text}`);
  const [{ column, fn, args, distinct }] = windows;
  const ignoreNulls = flagged && is(flag[0], "true");
  return { column, fn, args: args.map((arg) => extension.argument(arg)), distinct, ignoreNulls };
}

function keysOf(
  keys: readonly Item[][],
  input: SlottedPlan,
  extension: Extension,
  reading: Reading,
): number[] {
  return [...new Set(keys.map((items) => extension.column(readExpr(items, input, reading)).id))];
}

export const readWindow: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const extension = new Extension(input.plan);
  const outputs = operator.list("Funcs").map(named);
  const calls = outputs.map(({ items }) => readCall(items, input, extension, reading));
  const partitionBy = keysOf(operator.list("PartitionKeys"), input, extension, reading);
  const orderBy = readOrderKeys(operator.list("OrderKeys"), input, extension, reading);
  const frame = readFrame(operator.value("WindowFrame"));
  const added = outputs.map(({ id }, index) => [id, { columns: [calls[index].column] }] as const);
  return {
    plan: { kind: "window", input: extension.plan(), partitionBy, orderBy, frame, calls },
    slots: new Map<number, Slot>([...input.slots, ...added]),
  };
};

export const readPartitionTopN: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const fn = RANKINGS.find((name) => name === operator.word("function").toLowerCase());
  if (!fn) throw new UnsupportedError(`PhysicalPartitionTopN by ${operator.word("function")}`);
  const extension = new Extension(input.plan);
  const partitionBy = keysOf(operator.list("partitionKeys"), input, extension, reading);
  const orderBy = readOrderKeys(operator.list("orderKeys"), input, extension, reading);
  const keys = [
    ...partitionBy.map((column) => ({ column, descending: false, nullsFirst: false })),
    ...orderBy,
  ];
  const column = newColumn(fn, BIGINT);
  const sorted: Plan = { kind: "sort", input: extension.plan(), keys };
  const calls = [{ column, fn, args: [] }];
  const ranked: Plan = { kind: "window", input: sorted, partitionBy, orderBy, frame: DEFAULT_FRAME, calls };
  const early = predicate("le", ref(column), literal(operator.count("partitionLimit"), BIGINT));
  return { ...input, plan: { kind: "filter", input: ranked, predicate: early } };
};
