/** The text of dates and times. An instant is an exact number of milliseconds since 1970, to the microsecond. */
import { fromScaled, tenTo, toScaled, type Exact } from "./exact.js";

export const MS_PER_DAY = 86_400_000;
/** The fraction digits of a second that an instant holds. */
export const TIME_DIGITS = 6;

/**
 * PostgreSQL's `infinity`, and negated its `-infinity`. It is a midnight far beyond the calendar, so it is
 * ordered, and cast between DATE and TIMESTAMP, as any other instant is.
 */
export const INFINITE_INSTANT = 100_000_000 * MS_PER_DAY;

export function isInfinite(value: unknown, { kind }: { readonly kind: string }): boolean {
  const unit = kind === "date" ? MS_PER_DAY : kind === "timestamp" ? 1 : 0;
  return typeof value === "number" && Math.abs(value) * unit === INFINITE_INSTANT;
}

export function fromMicroseconds(microseconds: bigint): Exact {
  return fromScaled(microseconds, 3);
}

export function toMicroseconds(instant: Exact): bigint {
  const { units, scale } = toScaled(instant);
  return (units * 1000n) / tenTo(scale);
}

/** The whole milliseconds, rounded down, and the microseconds after them. */
export function splitInstant(instant: Exact): [milliseconds: number, microseconds: number] {
  if (Number.isInteger(instant)) return [instant as number, 0];
  const total = toMicroseconds(instant);
  const rest = ((total % 1000n) + 1000n) % 1000n;
  return [Number((total - rest) / 1000n), Number(rest)];
}

export function joinInstant(milliseconds: number, microseconds: number): Exact {
  return microseconds === 0
    ? milliseconds
    : fromMicroseconds(BigInt(milliseconds) * 1000n + BigInt(microseconds));
}

/** Microseconds since midnight. Further digits are rounded, half to even. */
function readClock(text: string): number | undefined {
  const parts = /^(\d{1,2}):(\d{2})(?::(\d{2})(?:\.(\d+))?)?$/.exec(text);
  if (!parts) return undefined;
  const [hour, minute, second] = [parts[1], parts[2], parts[3] ?? "0"].map(Number);
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  const fraction = Number(`0.${parts[4] ?? 0}`) * 1e6;
  const rounded = fraction % 1 === 0.5 ? 2 * Math.round(fraction / 2) : Math.round(fraction);
  return ((hour * 60 + minute) * 60 + second) * 1e6 + rounded;
}

export function parseTime(text: string): Exact | undefined {
  const clock = readClock(text);
  return clock === undefined || clock >= MS_PER_DAY * 1000 ? undefined : joinInstant(0, clock);
}

/** PostgreSQL's text of an interval without months: `-1 days +02:30:00`. */
export function parseSpan(text: string): Exact | undefined {
  const [, days, sign, hours, rest] = /^(?:([+-]?\d+) days? ?)?(?:([+-]?)(\d+)(:[\d:.]+))?$/.exec(text) ?? [];
  const clock = rest === undefined ? 0 : readClock(`0${rest}`);
  if (clock === undefined || (days === undefined && hours === undefined)) return undefined;
  const time = BigInt(hours ?? 0) * 3_600_000_000n + BigInt(clock);
  return fromMicroseconds(BigInt(days ?? 0) * BigInt(MS_PER_DAY) * 1000n + (sign === "-" ? -time : time));
}

const TIMESTAMP_TEXT =
  /^(\d{4})-(\d{1,2})-(\d{1,2})(?:(?:[ T]([\d:.]+)|(?= \+))(?: ?(?:Z|UTC|([+-])(0?\d|1[0-5])(?::?([0-5]\d))?))?)?$/;

/** Reads `2024-01-31 23:59:59.5+02`. Only a `zoned` type is moved by the offset: others ignore it. */
export function parseTimestamp(text: string, zoned = false): Exact | undefined {
  if (/^[+-]?infinity$/i.test(text)) return text.startsWith("-") ? -INFINITE_INSTANT : INFINITE_INSTANT;
  const parts = TIMESTAMP_TEXT.exec(text);
  if (!parts) return undefined;
  const [year, month, day] = [parts[1], parts[2], parts[3]].map(Number);
  const midnight = new Date(0);
  midnight.setUTCFullYear(year, month - 1, day);
  const clock = parts[4] === undefined ? 0 : readClock(parts[4]);
  if (clock === undefined || midnight.getUTCMonth() !== month - 1) return undefined;
  const minutes = zoned && parts[5] ? Number(parts[6]) * 60 + Number(parts[7] ?? 0) : 0;
  return joinInstant(midnight.getTime() - (parts[5] === "-" ? -minutes : minutes) * 60_000, clock);
}

/** `infinity`, or a date with an offset and no time. Other engines read neither. */
export const isPostgresInstant = (text: string): boolean => /infinity|-\d+ \+/i.test(text);

export function parseDate(text: string): number | undefined {
  const day = parseTimestamp(text) === undefined ? undefined : parseTimestamp(text.split(/ |T(?=\d)/)[0]);
  return day === undefined ? undefined : Number(day) / MS_PER_DAY;
}

/** As in `2024-01-31 23:59:59`, with three or six fraction digits if it has any. */
export function instantText(instant: Exact): string {
  if (Math.abs(Number(instant)) === INFINITE_INSTANT) return Number(instant) < 0 ? "-infinity" : "infinity";
  const [milliseconds, microseconds] = splitInstant(instant);
  const text = new Date(milliseconds).toISOString().replace("T", " ").slice(0, -1);
  return microseconds === 0 ? text.replace(/\.000$/, "") : text + String(microseconds).padStart(3, "0");
}
