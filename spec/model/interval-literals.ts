/** Interval literals. An interval counts either months or milliseconds. */
import { UnsupportedError } from "./errors.js";
import { SMALL_UNITS } from "./exact.js";
import { literal, type Literal } from "./expr.js";
import { DAY_INTERVAL, MONTH_INTERVAL, type SqlType } from "./types.js";
import { MS_PER_DAY } from "./values.js";

interface Unit {
  readonly type: SqlType;
  readonly size: number;
}

const months = (size: number): Unit => ({ type: MONTH_INTERVAL, size });
const milliseconds = (size: number): Unit => ({ type: DAY_INTERVAL, size });

const UNITS: ReadonlyMap<string, Unit> = new Map([
  ["year", months(12)],
  ["quarter", months(3)],
  ["month", months(1)],
  ["mon", months(1)],
  ["week", milliseconds(7 * MS_PER_DAY)],
  ["day", milliseconds(MS_PER_DAY)],
  ["hour", milliseconds(3_600_000)],
  ["minute", milliseconds(60_000)],
  ["min", milliseconds(60_000)],
  ["second", milliseconds(1000)],
  ["sec", milliseconds(1000)],
  ["millisecond", milliseconds(1)],
  ["microsecond", milliseconds(0.001)],
]);

/** The fields of `'1-2' YEAR TO MONTH` and `'1 02:03:04' DAY TO SECOND`, in order. */
const FIELDS = ["year", "month", "day", "hour", "minute", "second"];

const singular = (unit: string): string => unit.toLowerCase().replace(/s$/, "");

const SHORT_UNITS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    y: "year",
    yr: "year",
    w: "week",
    d: "day",
    h: "hour",
    hr: "hour",
    m: "minute",
    s: "second",
    ms: "millisecond",
    us: "microsecond",
  }),
);

function unitNamed(name: string): Unit {
  const unit = UNITS.get(
    SHORT_UNITS.get(name.toLowerCase()) ?? SHORT_UNITS.get(singular(name)) ?? singular(name),
  );
  if (unit === undefined) throw new UnsupportedError(`the interval unit ${name}`);
  return unit;
}

function total(parts: readonly (readonly [amount: number, unit: string])[], text: string): Literal {
  const types = new Set(parts.map(([, unit]) => unitNamed(unit).type));
  if (types.size > 1) throw new UnsupportedError(`the interval '${text}', which mixes months and days`);
  const sum = parts.reduce((soFar, [amount, unit]) => soFar + amount * unitNamed(unit).size, 0);
  const [type] = types;
  // Only a day interval has a fraction: its microseconds.
  const perUnit = type === DAY_INTERVAL && !Number.isInteger(sum) ? 1000 : 1;
  const units = Math.round(sum * perUnit);
  if (types.size === 0 || Math.abs(units) >= SMALL_UNITS || Math.abs(sum * perUnit - units) > 1e-3) {
    throw new UnsupportedError(`the interval '${text}'`);
  }
  return literal(units / perUnit + 0, type);
}

/** PostgreSQL's form: `'2 days 3 hours'` or `'1 day 02:30'`. */
export function intervalFromText(text: string): Literal {
  return total(partsOf(text), text);
}

/** Its months and then the rest, of those that it has. */
export function intervalSteps(text: string): Literal[] {
  const parts = partsOf(text);
  return [MONTH_INTERVAL, DAY_INTERVAL]
    .map((type) => parts.filter(([, unit]) => unitNamed(unit).type === type))
    .filter((some) => some.length > 0)
    .map((some) => total(some, text));
}

const ISO_FORM =
  /^P(?=.)(?:(-?\d+)Y)?(?:(-?\d+)M)?(?:(-?\d+)W)?(?:(-?\d+)D)?(?:T(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?[\d.]+)S)?)?$/;
const ISO_UNITS = ["year", "month", "week", "day", "hour", "minute", "second"];

function partsOf(text: string): [amount: number, unit: string][] {
  const iso = ISO_FORM.exec(text)?.slice(1);
  if (iso?.some(Boolean))
    return iso.flatMap((amount, at) => (amount ? [[Number(amount), ISO_UNITS[at]]] : []));
  const [, ahead] = /^(.*\S)\sago$/i.exec(text.trim()) ?? [];
  if (ahead !== undefined && !/ago$/i.test(ahead))
    return partsOf(ahead).map(([amount, unit]) => [-amount, unit]);
  const parts: [number, string][] = [];
  const words = text
    .trim()
    .replace(/^@\s*|(?<=[+-])\s+/g, "")
    .split(/\s+|(?<=\d)(?=[a-z])/i);
  for (let index = 0; index < words.length; index++) {
    const clock = /^([+-]?)(\d+):(\d+)(?::(\d+(?:\.\d+)?))?$/.exec(words[index]);
    if (clock) {
      const amount = (field = "0"): number => Number(clock[1] + field);
      parts.push([amount(clock[2]), "hour"], [amount(clock[3]), "minute"], [amount(clock[4]), "second"]);
    } else if (/^[+-]?\d+(\.\d+)?$/.test(words[index]) && index + 1 < words.length) {
      parts.push([Number(words[index]), words[++index]]);
    } else {
      throw new UnsupportedError(`the interval '${text}'`);
    }
  }
  return parts;
}

export function oneOfUnit(name: string): Literal {
  const { type, size } = unitNamed(name);
  return literal(size, type);
}

/** The standard's form, `INTERVAL '1 2' DAY TO HOUR`. */
export function intervalOfFields(text: string, first: string, last: string): Literal {
  const [from, to] = [first, last].map((unit) => FIELDS.indexOf(singular(unit)));
  const units = first === last ? [first] : FIELDS.slice(from, to + 1);
  const numbers = text.replace(/^[+-]/, "").split(/[ :-]/);
  const wellFormed = (number: string, index: number): boolean =>
    (singular(units[index]) === "second" ? /^\d+(\.\d+)?$/ : /^\d+$/).test(number);
  if (numbers.length !== units.length || !numbers.every(wellFormed)) {
    throw new UnsupportedError(`the interval '${text}' ${first.toUpperCase()}`);
  }
  const sign = text.startsWith("-") ? -1 : 1;
  return total(
    numbers.map((number, index) => [sign * Number(number), units[index]]),
    text,
  );
}
