/** PostgreSQL's TO_CHAR, MySQL's DATE_FORMAT and DuckDB's STRFTIME, in terms of the model's functions. */
import { cast, coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { Spelling } from "./library-spellings.js";
import type { ScalarFunction } from "./scalar-functions.js";
import { textOf } from "./text-functions.js";
import { DATE, INTEGER, isDatetime, NULL_TYPE, TEXT, TIMESTAMP } from "./types.js";
import { call } from "./typing.js";

const word = (text: string): Expr => literal(text, TEXT);
const whole = (value: number): Expr => literal(value, INTEGER);

const MONTHS = "January February March April May June July August September October November December";
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
/** Names are padded to the longest. */
const NAME_WIDTH = 9;
const LONGEST_FORMAT = 100;

/** One part of a format: text as it stands, or a field by PostgreSQL's name for it. */
type Piece = string | { readonly field: string; readonly unpadded: boolean };

function fieldText({ field, unpadded }: Exclude<Piece, string>, instant: Expr, dialect: Dialect): Expr {
  const f = (fn: ScalarFunction, ...args: (Expr | number)[]): Expr =>
    call(
      fn,
      args.map((arg) => (typeof arg === "number" ? whole(arg) : arg)),
      { ...dialect, integerDivision: "truncate" },
    );
  const part = (unit: string, of = instant): Expr => cast(f("extract", word(unit), of), INTEGER, dialect);
  const digits = (value: Expr, count: number, trimmed = unpadded): Expr =>
    trimmed ? cast(value, TEXT, dialect) : f("lpad", cast(value, TEXT, dialect), count, word("0"));
  const inCase = (text: string): string =>
    field === field.toUpperCase()
      ? text.toUpperCase()
      : field === field.toLowerCase()
        ? text.toLowerCase()
        : text;
  const name = (names: string, index: Expr, width: number): Expr => {
    const list = names.split(" ").map((each) => inCase(each).padEnd(width).slice(0, width));
    const padded = f("substring", word(list.join("")), f("add", f("multiply", index, width), 1), width);
    return unpadded ? f("rtrim", padded) : padded;
  };
  const month = (width: number) => (): Expr => name(MONTHS, f("add", part("month"), -1), width);
  const weekday = (width: number) => (): Expr => name(DAYS, part("dow"), width);
  const fraction = (): Expr => f("mod", part("microseconds"), 1_000_000);
  const halfDay = (): Expr => digits(f("add", f("mod", f("add", part("hour"), 11), 12), 1), 2);
  const meridiem = (): Expr => name("AM PM", f("divide", part("hour"), 12), 2);
  const sinceMonday = (): Expr => f("mod", f("add", part("dow"), 6), 7);
  const weekOf = (unit: string): Expr => f("divide", f("add", part(unit), 6), 7);
  const thursday = (): Expr => f("add", cast(instant, DATE, dialect), f("subtract", 3, sinceMonday()));
  const fields: Readonly<Record<string, () => Expr>> = {
    YYYY: () => digits(part("year"), 4),
    IYYY: () => digits(part("year", thursday()), 4),
    YY: () => digits(f("mod", part("year"), 100), 2),
    Q: () => digits(part("quarter"), 1),
    MM: () => digits(part("month"), 2),
    MON: month(3),
    MONTH: month(NAME_WIDTH),
    IW: () => digits(part("week"), 2),
    WW: () => digits(weekOf("doy"), 2),
    W: () => digits(weekOf("day"), 1),
    DDD: () => digits(part("doy"), 3),
    DD: () => digits(part("day"), 2),
    D: () => digits(f("add", part("dow"), 1), 1),
    ID: () => digits(f("add", sinceMonday(), 1), 1),
    DY: weekday(3),
    DAY: weekday(NAME_WIDTH),
    HH24: () => digits(part("hour"), 2),
    HH12: halfDay,
    HH: halfDay,
    AM: meridiem,
    PM: meridiem,
    MI: () => digits(part("minute"), 2),
    SS: () => digits(part("second"), 2),
    MS: () => digits(f("divide", fraction(), 1000), 3, false),
    US: () => digits(fraction(), 6, false),
  };
  return fields[field.toUpperCase()]();
}

function instantText(value: Expr, pieces: readonly Piece[], dialect: Dialect): Expr {
  const instant = coerce(value, TIMESTAMP, dialect);
  const parts = pieces.map((piece) =>
    typeof piece === "string" ? word(piece) : fieldText(piece, instant, dialect),
  );
  const branches = [
    predicate("is_not_null", value),
    call("concat", parts, dialect),
    literal(null, NULL_TYPE),
  ];
  return call("case", branches, dialect);
}

/** The matches of a sticky pattern, if they make up all of the format. */
function matchesOf(format: string, pattern: RegExp): RegExpExecArray[] | undefined {
  const matches = [...format.slice(0, LONGEST_FORMAT).matchAll(pattern)];
  return format !== "" && matches.map(([text]) => text).join("") === format ? matches : undefined;
}

/** The longer of two that start alike comes first. Any other letter may be part of a field that is not here. */
const NUMBER_FIELDS = "YYYY|IYYY|YY|MM|DDD|DD|HH24|HH12|HH|MI|SS|MS|US|IW|WW|ID|AM|PM|Q";
const WORD_FIELDS = "MONTH|MON|DAY|DY|D|W";
const FIELD = new RegExp(
  `"([^"\\\\]*)"|(FM|fm)?(${NUMBER_FIELDS}|${NUMBER_FIELDS.toLowerCase()}|` +
    `(?:${WORD_FIELDS}|${WORD_FIELDS.toLowerCase()}|Month|Mon|Day|Dy)(?![a-zA-Z]))|[ -!#-+\\-/:.,_]`,
  "gy",
);
/** Fields that begin with one of those above. */
const LONGER_FIELD = /Y,YYY|SSSS|(?<![YI])YYY(?!Y)|Y{5}|D{4}|IDD|W{3}/i;

/** For a format such as `9990`, in which a 0 forces the digits from there on. */
function integerText(value: Expr, format: string, dialect: Dialect): Expr | undefined {
  const [, unpadded, places] = /^(FM|fm)?([09]{1,18})$/.exec(format) ?? [];
  if (places === undefined) return undefined;
  const f = (fn: ScalarFunction, ...args: Expr[]): Expr => call(fn, args, dialect);
  const digits = f("ltrim", cast(value, TEXT, dialect), word("-"));
  const [length, width] = [f("length", digits), whole(places.length)];
  const forced = f("lpad", digits, f("greatest", length, whole(places.replace(/^9+/, "").length)), word("0"));
  const shown = f("case", f("gt", length, width), word("#".repeat(places.length)), forced);
  const signed = f("concat_operator", f("case", f("lt", value, whole(0)), word("-"), word("")), shown);
  return unpadded ? signed : f("lpad", signed, whole(places.length + 1));
}

export const toChar: Spelling = (args, dialect) => {
  const [value, written] = args;
  if (args.length !== 2 || written.kind !== "literal") return undefined;
  if (written.value === null) return literal(null, TEXT);
  const format = textOf(written) ?? "";
  if (value.type.kind === "integer" && !value.type.guessed) return integerText(value, format, dialect);
  const matches = isDatetime(value.type) && !LONGER_FIELD.test(format) ? matchesOf(format, FIELD) : undefined;
  const pieces = matches?.map(([text, quoted, prefix, field]): Piece =>
    field === undefined ? (quoted ?? text) : { field, unpadded: prefix !== undefined },
  );
  return pieces && instantText(value, pieces, dialect);
};

/** A function of (instant, format), whose format has these letters after `%`. Each stands for a field of TO_CHAR. */
function withPercentFields(fields: Readonly<Record<string, string>>): Spelling {
  const pattern = new RegExp(`%([${Object.keys(fields).join("")}])|[^%]+`, "gy");
  return (args, dialect) => {
    if (args.length !== 2 || !isDatetime(args[0].type)) return undefined;
    const pieces = matchesOf(textOf(args[1]) ?? "", pattern)?.map(([text, letter]): Piece => {
      if (letter === undefined) return text;
      return { field: fields[letter].replace("FM", ""), unpadded: fields[letter].startsWith("FM") };
    });
    return pieces && instantText(args[0], pieces, dialect);
  };
}

const SHARED = {
  Y: "YYYY",
  y: "YY",
  m: "MM",
  b: "Mon",
  j: "DDD",
  d: "DD",
  a: "Dy",
  H: "HH24",
  p: "AM",
  S: "SS",
};

export const dateFormat = withPercentFields({
  ...SHARED,
  ...{ c: "FMMM", M: "FMMonth", e: "FMDD", W: "FMDay", k: "FMHH24", h: "HH12", i: "MI", s: "SS" },
});

export const strftime = withPercentFields({ ...SHARED, B: "FMMonth", A: "FMDay", I: "HH12", M: "MI" });
