/** The functions of arrays and structs. Cells compare as their values do, so few need decoding. */
import { doubtThat } from "../../../spec/model/doubt.js";
import type { NestedFunction } from "../../../spec/model/library-functions.js";
import { entryTypes, memberAt } from "../../../spec/model/nested-types.js";
import {
  cellOfValue,
  cellsOf,
  END,
  fromCells,
  inForm,
  keyOfEntry,
  NULL_CELL,
  valueOfCell,
} from "../../../spec/model/nested-values.js";
import { compareValues } from "../../../spec/model/order.js";
import type { ComparisonFunction } from "../../../spec/model/scalar-functions.js";
import { isNumeric, TEXT, type SqlType } from "../../../spec/model/types.js";
import type { Value } from "../../../spec/model/values.js";
import { TOO_MUCH_WORK } from "../../../spec/program/aborts.js";
import { extendHash } from "../../../spec/program/choices.js";
import { noteDoubt } from "./doubts.js";
import type { Integer } from "./integers.js";
import type { Factory } from "./scalars.js";

const NESTED_FLOAT = doubtThat(
  "a float inside an array or a struct is exact to its last digit",
  "rounding may differ there",
);
const NESTED_NULL = doubtThat("NULLs inside arrays and structs are equal, and greater than other values");
const NULL_ROW = doubtThat("a ROW of NULLs is not itself NULL");
const NESTED_TEXT = doubtThat("text inside arrays and structs is ordered by code point");
const OUTSIDE_ARRAY = doubtThat("a subscript outside its array gives NULL");
const SPLIT_EMPTY = doubtThat("an empty text splits into no parts");
const TIED_ROWS = doubtThat(
  "rows that an aggregate's order leaves tied come in one arbitrary order",
  "the engine may take them in another",
);
const NULL_PICKED = doubtThat("ARG_MIN and ARG_MAX may pick a NULL", "some engines pass over such rows");
const REPEATED_KEY = doubtThat("of a map's entries with one key the last stays");
const KEY_TYPE = doubtThat("a map finds a key that is an equal number of another type", "Calcite does not");

/** No rounding error shows in a float that is a small multiple of this. */
const EXACT_FLOAT_STEP = 2 ** -10;

const compareCells = (a: string, b: string): number => compareValues(a, b, TEXT);

const holdsNull = (nested: string, type: SqlType): boolean =>
  cellsOf(nested).some((cell, index) => {
    const member = memberAt(type, index).type;
    return cell === NULL_CELL || (member.members && holdsNull(String(valueOfCell(cell, member)), member));
  });

/** For the engines whose treatment of a NULL member has not been compared with the model's. */
export function doubtingOrder([left, right]: readonly SqlType[]): (a: string, b: string) => number {
  return (a, b) => {
    if (holdsNull(a, left) || holdsNull(b, right ?? left)) noteDoubt(NESTED_NULL);
    if (Math.sign(compareCells(a, b)) !== Number(a > b) - Number(a < b)) noteDoubt(NESTED_TEXT);
    return compareCells(a, b);
  };
}

const construct: Factory =
  ({ fn, args }, { conventions }) =>
  (...members: Value[]) => {
    if (fn === "row" && !conventions.postgresRules && members.every((value) => value === null))
      noteDoubt(NULL_ROW);
    return fromCells(
      members.map((value, index) => {
        const { type, kind } = args[index];
        const isFloat = type.kind === "double" && kind !== "literal" && Number.isFinite(value);
        if (isFloat && (Number(value) / EXACT_FLOAT_STEP) % 1 !== 0) noteDoubt(NESTED_FLOAT);
        return cellOfValue(value, type);
      }),
    );
  };

const HOLDS: Readonly<Record<ComparisonFunction, (order: number) => boolean>> = {
  eq: (order) => order === 0,
  ne: (order) => order !== 0,
  lt: (order) => order < 0,
  le: (order) => order <= 0,
  gt: (order) => order > 0,
  ge: (order) => order >= 0,
};

function some(comparison: ComparisonFunction, one: string, array: string): Value {
  const [value] = cellsOf(one);
  let result: Value = false;
  for (const cell of cellsOf(array)) {
    if (cell === NULL_CELL || value === NULL_CELL) result = null;
    else if (HOLDS[comparison](compareCells(value, cell))) return true;
  }
  return result;
}

const heldBy = (array: string): ((cell: string) => boolean) => {
  const cells = new Set(cellsOf(array));
  return (cell) => cell !== NULL_CELL && cells.has(cell);
};

/** The cells of the values, in order. Only a tie among the first `watched` is a doubt. */
function inOrder(entries: string, directions: string, ties: string, watched: number): string[] {
  const last = directions.length / 2;
  const byKeys = (a: readonly string[], b: readonly string[]): number => {
    for (let key = 0; key < last; key++) {
      if (a[key] === b[key]) continue;
      if (a[key] === NULL_CELL || b[key] === NULL_CELL)
        return (a[key] === NULL_CELL) === (directions[2 * key + 1] === "F") ? -1 : 1;
      return compareCells(a[key], b[key]) * (directions[2 * key] === "D" ? -1 : 1);
    }
    return 0;
  };
  // By hash, so that no ORDER BY happens to give the order of none.
  const byValue = (a: string, b: string): number => extendHash(0, a) - extendHash(0, b) || compareCells(a, b);
  const rows = cellsOf(entries)
    .map((cell) => cellsOf(String(valueOfCell(cell, TEXT))))
    .sort((a, b) => byKeys(a, b) || byValue(a[last], b[last]));
  const isTied = (row: readonly string[], index: number): boolean => {
    const earlier = rows[Math.min(index, watched) - 1];
    return index > 0 && row[last] !== earlier[last] && byKeys(row, earlier) === 0;
  };
  if (ties === "doubted" && rows.some(isTied)) noteDoubt(TIED_ROWS);
  return rows.map((row) => row[last]);
}

