/**
 * The scalar functions and what they mean. A result is NULL when an argument is, unless stated.
 * typing.ts types them; the executor and the oracle each implement them once.
 */
import type { LibraryFunction } from "./library-functions.js";

/** Numeric kinds compare with each other. Text compares by code point, and FALSE < TRUE. */
export const COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"] as const;
export type ComparisonFunction = (typeof COMPARISONS)[number];

export type ScalarFunction =
  | ComparisonFunction
  | LibraryFunction
  /** Three-valued, with any number of operands. */
  | "and"
  | "or"
  | "not"
  /** Never NULL. */
  | "is_distinct"
  | "is_not_distinct"
  | "is_null"
  | "is_not_null"
  | "is_true"
  | "is_not_true"
  | "is_false"
  | "is_not_false"
  /** (when, then, …, else), evaluated lazily. The else is always there. */
  | "case"
  | "coalesce"
  | "nullif"
  /** NULLs as the dialect's `variadicsSkipNulls` says. */
  | "greatest"
  | "least"
  /** Both arguments numeric, or both of one interval kind. The result type picks integer, exact decimal or float arithmetic. */
  | "add"
  | "subtract"
  /** Numbers, or an interval and an integer. */
  | "multiply"
  /** Truncates toward zero if the result type is an integer. A decimal is rounded as the dialect's `quotient` says. */
  | "divide"
  /** Takes the dividend's sign. */
  | "mod"
  | "negate"
  | "abs"
  | "sign"
  | "floor"
  | "ceil"
  /** (x, digits), digits a literal. Half away from zero, but a double as the dialect's `roundsDouble` says. */
  | "round"
  /** Doubles. Outside their domain they are errors. */
  | "power"
  | "sqrt"
  | "ln"
  | "log10"
  | "exp"
  /** `a || b`. */
  | "concat_operator"
  /** NULLs as the dialect's `variadicsSkipNulls` says. */
  | "concat"
  /** Unicode case mapping, as the dialect's `caseMapping` says. */
  | "upper"
  | "lower"
  /** In code points, as are all positions. */
  | "length"
  /** (text, start[, length]): the characters at positions start to start + length - 1, counted from 1. A negative length is an error. */
  | "substring"
  /** (text, begin[, end]): from begin up to but excluding end, counted from 0. A negative position is an error. */
  | "substr_from_zero"
  /** (text, characters to strip). */
  | "trim"
  | "ltrim"
  | "rtrim"
  /** (text, from, to). An empty `from` changes nothing. */
  | "replace"
  | "reverse"
  /** (text, count). Empty unless the count is positive. */
  | "repeat"
  /** (text, length, fill). Cuts a longer text; an empty fill adds nothing; a negative length goes by the dialect's `negativePadding`. */
  | "lpad"
  | "rpad"
  /** (needle, text): its first position, from 1, or 0. */
  | "position"
  /** (text, pattern, escape), case-sensitive. The escape is a literal of one character or none; it makes the next character literal. */
  | "like"
  /** (unit, date or timestamp or time): an integer, or for `epoch` and `second` a whole number of seconds, floored. */
  | "extract"
  /** (unit, date or timestamp or integer epoch milliseconds), of the same type. Weeks start on Monday. */
  | "date_trunc"
  /** (timestamp or date, interval). A month step clamps to the month's last day. A date takes whole days only, floored. */
  | "datetime_add"
  /** (unit, from, to) of timestamps: whole units from `second` to `week`, truncated toward zero. */
  | "timestamp_diff"
  /**
   * (text, kind of type): the text, unless it cannot spell such a value, and then NULL. An integer may have a
   * fraction, any other number an exponent too. A date or time must have a digit, and a boolean a character.
   */
  | "readable"
  /** (text): the number that it begins with, or 0. An integer ends before a fraction or an exponent. */
  | "leading_number"
  /** (condition, message): TRUE, or an error when the condition is FALSE. NULL counts as TRUE. */
  | "throw_unless"
  /** (sketch) and (sketch, percent). See spec/program/sketches. */
  | "sketch_estimate"
  | "sketch_percentile"
  /** (condition): TRUE. Unless the condition is, relcheck gives up on the database. */
  | "within_budget"
  /** (name, …): some value that depends only on its arguments. See unknown-functions.ts. */
  | "unknown"
  /** (name, …): an arbitrary choice at each evaluation. */
  | "volatile";

/** Units are lower-case text literals. `dow` is 0 on Sunday, and `week` is the ISO week. `microseconds` counts from the minute. */
export const EXTRACT_UNITS = [
  "year",
  "quarter",
  "month",
  "week",
  "day",
  "dow",
  "doy",
  "hour",
  "minute",
  "second",
  "microseconds",
  "epoch",
];
export const TRUNC_UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"];
export const DIFF_UNITS = ["week", "day", "hour", "minute", "second"];

export function isComparison(fn: ScalarFunction): fn is ComparisonFunction {
  return (COMPARISONS as readonly string[]).includes(fn);
}

type ComparisonMap = Readonly<Record<ComparisonFunction, ComparisonFunction>>;

/** `NOT (a < b)` is `a >= b`. */
export const NEGATED: ComparisonMap = { eq: "ne", ne: "eq", lt: "ge", le: "gt", gt: "le", ge: "lt" };

/** `a < b` is `b > a`. */
export const MIRRORED: ComparisonMap = { eq: "eq", ne: "ne", lt: "gt", le: "ge", gt: "lt", ge: "le" };
