/** Calendar arithmetic on day and microsecond counts. */
import { INFINITE_INSTANT, MS_PER_DAY } from "../spec/model/instants.js";
import { TIMESTAMP, type SqlType } from "../spec/model/types.js";
import type { Bind } from "./bindings.js";
import { floorDivide, floorMod, nearestMultiple, roundHalfEven } from "./numbers.js";
import type { Operand, Tools } from "./operands.js";

const SECOND = 1_000_000;
export const DAY = 86_400 * SECOND;

const UNITS: Readonly<Record<string, number>> = {
  week: 7 * DAY,
  day: DAY,
  hour: 3600 * SECOND,
  minute: 60 * SECOND,
  second: SECOND,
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
  return bind(type.kind === "date" ? sql : floorDivide(sql, DAY, bind));
}

function microsecondsOf({ sql, type }: Operand): string {
  return type.kind === "date" ? `(${sql} * ${DAY})` : sql;
}

export function extract(unit: string, source: Operand, bind: Bind): string {
  if (unit === "epoch") return floorDivide(microsecondsOf(source), SECOND, bind);
  if (unit === "microseconds") return floorMod(microsecondsOf(source), UNITS.minute);
  if (unit === "hour" || unit === "minute" || unit === "second") {
    return `(${floorMod(microsecondsOf(source), DAY)} / ${UNITS[unit]} % 60)`;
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
  if (source.type.kind === "integer")
    return `(${truncate(unit, { sql: `(${source.sql} * 1000)`, type: TIMESTAMP }, bind)} / 1000)`;
  const isDate = source.type.kind === "date";
  const inUnits = (days: string): string => (isDate ? days : `(${days} * ${DAY})`);
  if (unit === "week") return inUnits(mondayOf(daysOf(source, bind)));
  if (unit in UNITS) {
    return isDate ? source.sql : `(${floorDivide(source.sql, UNITS[unit], bind)} * ${UNITS[unit]})`;
  }
  const span = unit === "year" ? 12 : unit === "quarter" ? 3 : 1;
  const months = monthsSince1970(daysOf(source, bind), bind);
  return inUnits(firstDayOfMonth(`(${months} - ${floorMod(months, span)})`, bind));
}

export function addInterval(start: Operand, interval: Operand, bind: Bind): string {
  const [from, step] = [start, interval].map((operand) => ({ ...operand, sql: bind(operand.sql) }));
  const infinity = start.type.kind === "date" ? INFINITE_INSTANT / MS_PER_DAY : `${INFINITE_INSTANT}000`;
  return `iif(abs(${from.sql}) = ${infinity} AND ${step.sql} IS NOT NULL, ${from.sql}, ${stepped(from, step, bind)})`;
}

function stepped(start: Operand, interval: Operand, bind: Bind): string {
  const isDate = start.type.kind === "date";
  if (interval.type.kind !== "monthInterval") {
    return `(${start.sql} + ${isDate ? floorDivide(interval.sql, DAY, bind) : interval.sql})`;
  }
  const instant = bind(start.sql);
  const days = daysOf({ ...start, sql: instant }, bind);
  const months = bind(`(${monthsSince1970(days, bind)} + ${interval.sql})`);
  const sameDay = `${firstDayOfMonth(months, bind)} + ${calendarField("%d", days)}`;
  const result = `(min(${sameDay}, ${firstDayOfMonth(`(${months} + 1)`, bind)}) - 1)`;
  return isDate ? result : `(${result} * ${DAY} + ${floorMod(instant, DAY)})`;
}

export function difference(unit: string, from: Operand, to: Operand): string {
  return `((${microsecondsOf(to)} - ${microsecondsOf(from)}) / ${UNITS[unit]})`;
}

/** PostgreSQL rounds a timestamp half away from the year 2000. */
const ROUNDING_EPOCH = 946_684_800 * SECOND;

export function roundTime(sql: string, { kind, precision = 6 }: SqlType, { dialect, bind }: Tools): string {
  if (precision >= 6 || dialect.values.timeCast === "keep") return sql;
  const origin = kind === "time" ? 0 : ROUNDING_EPOCH;
  return `(${nearestMultiple(`(${sql} - ${origin})`, 10 ** (6 - precision), bind)} + ${origin})`;
}

/** The ISO text of a date, time or timestamp. Its fraction has three or six digits, unless it is `trimmed`. */
export function datetimeText({ sql, type }: Operand, bind: Bind, trimmed = false): string {
  if (type.kind === "date") return `date(${sql} * 86400, 'unixepoch')`;
  const instant = bind(sql);
  const format = type.kind === "time" ? "%H:%M:%S" : "%Y-%m-%d %H:%M:%S";
  const part = bind(floorMod(instant, SECOND));
  const digits = `printf('.%06d', ${part})`;
  const fraction = trimmed ? `rtrim(${digits}, '0')` : `substr(${digits}, 1, iif(${part} % 1000, 7, 4))`;
  return `(strftime('${format}', ${floorDivide(instant, SECOND, bind)}, 'unixepoch') || iif(${part}, ${fraction}, ''))`;
}

/** The text after the first separator. CAST reads the number that a text starts with. */
function after(separator: string, text: string, bind: Bind): string {
  return bind(`substr(${text}, instr(${text}, '${separator}') + 1)`);
}

/** Microseconds from `h:mm[:ss[.fff]]`, or 0 from an empty text. SQLite's own reader wants two-digit fields. */
export function readTime(sql: string, bind: Bind): string {
  const text = bind(sql);
  const minutes = after(":", text, bind);
  const fraction = roundHalfEven(`(CAST(substr(${minutes}, 6) AS REAL) * 1e6)`, bind);
  const seconds = `iif(substr(${minutes}, 3, 1) = ':', CAST(substr(${minutes}, 4, 2) AS INTEGER) * ${SECOND} + CAST(${fraction} AS INTEGER), 0)`;
  return `((CAST(${text} AS INTEGER) * 60 + CAST(${minutes} AS INTEGER)) * ${UNITS.minute} + ${seconds})`;
}

/** The microseconds of `+h`, `-hh:mm` or `+hhmm`, or 0 from any other text. */
function readOffset(text: string, bind: Bind): string {
  const digits = bind(`replace(substr(${text}, 2), ':', '')`);
  const minutes = `iif(length(${digits}) > 2, ${digits} / 100 * 60 + ${digits} % 100, ${digits} * 60)`;
  return `(iif(${text} GLOB '-*', -1, ${text} GLOB '+*') * ${minutes} * ${UNITS.minute})`;
}

/** A date or a timestamp from `yyyy-m-d[ time[offset]]`. */
export function readDate(sql: string, { kind, zoned }: SqlType, bind: Bind): string {
  const text = bind(sql);
  const month = after("-", text, bind);
  const day = after("-", month, bind);
  const months = `((CAST(${text} AS INTEGER) - 1970) * 12 + CAST(${month} AS INTEGER) - 1)`;
  const days = `(${firstDayOfMonth(months, bind)} + CAST(${day} AS INTEGER) - 1)`;
  if (kind === "date") return days;
  const time = bind(`substr(ltrim(${day}, '0123456789'), 2)`);
  const offset = zoned ? ` - ${readOffset(bind(`ltrim(${time}, '0123456789:. ')`), bind)}` : "";
  return `(${days} * ${DAY} + ${readTime(time, bind)}${offset})`;
}
