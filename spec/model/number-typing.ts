/** The result types of arithmetic. */
import { coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { UnsupportedError } from "./errors.js";
import { literal, type Expr } from "./expr.js";
import { operatingType } from "./operands.js";
import {
  asDecimal,
  BIGINT,
  DECIMAL,
  DOUBLE,
  INTEGER,
  isInterval,
  isNumeric,
  isReal,
  isUnsigned,
  NEAR_DECIMAL,
  UNSIGNED_BIGINT,
  type SqlType,
} from "./types.js";
import { unify, type Typed } from "./unify.js";

const MOST_ROUNDED_DIGITS = 100;
const MOST_ROUNDED_FLOAT_DIGITS = 12;

export function numbers(written: readonly Expr[], dialect: Dialect): Typed {
  const { textOperands, integerArithmetic } = dialect.typing;
  const readsText = textOperands === "widest" && written.some((arg) => arg.type.kind === "text");
  const model = readsText ? DOUBLE : written.find((arg) => isNumeric(arg.type))?.type;
  const fallback = written.every((arg) => arg.type.kind === "null") ? INTEGER : DECIMAL;
  const { args, type } = unify(
    written.map((arg) => coerce(arg, model ?? fallback, dialect)),
    dialect,
  );
  if (type.kind === "integer" && integerArithmetic === "bigint") return { args, type: BIGINT };
  if (isReal(type) && !dialect.typing.realArithmetic) return { args, type: DOUBLE };
  if (type.kind !== "double" || type.coarse) return { args, type };
  return {
    args,
    type:
      operatingType(
        args.map((arg) => arg.type),
        dialect,
      ) ?? type,
  };
}

const isWhole = (type: SqlType): boolean =>
  isUnsigned(type) || type.kind === "integer" || type.kind === "boolean";

/** Its precision is enough for any result. */
function exactArithmetic(
  written: readonly Expr[],
  dialect: Dialect,
  scaleOf: (a: number, b: number) => number,
): Typed {
  const typed = numbers(written, dialect);
  const types = written.map(({ type }) => type);
  if (dialect.conventions.unsignedBits && types.some(isUnsigned) && types.every(isWhole))
    return { ...typed, type: UNSIGNED_BIGINT };
  if (typed.type.kind !== "decimal") return typed;
  const [a, b] = typed.args.map((arg) => asDecimal(arg.type));
  if (a.scale === undefined || b.scale === undefined) return { ...typed, type: DECIMAL };
  const precision = a.precision && b.precision && { precision: a.precision + b.precision };
  return { ...typed, type: { ...DECIMAL, ...precision, scale: scaleOf(a.scale, b.scale) } };
}

export function sum(args: readonly Expr[], dialect: Dialect): Typed {
  return exactArithmetic(args, dialect, Math.max);
}

export function remainder(args: readonly Expr[], dialect: Dialect): Typed {
  const keepsUnsigned = isUnsigned(args[0].type) && isWhole(args[1].type);
  return dialect.values.scalePerValue || keepsUnsigned ? sum(args, dialect) : numbers(args, dialect);
}

export function multiply(args: readonly Expr[], dialect: Dialect): Typed {
  const interval = args.find((arg) => isInterval(arg.type));
  if (interval && args.some((arg) => arg.type.kind === "integer")) return { args, type: interval.type };
  if (interval) throw new UnsupportedError("an interval times a fraction");
  return exactArithmetic(args, dialect, (a, b) => a + b);
}

/** The type of a quotient of exact numbers that is not cut to an integer. */
export function quotientType(dividend: SqlType, divisor: SqlType, dialect: Dialect): SqlType {
  const { quotient } = dialect.values;
  if (quotient === "significant") return DECIMAL;
  const [a, b] = [dividend, divisor]
    .map(asDecimal)
    .map(({ precision, scale }) =>
      precision === undefined || scale === undefined ? undefined : { precision, scale },
    );
  if (quotient === "approximate" || !a || !b)
    return dialect.coarseQuotients ? { ...NEAR_DECIMAL, coarse: true } : NEAR_DECIMAL;
  const scale = quotient(a, b);
  return { kind: "decimal", precision: a.precision - a.scale + b.scale + scale, scale };
}

export function divide(written: readonly Expr[], dialect: Dialect): Typed {
  if (isInterval(written[0].type)) throw new UnsupportedError("division of an interval");
  const { args, type } = numbers(written, dialect);
  const isFraction = type.kind === "integer" && dialect.integerDivision === "real";
  if (isFraction && dialect.values.quotient === "approximate") return { args, type: DOUBLE };
  const exact = isFraction || type.kind === "decimal";
  return { args, type: exact ? quotientType(args[0].type, args[1].type, dialect) : type };
}

/** PostgreSQL has these functions for doubles and decimals only. */
function widened(type: SqlType, dialect: Dialect): SqlType {
  return type.kind !== "decimal" && !type.forDecimal && !dialect.implicitTextCasts ? DOUBLE : type;
}

export function wholeNumber(written: readonly Expr[], dialect: Dialect): Typed {
  const { args, type } = numbers(written, dialect);
  const whole = type.kind === "decimal" && (type.scale !== undefined || dialect.values.scalePerValue);
  return { args, type: whole ? { ...type, scale: 0 } : widened(type, dialect) };
}

export function sign(written: readonly Expr[], dialect: Dialect): Typed {
  return (dialect.typing.roundingKeepsScale ? numbers : wholeNumber)(written, dialect);
}

export function round([value, digits]: readonly Expr[], dialect: Dialect): Typed {
  const places = digits === undefined ? 0 : digits.kind === "literal" ? digits.value : undefined;
  if (typeof places !== "number" || !Number.isInteger(places) || Math.abs(places) > MOST_ROUNDED_DIGITS)
    throw new UnsupportedError("ROUND to a number of digits that is not a small literal");
  const { args, type } = numbers([value], dialect);
  if (type.kind === "double" && (places < 0 || places > MOST_ROUNDED_FLOAT_DIGITS))
    throw new UnsupportedError(`ROUND of a float to ${places} digits`);
  if (dialect.typing.roundingKeepsScale) return { args: [args[0], literal(places, INTEGER)], type };
  const exact = digits && !dialect.implicitTextCasts ? asDecimal(type) : type;
  // Only PostgreSQL adds zeros to reach the digits asked for.
  const most = dialect.values.scalePerValue ? Infinity : (type.scale ?? Infinity);
  const scale = Math.max(Math.min(places, most), 0);
  let result = widened(exact, dialect);
  if (result.precision !== undefined) result = { ...result, precision: result.precision + scale + 1, scale };
  else if (result.kind === "decimal" && dialect.values.scalePerValue) result = { ...result, scale };
  return { args: [args[0], literal(places, INTEGER)], type: result };
}

/** SQRT, LN, LOG10, EXP and POWER. */
export function realFunction(written: readonly Expr[], dialect: Dialect): Typed {
  const args = written.map((arg) => coerce(arg, DOUBLE, dialect));
  const ofDecimals = operatingType(
    args.map(({ type }) => type),
    dialect,
  );
  const decimal = dialect.values.decimalMath && (ofDecimals?.kind === "decimal" || ofDecimals?.forDecimal);
  return { args, type: decimal ? NEAR_DECIMAL : DOUBLE };
}
