/** Calendar arithmetic on epoch milliseconds. */
import type { Exact } from "../../../spec/model/exact.js";
import { MS_PER_DAY, splitInstant, TIME_DIGITS } from "../../../spec/model/instants.js";
import { TOO_MANY_DIGITS } from "../../../spec/program/aborts.js";
import { DECIMALS, roundDecimal } from "./decimals.js";

const FIRST_INSTANT = Date.parse("1000-01-01T00:00:00Z");
const LAST_INSTANT = Date.parse("9999-12-31T23:59:59.999Z");

export const UNIT_MS: Readonly<Record<string, number>> = {
  second: 1000,
  minute: 60_000,
  hour: 3_600_000,
  day: MS_PER_DAY,
  week: 7 * MS_PER_DAY,
};

/** Engines disagree beyond four-digit years. */
export function inCalendar(instant: number): number {
  if (!(instant >= FIRST_INSTANT && instant <= LAST_INSTANT)) throw TOO_MANY_DIGITS;
  return instant;
}

export function wholeMilliseconds(instant: Exact): number {
  return typeof instant === "number" ? Math.floor(instant) : splitInstant(instant)[0];
}

/** PostgreSQL counts from 2000, and rounds half away from then. */
const ROUNDING_EPOCH = Date.UTC(2000, 0);

export function roundInstant(instant: Exact, digits: number): Exact {
  if (digits >= TIME_DIGITS) return instant;
  const distance = roundDecimal(DECIMALS.subtract(instant, ROUNDING_EPOCH), digits - 3, "halfAway");
  const rounded = DECIMALS.add(distance, ROUNDING_EPOCH);
  inCalendar(wholeMilliseconds(rounded));
  return rounded;
}

export function truncateInstant(unit: string, instant: number): number {
  // 1 January 1970 was a Thursday.
  const shift = unit === "week" ? 3 * MS_PER_DAY : 0;
  const size = UNIT_MS[unit];
  if (size !== undefined) return Math.floor((inCalendar(instant) + shift) / size) * size - shift;
  const date = new Date(inCalendar(instant));
  const months = unit === "year" ? 12 : unit === "quarter" ? 3 : 1;
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - (date.getUTCMonth() % months));
}

const dayOfYear = (instant: number): number =>
  Math.floor((instant - truncateInstant("year", instant)) / MS_PER_DAY) + 1;

export const FIELDS: Readonly<Record<string, (instant: number, microseconds: number) => number>> = {
  year: (instant) => new Date(instant).getUTCFullYear(),
  quarter: (instant) => Math.floor(new Date(instant).getUTCMonth() / 3) + 1,
  month: (instant) => new Date(instant).getUTCMonth() + 1,
  // An ISO week belongs to the year of its Thursday.
  week: (instant) => Math.ceil(dayOfYear(truncateInstant("week", instant) + 3 * MS_PER_DAY) / 7),
  day: (instant) => new Date(instant).getUTCDate(),
  dow: (instant) => new Date(instant).getUTCDay(),
  doy: dayOfYear,
  hour: (instant) => new Date(instant).getUTCHours(),
  minute: (instant) => new Date(instant).getUTCMinutes(),
  second: (instant) => new Date(instant).getUTCSeconds(),
  microseconds: (instant, microseconds) =>
    (instant - truncateInstant("minute", instant)) * 1000 + microseconds,
  epoch: (instant) => Math.floor(instant / 1000),
};

export function addMonths(instant: number, months: number): number {
  const date = new Date(instant);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return date.setUTCFullYear(year, month, Math.min(date.getUTCDate(), lastDay));
}
