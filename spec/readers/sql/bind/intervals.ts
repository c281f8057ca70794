/** Interval literals. An interval counts either months or milliseconds. */
import type { Dialect } from "../../../model/dialect.js";
import { UnsupportedError } from "../../../model/errors.js";
import { SMALL_UNITS } from "../../../model/exact.js";
import { literal, type Expr, type Literal } from "../../../model/expr.js";
import { DAY_INTERVAL, MONTH_INTERVAL, type SqlType } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { MS_PER_DAY } from "../../../model/values.js";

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

function unitNamed(name: string): Unit {
  const unit = UNITS.get(singular(name));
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

/** Its months and then the rest, if it has both. */
export function mixedInterval(text: string): Literal[] | undefined {
  const parts = partsOf(text);
  const kinds = [MONTH_INTERVAL, DAY_INTERVAL].map((type) =>
    parts.filter(([, unit]) => unitNamed(unit).type === type),
  );
  return kinds.every((some) => some.length > 0) ? kinds.map((some) => total(some, text)) : undefined;
}

function partsOf(text: string): [amount: number, unit: string][] {
  const parts: [number, string][] = [];
  const words = text.trim().split(/\s+|(?<=\d)(?=[a-z])/i);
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

/** The standard's form, `INTERVAL '1 2' DAY TO HOUR`, and `INTERVAL n DAY` for any integer expression. */
export function intervalOf(amount: Expr, first: string, last: string, dialect: Dialect): Expr {
  if (amount.kind !== "literal" || amount.value === null) {
    const { type, size } = unitNamed(first);
    if (amount.type.kind !== "integer")
      throw new UnsupportedError("an interval whose amount is not an integer");
    return call("multiply", [amount, literal(size, type)], dialect);
  }
  const text = String(amount.value).trim();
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
