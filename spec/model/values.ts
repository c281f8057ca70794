import type { SqlType } from "./types.js";

/**
 * One SQL value. Equal values are `===`.
 * - integer: a number while safe, else a bigint. Never -0.
 * - decimal: the double nearest to it, which identifies it exactly within DECIMAL_DIGITS digits.
 * - date: days since 1970. timestamp: milliseconds since 1970, no zone. time: milliseconds.
 * - dayInterval: milliseconds. monthInterval: months.
 */
export type Value = null | boolean | number | bigint | string;
export type Row = readonly Value[];
export type JsonValue = null | boolean | number | string;

/** Decimals are exact to this many digits. A database that needs more is skipped, never rounded. */
export const DECIMAL_DIGITS = 14;
export const MS_PER_DAY = 86_400_000;

export function exactInteger(value: bigint): number | bigint {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

/** Reads `-12.50`. Undefined when it is no plain number or has too many digits to be exact. */
export function parseDecimal(text: string): number | undefined {
  const parts = /^[+-]?(\d*)(?:\.(\d*))?$/.exec(text);
  if (!parts || !/\d/.test(text)) return undefined;
  const whole = parts[1].replace(/^0+/, "");
  const fraction = (parts[2] ?? "").replace(/(?<!0)0+$/, "");
  return whole.length + fraction.length > DECIMAL_DIGITS ? undefined : Number(text) + 0;
}

export function parseTime(text: string): number | undefined {
  const parts = /^(\d{1,2}):(\d{2})(?::(\d{2})(?:\.(\d{1,3})0*)?)?$/.exec(text);
  if (!parts) return undefined;
  const [hour, minute, second] = [parts[1], parts[2], parts[3] ?? "0"].map(Number);
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  return ((hour * 60 + minute) * 60 + second) * 1000 + Number((parts[4] ?? "").padEnd(3, "0"));
}

export function parseTimestamp(text: string): number | undefined {
  const parts = /^(\d{4})-(\d{1,2})-(\d{1,2})(?:[ T](.+))?$/.exec(text);
  if (!parts) return undefined;
  const [year, month, day] = [parts[1], parts[2], parts[3]].map(Number);
  const midnight = new Date(0);
  midnight.setUTCFullYear(year, month - 1, day);
  const time = parts[4] === undefined ? 0 : parseTime(parts[4]);
  if (time === undefined || midnight.getUTCMonth() !== month - 1) return undefined;
  return midnight.getTime() + time;
}

export function parseDate(text: string): number | undefined {
  const instant = parseTimestamp(text);
  return instant === undefined ? undefined : Math.floor(instant / MS_PER_DAY);
}

/** Reads the text of a literal of this type. Undefined when it is not one. */
export function parseValue(text: string, type: SqlType): Value | undefined {
  const trimmed = text.trim();
  switch (type.kind) {
    case "boolean":
      return /^(true|false)$/i.test(trimmed) ? trimmed.toLowerCase() === "true" : undefined;
    case "integer":
    case "dayInterval":
    case "monthInterval":
      return /^[+-]?\d+$/.test(trimmed) ? exactInteger(BigInt(trimmed)) : undefined;
    case "decimal":
      return parseDecimal(trimmed);
    case "double": {
      const valid = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(trimmed);
      return valid && Number.isFinite(Number(trimmed)) ? Number(trimmed) : undefined;
    }
    case "date":
      return parseDate(trimmed);
    case "time":
      return parseTime(trimmed);
    case "timestamp":
      return parseTimestamp(trimmed);
    default:
      return text;
  }
}

function isoText(milliseconds: number): string {
  return new Date(milliseconds)
    .toISOString()
    .replace("T", " ")
    .replace(/(\.000)?Z$/, "");
}

/** The unquoted text of a non-NULL value; `parseValue` reads it back. */
export function valueText(value: NonNullable<Value>, type: SqlType): string {
  if (typeof value !== "number") return String(value);
  if (type.kind === "date") return isoText(value * MS_PER_DAY).split(" ")[0];
  if (type.kind === "time") return isoText(value).split(" ")[1];
  if (type.kind === "timestamp") return isoText(value);
  if (type.kind === "decimal" && value !== 0 && Math.abs(value) < 1e-6) {
    return value.toFixed(DECIMAL_DIGITS).replace(/0+$/, "");
  }
  return String(value);
}

/** Dates, and integers beyond a double's range, become strings. */
export function toJson(value: Value, type: SqlType): JsonValue {
  if (value === null) return null;
  const textual = type.kind === "date" || type.kind === "time" || type.kind === "timestamp";
  return textual || typeof value === "bigint" ? valueText(value, type) : value;
}

/** The inverse of `toJson`. Undefined when the JSON is no value of this type. */
export function fromJson(json: JsonValue, type: SqlType): Value | undefined {
  if (json === null) return null;
  if (typeof json === "number" && (type.kind === "double" || type.kind === "decimal")) return json;
  return parseValue(String(json), type);
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A standard SQL literal. Dates are plain strings, which every engine accepts in an INSERT. */
export function sqlLiteral(value: Value, type: SqlType): string {
  if (value === null) return "NULL";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  const numeric = type.kind === "integer" || type.kind === "decimal" || type.kind === "double";
  return numeric ? valueText(value, type) : quoteText(valueText(value, type));
}
