/** Calendar arithmetic on day and millisecond counts. */
import { MS_PER_DAY } from "../spec/model/values.js";
import type { Bind } from "./bindings.js";
import { floorDivide, floorMod, type Operand } from "./numbers.js";

const UNIT_MS: Readonly<Record<string, number>> = {
  week: 7 * MS_PER_DAY,
  day: MS_PER_DAY,
  hour: 3_600_000,
  minute: 60_000,
  second: 1000,
};

/** SQLite knows years 0 to 9999 only, but the calendar repeats every 400 years. */
const CYCLE_DAYS = 146_097;
const CYCLE_MONTHS = 4800;

function calendarField(format: string, days: string): string {
  return `CAST(strftime('${format}', ${floorMod(days, CYCLE_DAYS)} * 86400, 'unixepoch') AS INTEGER)`;
}

function yearOf(days: string, bind: Bind): string {
  return `(${calendarField("%Y", days)} + 400 * ${floorDivide(days, CYCLE_DAYS, bind)})`;
}

function monthsSince1970(days: string, bind: Bind): string {
  return bind(`((${yearOf(days, bind)} - 1970) * 12 + ${calendarField("%m", days)} - 1)`);
}

function firstDayOfMonth(sql: string, bind: Bind): string {
  const months = bind(sql);
  const inCycle = `unixepoch('1970-01-01', ${floorMod(months, CYCLE_MONTHS)} || ' months') / 86400`;
  return bind(`(${inCycle} + ${CYCLE_DAYS} * ${floorDivide(months, CYCLE_MONTHS, bind)})`);
}

function mondayOf(days: string): string {
  return `(${days} - ${floorMod(`(${days} + 3)`, 7)})`;
}

function daysOf({ sql, type }: Operand, bind: Bind): string {
  return bind(type.kind === "date" ? sql : floorDivide(sql, MS_PER_DAY, bind));
}

function millisecondsOf({ sql, type }: Operand): string {
  return type.kind === "date" ? `(${sql} * ${MS_PER_DAY})` : sql;
}

export function extract(unit: string, source: Operand, bind: Bind): string {
  if (unit === "epoch") return floorDivide(millisecondsOf(source), 1000, bind);
  if (unit === "hour" || unit === "minute" || unit === "second") {
    return `(${floorMod(millisecondsOf(source), MS_PER_DAY)} / ${UNIT_MS[unit]} % 60)`;
  }
  const days = daysOf(source, bind);
  if (unit === "year") return yearOf(days, bind);
  if (unit === "quarter") return `((${calendarField("%m", days)} + 2) / 3)`;
  // An ISO week belongs to the year of its Thursday.
  if (unit === "week") return `((${calendarField("%j", bind(`(${mondayOf(days)} + 3)`))} + 6) / 7)`;
  const formats: Readonly<Record<string, string>> = { month: "%m", day: "%d", dow: "%w", doy: "%j" };
  return calendarField(formats[unit], days);
}

export function truncate(unit: string, source: Operand, bind: Bind): string {
  const isDate = source.type.kind === "date";
  const inUnits = (days: string): string => (isDate ? days : `(${days} * ${MS_PER_DAY})`);
  if (unit === "week") return inUnits(mondayOf(daysOf(source, bind)));
  if (unit in UNIT_MS) {
    return isDate ? source.sql : `(${floorDivide(source.sql, UNIT_MS[unit], bind)} * ${UNIT_MS[unit]})`;
  }
  const span = unit === "year" ? 12 : unit === "quarter" ? 3 : 1;
  const months = monthsSince1970(daysOf(source, bind), bind);
  return inUnits(firstDayOfMonth(`(${months} - ${floorMod(months, span)})`, bind));
}

export function addInterval(start: Operand, interval: Operand, bind: Bind): string {
  const isDate = start.type.kind === "date";
  if (interval.type.kind !== "monthInterval") {
    return `(${start.sql} + ${isDate ? floorDivide(interval.sql, MS_PER_DAY, bind) : interval.sql})`;
  }
  const instant = bind(start.sql);
  const days = daysOf({ ...start, sql: instant }, bind);
  const months = bind(`(${monthsSince1970(days, bind)} + ${interval.sql})`);
  const sameDay = `${firstDayOfMonth(months, bind)} + ${calendarField("%d", days)}`;
  const result = `(min(${sameDay}, ${firstDayOfMonth(`(${months} + 1)`, bind)}) - 1)`;
  return isDate ? result : `(${result} * ${MS_PER_DAY} + ${floorMod(instant, MS_PER_DAY)})`;
}

export function difference(unit: string, from: Operand, to: Operand): string {
  return `((${millisecondsOf(to)} - ${millisecondsOf(from)}) / ${UNIT_MS[unit]})`;
}

/** The ISO text of a date, time or timestamp, with milliseconds only when it has some. */
export function datetimeText({ sql, type }: Operand, bind: Bind): string {
  if (type.kind === "date") return `date(${sql} * 86400, 'unixepoch')`;
  const format = type.kind === "time" ? "%H:%M:%f" : "%Y-%m-%d %H:%M:%f";
  return `replace(strftime('${format}', ${bind(sql)} / 1000.0, 'unixepoch'), '.000', '')`;
}

/** The text after the first separator. CAST reads the number that a text starts with. */
function after(separator: string, text: string, bind: Bind): string {
  return bind(`substr(${text}, instr(${text}, '${separator}') + 1)`);
}

/** Milliseconds from `h:mm[:ss[.fff]]`, or 0 from an empty text. SQLite's own reader wants two-digit fields. */
export function readTime(sql: string, bind: Bind): string {
  const text = bind(sql);
  const minutes = after(":", text, bind);
  const seconds = `CAST(round(CAST(substr(${minutes}, 4) AS REAL) * 1000) AS INTEGER)`;
  return `((CAST(${text} AS INTEGER) * 60 + CAST(${minutes} AS INTEGER)) * 60000 + ${seconds})`;
}

/** Days, or milliseconds if `withTime`, from `yyyy-m-d[ time]`. */
export function readDate(sql: string, withTime: boolean, bind: Bind): string {
  const text = bind(sql);
  const month = after("-", text, bind);
  const day = after("-", month, bind);
  const months = `((CAST(${text} AS INTEGER) - 1970) * 12 + CAST(${month} AS INTEGER) - 1)`;
  const days = `(${firstDayOfMonth(months, bind)} + CAST(${day} AS INTEGER) - 1)`;
  if (!withTime) return days;
  return `(${days} * ${MS_PER_DAY} + ${readTime(`substr(ltrim(${day}, '0123456789'), 2)`, bind)})`;
}
