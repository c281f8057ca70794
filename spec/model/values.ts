import { exactInteger, exactText, parseExact, withoutZeros, type Exact } from "./exact.js";
import { parseSpan, instantText, MS_PER_DAY, parseDate, parseTime, parseTimestamp } from "./instants.js";
import { heldJson, isJson } from "./json-values.js";
import { nestedFromJson, nestedText, parseNested } from "./nested-text.js";
import { isPacked } from "./nested-values.js";
import { isNumeric, isReal, isUuid, type SqlType } from "./types.js";

export { exactInteger, MS_PER_DAY };

/**
 * One SQL value: a primitive with one form, so that equal values are `===` and can key a Map. What does
 * not fit a number is held as canonical text, which its type tells how to read and to order (order.ts).
 * - integer, decimal: an `Exact`.
 * - double: a number, which may be infinite or -0, or NAN. A REAL is a double that a float holds.
 * - text: a string. Where CHAR's trailing spaces do not count, it has none.
 * - array, struct: a string (nested-values.ts).
 * - date: days since 1970. monthInterval: months.
 * - timestamp, time, dayInterval: an `Exact` count of milliseconds, to three fraction digits. No zone.
 */
export type Value = null | boolean | number | bigint | string;
export type Row = readonly Value[];
export type JsonValue = null | boolean | number | string;

/** JavaScript's own NaN is not `===` itself. */
export const NAN = "NaN";

function parseDouble(text: string, type: SqlType): Value | undefined {
  if (/^[+-]?nan$/i.test(text)) return NAN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  if (!/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text)) return undefined;
  const value = isReal(type) ? Math.fround(Number(text)) : Number(text);
  const underflows = value === 0 && /^[^e]*[1-9]/i.test(text);
  return Number.isFinite(value) && !underflows ? value : undefined;
}

function parseUuid(text: string): string | undefined {
  const digits = text.replace(/^\{(.*)\}$/, "$1").toLowerCase();
  if (!/^([\da-f]{4}-?){7}[\da-f]{4}$/.test(digits)) return undefined;
  return digits.replaceAll("-", "").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** Reads the text of a literal of this type. Undefined when it is not one. */
export function parseValue(text: string, type: SqlType): Value | undefined {
  const trimmed = text.trim();
  switch (type.kind) {
    case "boolean":
      return /^(true|false)$/i.test(trimmed) ? trimmed.toLowerCase() === "true" : undefined;
    case "integer":
    case "monthInterval":
      return /^[+-]?\d+$/.test(trimmed) ? exactInteger(BigInt(trimmed)) : undefined;
    case "dayInterval":
      return /^[+-]?\d+(\.\d{1,3})?$/.test(trimmed) ? parseExact(trimmed) : parseSpan(trimmed);
    case "decimal":
      return parseExact(trimmed);
    case "double":
      return parseDouble(trimmed, type);
    case "date":
      return parseDate(trimmed);
    case "time":
      return parseTime(trimmed);
    case "timestamp":
      return parseTimestamp(trimmed, type.zoned);
    case "array":
    case "struct":
      return parseNested(text, type);
    default:
      // An engine's answer may be a document that the model cannot hold.
      if (isJson(type)) return heldJson(text) ?? text;
      return isUuid(type) ? parseUuid(text) : text;
  }
}

/** The unquoted text of a non-NULL value; `parseValue` reads it back. */
export function valueText(value: NonNullable<Value>, type: SqlType): string {
  if (type.members && isPacked(value)) return nestedText(value, type);
  // An engine's answer may hold what is no value of the type.
  if (typeof value === "boolean" || Number.isNaN(Number(value))) return String(value);
  switch (type.kind) {
    case "date":
      return instantText(Number(value) * MS_PER_DAY).split(" ")[0];
    case "time":
      return instantText(value).split(" ")[1];
    case "timestamp":
      return instantText(value);
    case "decimal":
      return typeof value === "number" ? exactText(value) : String(value);
    default:
      return Object.is(value, -0) ? "-0" : String(value);
  }
}

/** Dates, and numbers that a JSON number cannot hold, become strings. */
export function toJson(value: Value, type: SqlType): JsonValue {
  if (value === null) return null;
  const plain = type.zeros && type.kind === "decimal" ? withoutZeros(value as Exact) : value;
  const textual = type.members || type.kind === "date" || type.kind === "time" || type.kind === "timestamp";
  const special = typeof plain === "number" && (!Number.isFinite(plain) || Object.is(plain, -0));
  return textual || special || typeof plain === "bigint" ? valueText(plain, type) : plain;
}

/** The inverse of `toJson`. Undefined when the JSON is no value of this type. */
export function fromJson(json: JsonValue, type: SqlType): Value | undefined {
  if (type.members && json !== null) return nestedFromJson(String(json), type);
  return json === null ? null : parseValue(String(json), type);
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A standard SQL literal. Dates and special floats are plain strings, which an INSERT accepts. */
export function sqlLiteral(value: Value, type: SqlType): string {
  if (value === null) return "NULL";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  const text = valueText(value, type) + (type.kind === "dayInterval" ? " milliseconds" : "");
  return isNumeric(type) && /\d/.test(text) && text !== "-0" ? text : quoteText(text);
}
