/** Engines' functions and operators of times, in terms of the model's. */
import { cast, coerce } from "./casts.js";
import { literal, predicate, type Expr } from "./expr.js";
import { dateFormat, strftime, toChar } from "./formatted-text.js";
import { INFINITE_INSTANT, MS_PER_DAY } from "./instants.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { MYSQL_TIME_SPELLINGS } from "./mysql-time-functions.js";
import type { ScalarFunction } from "./scalar-functions.js";
import { textOf } from "./text-functions.js";
import { fixedOffset, isKnownZone } from "./time-zones.js";
import {
  BOOLEAN,
  DAY_INTERVAL,
  DOUBLE,
  INTEGER,
  isDatetime,
  isInterval,
  TEXT,
  TIME,
  TIMESTAMP,
  type SqlType,
} from "./types.js";
import { call } from "./typing.js";
import { strictly, unknownCall } from "./unknown-functions.js";

const word = (text: string): Expr => literal(text, TEXT);
const whole = (value: number): Expr => literal(value, INTEGER);
const kindsOf = (args: readonly Expr[]): string => args.map(({ type }) => type.kind).join();

/** An interval whose value the model does not hold, since it may have months and days at once. */
export const ANY_INTERVAL: SqlType = { kind: "opaque", name: "INTERVAL" };

/** A timestamp moved by such an interval, or by what an unknown function returns. */
function unknownStep(operator: string, [start, step]: readonly Expr[]): Expr | undefined {
  const isOpen =
    step?.type.name === ANY_INTERVAL.name || (step?.type.guessed && start.type.kind === "timestamp");
  if (!isOpen || !isDatetime(start.type)) return undefined;
  return strictly(
    unknownCall(`${operator} interval`, [start, step], { ...TIMESTAMP, zoned: start.type.zoned }),
  );
}

const plus: Spelling = (args, dialect) => {
  const kinds = kindsOf(args);
  if (kinds === "dayInterval,time" || kinds === "time,date") return plus(args.toReversed(), dialect);
  if (kinds === "time,dayInterval") return call("time_add", args, dialect);
  if (kinds !== "date,time") return unknownStep("+", args);
  return call("add", [args[0], call("time_between", [args[1], literal(0, TIME)], dialect)], dialect);
};

const minus: Spelling = (args, dialect) => {
  if (kindsOf(args) === "time,dayInterval")
    return plus([args[0], call("negate", [args[1]], dialect)], dialect);
  const isSpan = /^(time,time|timestamp,(timestamp|date)|date,timestamp)$/.test(kindsOf(args));
  if (isSpan) return call("time_between", args, dialect);
  // A timestamp less the result of an unknown function may be an interval as well.
  return args[1]?.type.guessed ? undefined : unknownStep("-", args);
};

/** `value AT TIME ZONE zone`, whose arguments the grammar turns round. A date is taken as an instant. */
const atZone: Spelling = (args, dialect) => {
  const [zone, value] = args;
  if (args.length !== 2 || !isDatetime(value.type)) return undefined;
  const fn = value.type.zoned || value.type.kind === "date" ? "to_zone" : "from_zone";
  const name = textOf(zone) ?? "";
  if (isKnownZone(name)) return call(fn, [value, zone], dialect);
  const isSpan = zone.kind === "literal" && zone.type.kind === "dayInterval" && zone.value !== null;
  const offset = isSpan ? Number(zone.value) : fixedOffset(name);
  if (offset === undefined || Math.abs(offset) >= MS_PER_DAY || offset % 1000 !== 0) return undefined;
  const inUtc = call(fn, [value, word("UTC")], dialect);
  return call(fn === "to_zone" ? "add" : "subtract", [inUtc, literal(offset, DAY_INTERVAL)], dialect);
};

/** With a zone as its third argument. A smaller unit would keep the instant's own offset. */
const truncateInZone: Spelling = (args, dialect) => {
  const [unit, value, zone] = args;
  const isWholeDays = /^(year|quarter|month|week|day)$/i.test(textOf(unit) ?? "");
  if (args.length !== 3 || !isWholeDays || !isDatetime(value.type)) return undefined;
  const clock = atZone([zone, cast(value, { ...TIMESTAMP, zoned: true }, dialect)], dialect);
  return clock && atZone([zone, call("date_trunc", [unit, clock], dialect)], dialect);
};

/** The seconds in a field of an interval, and in the field above it. */
const SPAN_FIELDS: ReadonlyMap<string, readonly [size: number, above?: number]> = new Map([
  ["day", [86_400]],
  ["hour", [3600, 86_400]],
  ["minute", [60, 3600]],
]);

