/** Engines' functions and operators of times, in terms of the model's. */
import { cast, coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { textOf } from "./text-functions.js";
import { isKnownZone } from "./time-zones.js";
import { INTEGER, isDatetime, NULL_TYPE, TEXT, TIMESTAMP } from "./types.js";
import { call } from "./typing.js";

const word = (text: string): Expr => literal(text, TEXT);
const whole = (value: number): Expr => literal(value, INTEGER);
const kindsOf = (args: readonly Expr[]): string => args.map(({ type }) => type.kind).join();

const plus: Spelling = (args, dialect) => {
  if (kindsOf(args) === "time,dayInterval") return call("time_add", args, dialect);
  return kindsOf(args) === "dayInterval,time" ? call("time_add", args.toReversed(), dialect) : undefined;
};

const minus: Spelling = (args, dialect) => {
  if (kindsOf(args) === "time,dayInterval")
    return plus([args[0], call("negate", [args[1]], dialect)], dialect);
  const isSpan = /^(time,time|timestamp,(timestamp|date)|date,timestamp)$/.test(kindsOf(args));
  return isSpan ? call("time_between", args, dialect) : undefined;
};

/** `value AT TIME ZONE zone`, whose arguments the grammar turns round. A date is taken as an instant. */
const atZone: Spelling = (args, dialect) => {
  const [zone, value] = args;
  if (args.length !== 2 || !isDatetime(value.type) || !isKnownZone(textOf(zone) ?? "")) return undefined;
  return call(
    value.type.zoned || value.type.kind === "date" ? "to_zone" : "from_zone",
    [value, zone],
    dialect,
  );
};

const epoch: Spelling = (args, dialect) =>
  kindsOf(args) === "text,dayInterval" && textOf(args[0])?.toLowerCase() === "epoch"
    ? call("seconds_of", [args[1]], dialect)
    : undefined;

const MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";
const DAYS = "SunMonTueWedThuFriSat";

/** The longer of two that start alike comes first. Any other letter may be part of a field that is not here. */
const FIELD =
  /"([^"\\]*)"|YYYY|yyyy|YY|yy|MM|mm|DDD|ddd|DD|dd|HH24|hh24|HH12|hh12|HH|hh|MI|mi|SS|ss|MS|ms|US|us|Q|q|(Mon|MON|mon|Dy|DY|dy)(?![a-zA-Z])|[ -!#-+\-/:.,_]/gy;
/** Fields that begin with one of those above. */
const LONGER_FIELD = /Y,YYY|SSSS|(?<!Y)YYY(?!Y)|Y{5}|D{4}/i;

function formatted(field: string, instant: Expr, dialect: Dialect): Expr {
  const part = (unit: string): Expr =>
    cast(call("extract", [word(unit), instant], dialect), INTEGER, dialect);
  const apply = (fn: "mod" | "divide" | "add" | "multiply", value: Expr, by: number): Expr =>
    call(fn, [value, whole(by)], dialect);
  const digits = (value: Expr, count: number): Expr =>
    call("lpad", [cast(value, TEXT, dialect), whole(count), word("0")], dialect);
  const name = (names: string, index: Expr): Expr => {
    const spelled = /^[A-Z]+$/.test(field)
      ? names.toUpperCase()
      : /^[a-z]/.test(field)
        ? names.toLowerCase()
        : names;
    return call(
      "substring",
      [word(spelled), apply("add", apply("multiply", index, 3), 1), whole(3)],
      dialect,
    );
  };
  const fraction = (): Expr => apply("mod", part("microseconds"), 1_000_000);
  const halfDay = (): Expr => digits(apply("add", apply("mod", apply("add", part("hour"), 11), 12), 1), 2);
  const fields: Readonly<Record<string, () => Expr>> = {
    YYYY: () => digits(part("year"), 4),
    YY: () => digits(apply("mod", part("year"), 100), 2),
    Q: () => digits(part("quarter"), 1),
    MM: () => digits(part("month"), 2),
    MON: () => name(MONTHS, apply("add", part("month"), -1)),
    DDD: () => digits(part("doy"), 3),
    DD: () => digits(part("day"), 2),
    DY: () => name(DAYS, part("dow")),
    HH24: () => digits(part("hour"), 2),
    HH12: halfDay,
    HH: halfDay,
    MI: () => digits(part("minute"), 2),
    SS: () => digits(part("second"), 2),
    MS: () => digits(apply("divide", fraction(), 1000), 3),
    US: () => digits(fraction(), 6),
  };
  return fields[field.toUpperCase()]?.() ?? word(field);
}

const LONGEST_FORMAT = 100;

const toChar: Spelling = (args, dialect) => {
  const [value, written] = args;
  if (args.length !== 2 || written.kind !== "literal") return undefined;
  if (written.value === null) return literal(null, TEXT);
  const format = textOf(written) ?? "";
  const fields = [...format.slice(0, LONGEST_FORMAT).matchAll(FIELD)];
  const isKnown =
    format !== "" && fields.map(([text]) => text).join("") === format && !LONGER_FIELD.test(format);
  if (!isKnown || !isDatetime(value.type)) return undefined;
  const instant = coerce(value, TIMESTAMP, dialect);
  const parts = fields.map(([field, quoted]) =>
    quoted === undefined ? formatted(field, instant, dialect) : word(quoted),
  );
  return call(
    "case",
    [predicate("is_not_null", value), call("concat", parts, dialect), literal(null, NULL_TYPE)],
    dialect,
  );
};

export const TIME_SPELLINGS: Spellings = {
  postgres: { "+": plus, "-": minus, timezone: atZone, extract: epoch, to_char: toChar },
  calcite: {},
  mysql: {},
};
