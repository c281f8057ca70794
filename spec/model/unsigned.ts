/** Unsigned numbers, of which those of 64 bits are held as decimals, and MySQL's operators on their bits. */
import { cast, coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { BitFunction } from "./library-functions.js";
import type { Spelling } from "./library-spellings.js";
import type { ScalarFunction } from "./scalar-functions.js";
import { BIGINT, INTEGER, isUnsigned, mostUnsigned, TEXT, UNSIGNED_BIGINT, type SqlType } from "./types.js";
import { call } from "./typing.js";
import { exactInteger } from "./values.js";

const DIGITS: SqlType = { kind: "decimal", precision: 20, scale: 0 };
export const UNSIGNED_END = 2n ** 64n;

const [RANGE, HALF] = [UNSIGNED_END, UNSIGNED_END / 2n].map((bound) => literal(bound, DIGITS));
const whole = (value: number): Expr => literal(value, INTEGER);

/** The 64 bits of a whole number, as a BIGINT. Undefined for any other value. */
export function bitsOf(value: Expr, dialect: Dialect): Expr | undefined {
  const { kind, guessed } = value.type;
  if (kind === "decimal" && isUnsigned(value.type)) {
    const shifted = call("mod", [call("add", [cast(value, DIGITS, dialect), HALF], dialect), RANGE], dialect);
    return cast(call("subtract", [shifted, HALF], dialect), BIGINT, dialect);
  }
  const isWhole = (kind === "integer" && !guessed) || kind === "boolean" || kind === "null";
  return isWhole ? cast(coerce(value, BIGINT, dialect), BIGINT, dialect) : undefined;
}

export function unsignedOf(bits: Expr, dialect: Dialect): Expr {
  return { ...call("mod", [call("add", [bits, RANGE], dialect), RANGE], dialect), type: UNSIGNED_BIGINT };
}

/** A cast to an unsigned type that, unlike MySQL's, raises an error for what does not fit. */
export function checkedUnsigned(value: Expr, type: SqlType, dialect: Dialect): Expr {
  const held = cast(value, type, dialect);
  const most = literal(exactInteger(mostUnsigned(type)), DIGITS);
  const fits = predicate("and", call("ge", [held, whole(0)], dialect), call("le", [held, most], dialect));
  const checked = call("throw_unless", [fits, literal("out of the unsigned type's range", TEXT)], dialect);
  return { ...call("case", [checked, held, held], dialect), type };
}

/** Where such results are signed, engines agree with MySQL only on numbers that are not negative. */
function agreedOn(value: Expr, dialect: Dialect): Expr {
  const doubt = predicate("doubts", literal("signed_bits", TEXT), cast(value, TEXT, dialect));
  return call(
    "case",
    [predicate("and", call("lt", [value, whole(0)], dialect), doubt), value, value],
    dialect,
  );
}

/** An operator on `count` operands' bits. */
function onBits(count: number, apply: (bits: Expr[], dialect: Dialect) => Expr): Spelling {
  return (args, dialect) => {
    const bits = args.flatMap((arg) => bitsOf(arg, dialect) ?? []);
    if (args.length !== count || bits.length < count) return undefined;
    const result = apply(bits, dialect);
    return dialect.conventions.unsignedBits ? unsignedOf(result, dialect) : agreedOn(result, dialect);
  };
}

const bitwise = (fn: BitFunction): Spelling => onBits(2, (bits, dialect) => call(fn, bits, dialect));

/** It fills with zeros, and leaves nothing after a count that is negative or above 63. */
function shift(fn: "shift_left" | "shift_right"): Spelling {
  return onBits(2, ([value, count], dialect) => {
    const f = (name: ScalarFunction, ...args: Expr[]): Expr => call(name, args, dialect);
    const ones = literal(-1, BIGINT);
    const kept =
      fn === "shift_left"
        ? ones
        : f("bits_xor", ones, f("shift_left", literal(-2, BIGINT), f("bits_xor", count, whole(63))));
    const isTooFar = f("or", f("lt", count, whole(0)), f("gt", count, whole(63)));
    return f("bits_and", f(fn, value, count), f("case", isTooFar, whole(0), kept));
  });
}

export const MYSQL_BIT_OPERATORS: Readonly<Record<string, Spelling>> = {
  "&": bitwise("bits_and"),
  "|": bitwise("bits_or"),
  "^": bitwise("bits_xor"),
  "<<": shift("shift_left"),
  ">>": shift("shift_right"),
  "~": onBits(1, ([value], dialect) => call("bits_xor", [value, literal(-1, BIGINT)], dialect)),
};
