/** Arrays and structs, in the text that spec/model/nested-values.ts defines. SQLite splits it as JSON. */
import type { NestedFunction } from "../spec/model/library-functions.js";
import { isHeldAsText } from "../spec/model/nested-values.js";
import type { ComparisonFunction } from "../spec/model/scalar-functions.js";
import type { SqlType } from "../spec/model/types.js";
import { callDecimal } from "./decimals.js";
import { countsMicroseconds, exactDigits, type Operand, type Tools } from "./operands.js";
import type { Invocation, Lowering } from "./scalar-functions.js";
import { combine } from "./sql-text.js";

const OPERATORS: Readonly<Record<ComparisonFunction, string>> = {
  eq: "=",
  ne: "<>",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

const escaped = (text: string): string =>
  `replace(replace(${text}, char(2), char(2, 4)), char(1), char(2, 3))`;
const textOfCell = (cell: string): string =>
  `replace(replace(substr(nullif(${cell}, 'z'), 2), char(2, 3), char(1)), char(2, 4), char(2))`;

/** The cell of a value with its end, or NULL. */
export function presentCell(operand: Operand, tools: Pick<Tools, "bind" | "callHost">): string {
  const { bind, callHost } = tools;
  const { sql, type } = operand;
  if (isHeldAsText(type)) return `('v' || ${escaped(sql)} || char(1))`;
  const number = type.kind === "double" ? { sql: bind(sql), type } : bind(exactDigits(operand, tools));
  return `('v' || ${callHost("number_key", number)} || char(1))`;
}

function valueOfCell(cell: string, type: SqlType, tools: Tools): string {
  const { bind, callHost } = tools;
  if (isHeldAsText(type)) return textOfCell(bind(cell));
  const key = bind(`substr(nullif(${bind(cell)}, 'z'), 2)`);
  if (type.kind === "double") return callHost("double_of_key", key);
  const digits = callHost("digits_of_key", key, countsMicroseconds(type) ? "3" : "0");
  return type.kind === "decimal" ? callDecimal(tools, "decimal_of", digits) : `CAST(${digits} AS INTEGER)`;
}

/** The cells as a JSON list, which ends in an empty text. Backslashes are set aside, lest one look like an end. */
const jsonOf = (nested: string): string =>
  `('[' || replace(json_quote(replace(${nested}, '\\', char(2, 5))), '\\u0001', '","') || ']')`;
const restored = (cell: string): string => `replace(${cell}, char(2, 5), '\\')`;

/** A table of `place` and `cell`. */
function cells(nested: string, { bind }: Pick<Tools, "bind">): string {
  return `(SELECT key + 1 AS place, ${restored("value")} AS cell FROM json_each(${bind(jsonOf(bind(nested)))}) WHERE value <> '')`;
}

/** Joins the `cell` of each row of a query, in its order. */
const gathered = (query: string): string =>
  `(SELECT coalesce(group_concat(cell || char(1), ''), '') FROM (${query}))`;

/** COLLECT, from its cells in any order. */
export function sortedCells(nested: string, tools: Pick<Tools, "bind">): string {
  return `nullif(${gathered(`SELECT cell FROM ${cells(nested, tools)} ORDER BY cell`)}, '')`;
}

/** The formula gets atoms, and need not mind NULLs. */
export function strict(formula: Lowering): Lowering {
  return (args, invocation) => {
    const atoms = args.map(invocation.bind);
    const missing = atoms.map((atom) => `${atom} IS NULL`).join(" OR ");
    return `iif(${missing}, NULL, ${invocation.bind(formula(atoms, invocation))})`;
  };
}

const construct: Lowering = (_, invocation) => {
  const members = invocation.operands.map((operand) =>
    invocation.bind(`coalesce(${presentCell(operand, invocation)}, 'z' || char(1))`),
  );
  return members.length === 0 ? "''" : combine(members, (some) => `(${some.join(" || ")})`);
};

const lengthOf = (array: string): string => `(length(${array}) - length(replace(${array}, char(1), '')))`;
const onlyCell = (one: string): string => `rtrim(${one}, char(1))`;

export function wordAt({ call }: Invocation, index: number): string {
  const arg = call.args[index];
  return arg.kind === "literal" ? String(arg.value) : "";
}

function inOrder(entries: string, invocation: Invocation): string {
  const directions = wordAt(invocation, 1).match(/../g) ?? [];
  const field = (index: number): string => restored(`json_extract(entry, '$[${index}]')`);
  const keys = directions.map(
    ([way, nulls], index) =>
      `nullif(${field(index)}, 'z') ${way === "D" ? "DESC" : "ASC"} NULLS ${nulls === "F" ? "FIRST" : "LAST"}`,
  );
  const rows = `SELECT ${jsonOf(textOfCell("cell"))} AS entry FROM ${cells(entries, invocation)}`;
  const order = [...keys, invocation.callHost("extend_hash", "0", "cell"), "cell"];
  return `SELECT cell FROM (SELECT entry, ${field(directions.length)} AS cell FROM (${rows})) ORDER BY ${order.join(", ")}`;
}

const isHeld = (array: string): string =>
  `(cell <> 'z' AND instr(char(1) || ${array}, char(1) || cell || char(1)) > 0)`;

/** Joins the `cell` of each row of a query, in the order of their values. */
const sorted = (query: string): string => gathered(`SELECT cell FROM (${query}) ORDER BY cell`);

const occurrences = (multiset: string, tools: Tools): string =>
  `SELECT cell, row_number() OVER (PARTITION BY cell) FROM ${cells(multiset, tools)}`;

const fieldOfEntry = (index: number): string =>
  restored(`json_extract(${jsonOf(textOfCell("cell"))}, '$[${index}]')`);

export const NESTED_LOWERINGS: Readonly<Record<NestedFunction, Lowering>> = {
  array: construct,
  row: construct,
  item: ([nested, position], invocation) => {
    const cell = `(SELECT cell FROM ${cells(nested, invocation)} WHERE place = ${invocation.bind(position)})`;
    return valueOfCell(cell, invocation.type, invocation);
  },
  cardinality: ([array], { bind }) => lengthOf(bind(array)),
  has_item: ([array, position], { bind }) => `(${position} <= ${lengthOf(bind(array))})`,
  array_concat: ([a, b]) => `(${a} || ${b})`,
  array_slice: strict(([array, from, to], tools) =>
    gathered(`SELECT cell FROM ${cells(array, tools)} WHERE place BETWEEN ${from} AND ${to} ORDER BY place`),
  ),
  array_some: strict(([, one, array], invocation) => {
    const operator = OPERATORS[wordAt(invocation, 0) as ComparisonFunction];
    const test = `nullif(${onlyCell(one)}, 'z') ${operator} nullif(cell, 'z')`;
    return `(1 IN (SELECT ${test} FROM ${cells(array, invocation)}))`;
  }),
  array_contains: strict(
    ([a, b], tools) => `(NOT EXISTS (SELECT 1 FROM ${cells(b, tools)} WHERE NOT ${isHeld(a)}))`,
  ),
  array_overlaps: strict(([a, b], tools) => `(EXISTS (SELECT 1 FROM ${cells(b, tools)} WHERE ${isHeld(a)}))`),
  array_position: strict(
    ([array, one], tools) => `(SELECT min(place) FROM ${cells(array, tools)} WHERE cell = ${onlyCell(one)})`,
  ),
  array_remove: strict(([array, one], tools) =>
    gathered(`SELECT cell FROM ${cells(array, tools)} WHERE cell <> ${onlyCell(one)} ORDER BY place`),
  ),
  array_join: strict(([array, separator], tools) => {
    const parts = `SELECT ${textOfCell("cell")} AS part FROM ${cells(array, tools)} ORDER BY place`;
    // Each part brings its own separator, since some versions lose the one after an empty text.
    return `(SELECT coalesce(substr(group_concat(${separator} || part, ''), length(${separator}) + 1), '') FROM (${parts}))`;
  }),
  split: ([text, separator], { bind }) => {
    const parts = `replace(${bind(escaped(text))}, ${bind(escaped(separator))}, char(1) || 'v')`;
    return `iif(${bind(text)} = '' AND ${bind(separator)} IS NOT NULL, '', 'v' || ${parts} || char(1))`;
  },
  in_order: strict(([entries], invocation) => gathered(inOrder(entries, invocation))),
  first_in_order: ([entries], invocation) =>
    valueOfCell(`(${inOrder(entries, invocation)} LIMIT 1)`, invocation.type, invocation),
  most_frequent: ([array], invocation) => {
    const counted = `SELECT cell FROM ${cells(array, invocation)} GROUP BY cell ORDER BY count(*) DESC, min(place)`;
    return valueOfCell(`(${counted} LIMIT 1)`, invocation.type, invocation);
  },
  multiset_of: strict(([array], tools) => sorted(`SELECT cell FROM ${cells(array, tools)}`)),
  multiset_distinct: strict(([array], tools) => sorted(`SELECT DISTINCT cell FROM ${cells(array, tools)}`)),
  multiset_except: strict(([a, b], tools) =>
    sorted(`${occurrences(a, tools)} EXCEPT ${occurrences(b, tools)}`),
  ),
  multiset_fusion: strict(([multisets], tools) => {
    const joined = `(SELECT coalesce(group_concat(${textOfCell("cell")}, ''), '') FROM ${cells(multisets, tools)})`;
    return sorted(`SELECT cell FROM ${cells(joined, tools)}`);
  }),
  // SQLite takes a bare column from the row that has the maximum.
  map_of: strict(([entries], tools) =>
    sorted(`SELECT cell, max(place) FROM ${cells(entries, tools)} GROUP BY ${fieldOfEntry(0)}`),
  ),
  map_value: ([map], invocation) => {
    const key = invocation.bind(presentCell(invocation.operands[1], invocation));
    const cell = `(SELECT ${fieldOfEntry(1)} FROM ${cells(map, invocation)} WHERE ${fieldOfEntry(0)} || char(1) = ${key})`;
    return valueOfCell(cell, invocation.type, invocation);
  },
};
