/** What MySQL and Doris share. */
import { doubtThat } from "../../model/doubt.js";
import type { Expr } from "../../model/expr.js";
import { INTEGER, type SqlType } from "../../model/types.js";
import { integerQuotient } from "../../model/derived-functions.js";
import { caller, castTo, choose, constantOf, integer, text } from "./build.js";
import { casts, PADDING, TRIMMING, type Hazard, type Restatement } from "./departure.js";
import { INEXACT_REMAINDER } from "./numbers.js";

const NONCHARACTER = "\ufdd0";
const MARK = text(NONCHARACTER);

const nullOutsideDomain: Restatement = {
  of: ["sqrt", "ln", "log10"],
  as: (expr, { name, args: [x] }, surroundings) =>
    choose(caller(surroundings)(name === "sqrt" ? "ge" : "gt", x, integer(0)), expr),
};

/** A start below 0 counts from the end. One of 0 or before the text, or a length below 0, gives ''. */
const substringFromEnd: Restatement = {
  of: ["substring"],
  as(_, { args: [value, start, ...length] }, surroundings) {
    const f = caller(surroundings);
    const isPlain = (constantOf(start) ?? 0) > 0;
    if (isPlain && length.every((each) => (constantOf(each) ?? -1) >= 0)) return undefined;
    const pastEnd = f("add", f("length", value), integer(1));
    const counted = choose(f("lt", start, integer(0)), f("add", pastEnd, start), f("add", start, integer(0)));
    const from = isPlain ? start : choose(f("le", counted, integer(0)), pastEnd, counted);
    return f("substring", value, from, ...length.map((each) => f("greatest", each, integer(0))));
  },
};

const negativePaddingIsNull: Restatement = {
  of: PADDING,
  as: (expr, { args: [, length] }, surroundings) =>
    (constantOf(length) ?? -1) >= 0
      ? undefined
      : choose(caller(surroundings)("ge", length, integer(0)), expr),
};

/** What is trimmed is a whole text, and not a set of characters. Each copy of it becomes one character first. */
const trimsWholeText: Restatement = {
  of: TRIMMING,
  as(_, { name, args: [value, piece] }, surroundings) {
    if (piece.kind === "literal" && String(piece.value).length === 1) return undefined;
    const f = caller(surroundings);
    const start = (whole: Expr, part: Expr): Expr =>
      f("replace", f("ltrim", f("replace", whole, part, MARK), MARK), MARK, part);
    const end = (whole: Expr): Expr => f("reverse", start(f("reverse", whole), f("reverse", piece)));
    return name === "ltrim" ? start(value, piece) : end(name === "rtrim" ? value : start(value, piece));
  },
};

/** Week 1 begins on the year's first Sunday, and the days before it are in week 0. */
const weekFromSunday: Restatement = {
  of: ["extract"],
  as(_, { args: [unit, value] }, surroundings) {
    if (unit.kind !== "literal" || unit.value !== "week") return undefined;
    const f = caller(surroundings);
    const saturday = f(
      "subtract",
      f("add", f("extract", text("doy"), value), integer(6)),
      f("extract", text("dow"), value),
    );
    return integerQuotient([saturday, integer(7)], surroundings.dialect);
  },
};

const booleanAsDigit: Restatement = {
  of: ["cast"],
  as: (_, site) =>
    casts(["boolean"], ["text"])(site) ? castTo(castTo(site.args[0], INTEGER), site.type) : undefined,
};

/** The least whole number above zero that a type cannot hold. */
export function boundOf({ kind, bits = 32, precision, scale = 0 }: SqlType): bigint | undefined {
  if (kind === "integer") return 2n ** BigInt(bits - 1);
  return kind === "decimal" && precision !== undefined ? 10n ** BigInt(precision - scale) : undefined;
}

export const FAMILY_RESTATEMENTS: readonly Restatement[] = [
  nullOutsideDomain,
  substringFromEnd,
  negativePaddingIsNull,
  trimsWholeText,
  weekFromSunday,
  booleanAsDigit,
];

export const FAMILY_HAZARDS: readonly Hazard[] = [
  INEXACT_REMAINDER,
  {
    of: ["replace"],
    doubt: doubtThat("no trimmed text holds U+FDD0", "relcheck uses that noncharacter as a mark"),
    where: ({ args }) => args[2] === MARK,
    when: (values) => values.slice(0, 2).some((value) => String(value).includes(NONCHARACTER)),
  },
  {
    of: ["cast"],
    doubt: doubtThat("a text with a time of day meets a DATE as a DATE"),
    where: casts(["text"], ["date"]),
    when: ([value]) => String(value).includes(":"),
  },
  {
    of: ["cast"],
    doubt: doubtThat("half a unit before 1970 rounds toward the past"),
    where: casts(["timestamp"], ["timestamp"]),
    when: ([value]) => Number(value) < 0 && Number(value) % 1000 !== 0,
  },
  {
    of: ["cast"],
    doubt: doubtThat("a timestamp as a number counts milliseconds", "the engine reads its digits as a date"),
    where: (site) => casts(["integer"], ["timestamp"])(site) || casts(["timestamp"], ["integer"])(site),
  },
  {
    of: ["cast"],
    doubt: doubtThat("the text of a time has only the fraction digits that it needs"),
    where: (site) => casts(["time", "timestamp"], ["text"])(site) && (site.args[0].type.precision ?? 0) > 0,
  },
  {
    of: ["like"],
    doubt: doubtThat("a pattern that ends in its escape character is an error"),
    when: ([, pattern, escape]) => escape !== "" && String(pattern).endsWith(String(escape)),
  },
];
