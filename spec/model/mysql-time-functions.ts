/** The functions of times that MySQL or Doris has and PostgreSQL lacks, in terms of the model's. */
import { cast, coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { anyOf, literal, predicate, type Expr } from "./expr.js";
import type { Spelling } from "./library-spellings.js";
import type { ScalarFunction } from "./scalar-functions.js";
import { textOf } from "./text-functions.js";
import {
  BIGINT,
  DATE,
  DAY_INTERVAL,
  isDatetime,
  isInterval,
  MONTH_INTERVAL,
  TEXT,
  TIMESTAMP,
} from "./types.js";
import { call } from "./typing.js";
import { MS_PER_DAY, parseValue } from "./values.js";

const word = (text: string): Expr => literal(text, TEXT);
const whole = (value: number): Expr => literal(value, BIGINT);
const caller =
  (dialect: Dialect) =>
  (fn: ScalarFunction, ...operands: Expr[]): Expr =>
    call(fn, operands, dialect);

/** A date or a timestamp, or a text that surely spells one. */
function momentOf(expr: Expr): Expr | undefined {
  if (isDatetime(expr.type)) return expr;
  const isSpelled = expr.kind === "cast" && expr.type.kind === "text" && expr.type.length === undefined;
  if (isSpelled && isDatetime(expr.operand.type)) return expr.operand;
  const text = textOf(expr) ?? "";
  if (!/^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$/.test(text)) return undefined;
  const type = text.includes(" ") ? TIMESTAMP : DATE;
  const value = parseValue(text, type);
  return value === undefined ? undefined : literal(value, type);
}

/** East of Greenwich. A zone's name means nothing to a server whose zone tables are not loaded. */
function offsetOf(zone: Expr): number | undefined {
  const [, sign, hours, minutes] = /^([+-])(0?\d|1[0-2]):([0-5]\d)$/.exec(textOf(zone) ?? "") ?? [];
  return sign === undefined ? undefined : Number(`${sign}60000`) * (Number(hours) * 60 + Number(minutes));
}

/** MySQL leaves an instant outside these as it is. */
const CONVERTED = [Date.UTC(1970, 0, 2), Date.UTC(2038, 0, 18)];

const convertZone: Spelling = (args, dialect) => {
  if (args.length !== 3) return undefined;
  const [moment, from, to] = [momentOf(args[0]), offsetOf(args[1]), offsetOf(args[2])];
  if (!moment || from === undefined || to === undefined) return undefined;
  const f = caller(dialect);
  const clock = coerce(moment, TIMESTAMP, dialect);
  const [first, last] = CONVERTED.map((instant) => literal(instant, TIMESTAMP));
  const isFar = anyOf([f("lt", clock, first), f("gt", clock, last)]);
  const doubted = predicate("and", isFar, predicate("doubts", word("far_instant"), word("")));
  const moved = f("add", clock, literal(to - from + 0, DAY_INTERVAL));
  return f("case", doubted, moved, moved);
};

const MONTHS: ReadonlyMap<string, number> = new Map(Object.entries({ month: 1, quarter: 3, year: 12 }));

/** The last month counts once the end's day and time reach the start's. */
const monthsBetween: Spelling = (args, dialect) => {
  const size = MONTHS.get(textOf(args[0])?.toLowerCase() ?? "");
  const ends = args.slice(1).flatMap((arg) => momentOf(arg) ?? []);
  if (size === undefined || args.length !== 3 || ends.length !== 2) return undefined;
  const f = caller(dialect);
  const change = (of: (moment: Expr) => Expr): Expr => f("subtract", of(ends[1]), of(ends[0]));
  const part = (unit: string): Expr => change((moment) => f("extract", word(unit), moment));
  const months = f("add", f("multiply", part("year"), whole(12)), part("month"));
  // Both ends moved to one month, which has all the days that any has.
  const [start, end] = ends.map((moment) => {
    const toJanuary = f("subtract", whole(1), f("extract", word("month"), moment));
    return f("add", coerce(moment, TIMESTAMP, dialect), f("multiply", toJanuary, literal(1, MONTH_INTERVAL)));
  });
  const aligned = f("add", start, f("multiply", part("year"), literal(12, MONTH_INTERVAL)));
  const falls = (sign: "gt" | "lt"): Expr =>
    predicate("and", f(sign, months, whole(0)), f(sign, aligned, end));
  const full = f("add", months, f("case", falls("gt"), whole(-1), falls("lt"), whole(1), whole(0)));
  return size === 1 ? full : call("divide", [full, whole(size)], { ...dialect, integerDivision: "truncate" });
};

/** (moment, count of units), or (moment, interval) without a unit. In MySQL, a text that is moved stays text. */
function stepping(fn: "add" | "subtract", unit?: Expr): Spelling {
  return (args, dialect) => {
    const [moment, count] = [args.length === 2 ? momentOf(args[0]) : undefined, args[1]];
    if (!moment || (unit ? count.type.kind !== "integer" : !isInterval(count.type))) return undefined;
    const moved = call(fn, [moment, unit ? call("multiply", [count, unit], dialect) : count], dialect);
    return moment === args[0] || dialect.name === "doris" ? moved : cast(moved, TEXT, dialect);
  };
}

const byDaysOrInterval =
  (fn: "add" | "subtract"): Spelling =>
  (args, dialect) =>
    stepping(fn)(args, dialect) ?? stepping(fn, UNITS.days)(args, dialect);

const UNITS = {
  years: literal(12, MONTH_INTERVAL),
  months: literal(1, MONTH_INTERVAL),
  weeks: literal(7 * MS_PER_DAY, DAY_INTERVAL),
  days: literal(MS_PER_DAY, DAY_INTERVAL),
  hours: literal(3_600_000, DAY_INTERVAL),
  minutes: literal(60_000, DAY_INTERVAL),
  seconds: literal(1000, DAY_INTERVAL),
};

const fromText =
  (spelling: Spelling): Spelling =>
  (args, dialect) =>
    args[0]?.type.kind === "text" ? spelling(args, dialect) : undefined;

const inDoris =
  (spelling: Spelling): Spelling =>
  (args, dialect) =>
    dialect.name === "doris" ? spelling(args, dialect) : undefined;

export const MYSQL_TIME_SPELLINGS: Readonly<Record<string, Spelling>> = {
  convert_tz: convertZone,
  timestampdiff: monthsBetween,
  "+": fromText(stepping("add")),
  "-": fromText(stepping("subtract")),
  date_add: fromText(stepping("add")),
  date_sub: fromText(stepping("subtract")),
  adddate: byDaysOrInterval("add"),
  subdate: byDaysOrInterval("subtract"),
  ...Object.fromEntries(
    Object.entries(UNITS).flatMap(([name, unit]) => [
      [`${name}_add`, inDoris(stepping("add", unit))],
      [`${name}_sub`, inDoris(stepping("subtract", unit))],
    ]),
  ),
};
