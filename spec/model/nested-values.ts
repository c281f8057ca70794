/**
 * An array or a struct is held as one text, in which equal values are equal and that sorts as they do:
 * member by member, a NULL last, a shorter array first. So no operator needs to know of nesting.
 *
 * Each member is a cell and then END. A cell is NULL_CELL, or `v` and then a `numberKey` or an escaped text.
 * The cells of a multiset or a map are sorted, and no two of a map have one key.
 */
import { parseExact } from "./exact.js";
import { memberAt } from "./nested-types.js";
import { compareValues } from "./order.js";
import { TEXT, type SqlType } from "./types.js";
import { NAN, type Value } from "./values.js";

export const END = "\x01";
export const NULL_CELL = "z";
const ESCAPE = "\x02";
const ESCAPED_END = `${ESCAPE}\x03`;
const ESCAPED_ESCAPE = `${ESCAPE}\x04`;

/** Keeps every exponent positive and of one width. */
const EXPONENT_BIAS = 500_000;
const EXPONENT_WIDTH = 6;
const SPECIAL_KEYS: Readonly<Record<string, string>> = { "-Infinity": "m", 0: "o", Infinity: "q", NaN: "r" };
const SPECIAL_NUMBERS = Object.fromEntries(Object.entries(SPECIAL_KEYS).map(([text, key]) => [key, text]));

const complement = (digits: string): string => digits.replace(/\d/g, (digit) => String(9 - Number(digit)));

/** A text that sorts as the number does. It is the same for equal numbers of any type. */
export function numberKey(text: string): string {
  const parts = /^(-?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(text);
  if (!parts) return SPECIAL_KEYS[text];
  const [, sign, whole, fraction, exponent = "0"] = parts;
  const significant = (whole + fraction).replace(/^0+/, "");
  if (significant === "") return SPECIAL_KEYS[0];
  const wholeDigits = significant.length - fraction.length + Number(exponent);
  const magnitude = String(EXPONENT_BIAS + wholeDigits) + significant.replace(/(?<!0)0+$/, "");
  return sign ? `n${complement(magnitude)}~` : `p${magnitude}`;
}

/** The plain digits of a key's number, times 10 to the power of `shift`. */
export function numberOfKey(key: string, shift = 0): string {
  if (key.length === 1) return SPECIAL_NUMBERS[key];
  const [sign, magnitude] = key[0] === "n" ? ["-", complement(key.slice(1, -1))] : ["", key.slice(1)];
  const wholeDigits = Number(magnitude.slice(0, EXPONENT_WIDTH)) - EXPONENT_BIAS + shift;
  const digits = magnitude.slice(EXPONENT_WIDTH);
  if (wholeDigits <= 0) return `${sign}0.${"0".repeat(-wholeDigits)}${digits}`;
  if (wholeDigits >= digits.length) return sign + digits.padEnd(wholeDigits, "0");
  return `${sign}${digits.slice(0, wholeDigits)}.${digits.slice(wholeDigits)}`;
}

export function isHeldAsText({ kind }: SqlType): boolean {
  return kind === "text" || kind === "array" || kind === "struct";
}

export function cellOfValue(value: Value, type: SqlType): string {
  if (value === null) return NULL_CELL;
  if (!isHeldAsText(type)) return `v${numberKey(String(typeof value === "boolean" ? Number(value) : value))}`;
  return `v${String(value).replaceAll(ESCAPE, ESCAPED_ESCAPE).replaceAll(END, ESCAPED_END)}`;
}

export function valueOfCell(cell: string | undefined, type: SqlType): Value {
  if (cell === undefined || cell === NULL_CELL) return null;
  const key = cell.slice(1);
  if (isHeldAsText(type)) return key.replaceAll(ESCAPED_END, END).replaceAll(ESCAPED_ESCAPE, ESCAPE);
  const text = numberOfKey(key);
  if (type.kind === "boolean") return text !== "0";
  if (type.kind === "double") return text === NAN ? NAN : Number(text);
  return parseExact(text) ?? null;
}

export function cellsOf(nested: string): string[] {
  return nested.split(END).slice(0, -1);
}

export function fromCells(cells: readonly string[]): string {
  return cells.length === 0 ? "" : cells.join(END) + END;
}

/** The start of an entry's cell, which stands for its key. */
export const keyOfEntry = (cell: string): string => cell.split(ESCAPED_END, 1)[0];

/** Of entries with one key, the last stays. */
export function inForm(cells: readonly string[], { form }: SqlType): string {
  const kept = form === "map" ? [...new Map(cells.map((cell) => [keyOfEntry(cell), cell])).values()] : cells;
  return fromCells(form ? kept.toSorted((a, b) => compareValues(a, b, TEXT)) : kept);
}

/** The value of this type that has these members. */
export function pack(members: readonly Value[], type: SqlType): string {
  return inForm(
    members.map((value, index) => cellOfValue(value, memberAt(type, index).type)),
    type,
  );
}

export function unpack(nested: string, type: SqlType): Value[] {
  return cellsOf(nested).map((cell, index) => valueOfCell(cell, memberAt(type, index).type));
}

/** An engine's answer may hold a text that is no nested value. */
export function isPacked(value: Value): value is string {
  return typeof value === "string" && (value === "" || value.endsWith(END));
}