/** An interval may hold a day as 24 hours, which only its epoch does not show. A difference never does. */
const extractFromSpan: Spelling = (args, dialect) => {
  if (kindsOf(args) !== "text,dayInterval") return undefined;
  const f = (fn: ScalarFunction, ...operands: Expr[]): Expr => call(fn, operands, dialect);
  const [unit, span] = [textOf(args[0])?.toLowerCase().replace(/s$/, "") ?? "", args[1]];
  const seconds = f("seconds_of", span);
  if (unit === "epoch") return seconds;
  if (unit === "second") return f("mod", seconds, whole(60));
  const [size, above] = SPAN_FIELDS.get(unit) ?? [];
  const isDifference = span.kind === "call" && span.fn === "time_between";
  if (size === undefined || (!isDifference && unit !== "minute")) return undefined;
  const within = above === undefined ? seconds : f("mod", seconds, whole(above));
  return f("round", f("divide", f("subtract", within, f("mod", within, whole(size))), whole(size)));
};

/** The units that follow from the model's own. */
const extractDerived: Spelling = (args, dialect) => {
  if (args.length !== 2 || !isDatetime(args[1].type)) return extractFromSpan(args, dialect);
  const f = (fn: ScalarFunction, ...operands: Expr[]): Expr => call(fn, operands, dialect);
  const part = (unit: string): Expr => f("extract", word(unit), args[1]);
  switch (textOf(args[0])?.toLowerCase()) {
    case "isodow":
      return f("add", f("mod", f("add", part("dow"), whole(6)), whole(7)), whole(1));
    case "decade":
      return f("floor", f("divide", part("year"), whole(10)));
    case "century":
      return f("ceil", f("divide", part("year"), whole(100)));
    default:
      return undefined;
  }
};

const datePart: Spelling = (args, dialect) => {
  const part = extractDerived(args, dialect);
  return part && cast(part, DOUBLE, dialect);
};

const isFinite: Spelling = (args, dialect) => {
  if (args.length !== 1 || !isDatetime(args[0].type)) return undefined;
  const { type } = args[0];
  const end = type.kind === "date" ? INFINITE_INSTANT / MS_PER_DAY : INFINITE_INSTANT;
  return predicate("and", ...[end, -end].map((each) => call("ne", [args[0], literal(each, type)], dialect)));
};

/** (start, end, start, end), where an end may be an interval. A NULL end may lie anywhere after its start. */
const overlaps: Spelling = (args, dialect) => {
  if (args.length !== 4 || !isDatetime(args[0].type) || !isDatetime(args[2].type)) return undefined;
  if (![args[1], args[3]].every(({ type }) => isDatetime(type) || isInterval(type))) return undefined;
  const f = (fn: ScalarFunction, ...operands: Expr[]): Expr => call(fn, operands, dialect);
  const [a, b] = [args.slice(0, 2), args.slice(2)].map(([first, second]) => {
    const ends = [first, isInterval(second.type) ? f("add", first, second) : second];
    const [one, other] = ends.map((each) => coerce(each, TIMESTAMP, dialect));
    return {
      start: f("least", one, other),
      end: f("case", f("lt", one, other), other, f("ge", one, other), one, literal(null, TIMESTAMP)),
    };
  });
  const unknown = literal(null, BOOLEAN);
  const startsWithin = (later: typeof a, earlier: typeof a): Expr =>
    f("or", f("lt", later.start, earlier.end), f("and", f("is_null", later.end), unknown));
  const together = f("or", f("and", f("is_not_null", a.end), f("is_not_null", b.end)), unknown);
  return f(
    "case",
    f("gt", a.start, b.start),
    startsWithin(a, b),
    f("lt", a.start, b.start),
    startsWithin(b, a),
    together,
  );
};

const onTimes =
  (spelling: Spelling): Spelling =>
  (args, dialect) =>
    kindsOf(args) === "time,dayInterval" ? spelling(args, dialect) : undefined;

/** The name under which a reader calls Calcite's `(a - b) DAY TO SECOND`. Its unit cuts nothing off. */
export const SPAN_BETWEEN = "difference of times";

const spanBetween: Spelling = (args, dialect) =>
  /^(timestamp,timestamp|date,date|time,time)$/.test(kindsOf(args))
    ? call("time_between", args, dialect)
    : undefined;

export const TIME_SPELLINGS: Spellings = {
  postgres: {
    "+": plus,
    "-": minus,
    timezone: atZone,
    date_trunc: truncateInZone,
    extract: extractDerived,
    date_part: datePart,
    isfinite: isFinite,
    overlaps,
    to_char: toChar,
    strftime,
  },
  calcite: { "+": onTimes(plus), "-": onTimes(minus), [SPAN_BETWEEN]: spanBetween },
  mysql: { ...MYSQL_TIME_SPELLINGS, date_format: dateFormat },
};
