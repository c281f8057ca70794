/** Values, between the protocol and PostgreSQL's text. */
import { MS_PER_DAY, quoteText, type JsonValue } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { exactNumber, floatNumber } from "../shared/numbers.js";
import type { Result } from "./link.js";

/** The forms in which `resultRows` expects values, and `literal` writes them. */
export const VALUE_SETTINGS = `SET DateStyle = 'ISO, YMD'; SET IntervalStyle = iso_8601; SET TimeZone = 'UTC';
  SET extra_float_digits = 3; SET standard_conforming_strings = on; SET client_encoding = 'UTF8'`;

const INTERVAL_UNITS: Readonly<Record<string, string>> = {
  "INTERVAL DAY": " milliseconds",
  "INTERVAL MONTH": " months",
};

/** Untyped text, which the column's own type reads exactly. */
export function literal(value: JsonValue, type: string): string {
  if (value === null) return "NULL";
  const text = `${value}${INTERVAL_UNITS[type] ?? ""}`;
  if (text.includes("\0")) throw new RangeError("PostgreSQL's text cannot hold the character 0");
  return quoteText(text);
}

/** Months or milliseconds. An interval that has both is neither, and stays text. */
function interval(text: string): JsonValue {
  const parts = /^P(?:(.+)Y)?(?:([^T]+)M)?(?:(.+)D)?(?:T(?:(.+)H)?(?:(.+)M)?(?:(.+)S)?)?$/.exec(text);
  if (!parts) return text;
  const [years, months, days, hours, minutes, seconds] = parts.slice(1).map((part) => Number(part ?? 0));
  const milliseconds = days * MS_PER_DAY + (hours * 60 + minutes) * 60_000 + Math.round(seconds * 1e6) / 1000;
  if (years === 0 && months === 0) return milliseconds;
  return milliseconds === 0 ? years * 12 + months : text;
}

const withoutZone = (text: string): string => text.replace(/\+00$/, "");

/** By the type's OID. Any other type stays text. */
const READERS: Readonly<Record<number, (text: string) => JsonValue>> = {
  16: (text) => text === "t",
  20: exactNumber,
  21: exactNumber,
  23: exactNumber,
  700: floatNumber,
  701: floatNumber,
  1184: withoutZone,
  1186: interval,
  1266: withoutZone,
  1700: exactNumber,
};

export function resultRows({ rows, fields }: Result): JsonRow[] {
  const readers = fields.map(({ dataTypeID }) => READERS[dataTypeID] ?? String);
  return rows.map((row) => row.map((text, i) => (text === null ? null : readers[i](text))));
}