function without(multiset: string, taken: string): string {
  const cells = cellsOf(multiset);
  for (const cell of cellsOf(taken)) if (cells.includes(cell)) cells.splice(cells.indexOf(cell), 1);
  return fromCells(cells);
}

const mapValue: Factory = ({ args: [map, key], type }, { conventions }) => {
  const [stored] = entryTypes(map.type);
  const isOtherNumber =
    isNumeric(stored) &&
    (["kind", "bits", "scale"] as const).some((trait) => stored[trait] !== key.type[trait]);
  return (entries: string, wanted: Value) => {
    const wantedCell = cellOfValue(wanted, key.type);
    for (const entry of cellsOf(entries)) {
      const [keyCell, valueCell] = cellsOf(String(valueOfCell(entry, TEXT)));
      if (keyCell !== wantedCell) continue;
      if (isOtherNumber && conventions.calciteShapes) noteDoubt(KEY_TYPE);
      return valueOfCell(valueCell, type);
    }
    return null;
  };
};

export const NESTED: Readonly<Record<NestedFunction, Factory>> = {
  array: construct,
  row: construct,
  item:
    ({ type }, { conventions }) =>
    (nested: string, position: Integer) => {
      // Doris counts a negative subscript from the end.
      if (position < 0 && conventions.mysqlText) noteDoubt(OUTSIDE_ARRAY);
      return valueOfCell(cellsOf(nested)[Number(position) - 1], type);
    },
  cardinality: () => (array: string) => cellsOf(array).length,
  has_item: () => (array: string, position: number, most: number) => {
    let length = 0;
    for (let at = array.indexOf(END); at >= 0; at = array.indexOf(END, at + 1)) length++;
    if (length > most) throw TOO_MUCH_WORK;
    return position <= length;
  },
  array_concat: () => (a: string, b: string) => a + b,
  array_slice: () => (array: string, from: Integer, to: Integer) =>
    fromCells(cellsOf(array).slice(Math.max(Number(from) - 1, 0), Math.max(Number(to), 0))),
  array_some: () => some,
  array_contains: () => (a: string, b: string) => cellsOf(b).every(heldBy(a)),
  array_overlaps: () => (a: string, b: string) => cellsOf(b).some(heldBy(a)),
  array_position: () => (array: string, one: string) => cellsOf(array).indexOf(cellsOf(one)[0]) + 1 || null,
  array_remove: () => (array: string, one: string) =>
    fromCells(cellsOf(array).filter((cell) => cell + END !== one)),
  array_join: () => (array: string, separator: string) =>
    cellsOf(array)
      .flatMap((cell) => valueOfCell(cell, TEXT) ?? [])
      .join(separator),
  split:
    (_, { conventions }) =>
    (text: string, separator: string) => {
      if (text === "" && !conventions.postgresRules) noteDoubt(SPLIT_EMPTY);
      const parts = text === "" ? [] : separator === "" ? [text] : text.split(separator);
      return fromCells(parts.map((part) => cellOfValue(part, TEXT)));
    },
  in_order: () => (entries: string, directions: string, ties: string) =>
    fromCells(inOrder(entries, directions, ties, Infinity)),
  first_in_order:
    ({ type }) =>
    (entries: string, directions: string, ties: string) => {
      const [cell] = inOrder(entries, directions, ties, 1);
      if (cell === NULL_CELL) noteDoubt(NULL_PICKED);
      return valueOfCell(cell, type);
    },
  most_frequent:
    ({ type }) =>
    (array: string) => {
      const counts = new Map<string, number>();
      for (const cell of cellsOf(array)) counts.set(cell, (counts.get(cell) ?? 0) + 1);
      return valueOfCell([...counts].sort(([, a], [, b]) => b - a).at(0)?.[0], type);
    },
  multiset_of:
    ({ type }) =>
    (array: string) =>
      inForm(cellsOf(array), type),
  multiset_distinct:
    ({ type }) =>
    (array: string) =>
      inForm([...new Set(cellsOf(array))], type),
  multiset_except: () => without,
  multiset_fusion:
    ({ type }) =>
    (multisets: string) =>
      inForm(
        cellsOf(multisets).flatMap((cell) => cellsOf(String(valueOfCell(cell, TEXT) ?? ""))),
        type,
      ),
  map_of:
    ({ type }) =>
    (entries: string) => {
      const cells = cellsOf(entries);
      if (new Set(cells.map(keyOfEntry)).size < new Set(cells).size) noteDoubt(REPEATED_KEY);
      return inForm(cells, type);
    },
  map_value: mapValue,
};

/** COLLECT: the values as an array, in their own order. */
export function collected(values: readonly Value[], type: SqlType): Value {
  return values.length === 0
    ? null
    : fromCells(values.map((value) => cellOfValue(value, type)).sort(compareCells));
}
