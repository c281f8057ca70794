/**
 * Conversions between types.
 * - To an integer or a decimal with a scale: fraction digits go as the dialect says; overflow is an error.
 * - From text: surrounding spaces are ignored, and what `readText` rejects is an error. Where
 *   `integerCast` truncates, text with a fraction converts to an integer too.
 * - To text: `true` or `false` (upper case where the dialect pads CHAR), plain digits, a decimal
 *   with all digits of its scale, or an ISO date. A bounded target cuts it short.
 * - To a time or timestamp of fewer fraction digits: as the dialect's `timeCast` says.
 * - An integer and a timestamp convert as epoch milliseconds, an integer and a boolean as 0 or not.
 */
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import { parseScaled } from "./exact.js";
import { literal, type Expr } from "./expr.js";
import { intervalFromText } from "./interval-literals.js";
import { asGuess, jsonCast } from "./json-typing.js";
import { isJson } from "./json-values.js";
import { nestedCast } from "./nested-casts.js";
import { isSurelyInvalid, readText } from "./text-forms.js";
import {
  asDecimal,
  DECIMAL,
  isInterval,
  isNumeric,
  isUuid,
  INTEGER,
  NEAR_DECIMAL,
  typeName,
  type SqlType,
  type TypeKind,
} from "./types.js";
import { guessedAs } from "./unknown-functions.js";
import { MS_PER_DAY } from "./values.js";

const TARGETS: Readonly<Partial<Record<TypeKind, readonly TypeKind[]>>> = {
  boolean: ["integer", "text"],
  integer: ["boolean", "decimal", "double", "text", "timestamp"],
  decimal: ["integer", "double", "text"],
  double: ["integer", "decimal", "text"],
  text: ["boolean", "integer", "decimal", "double", "date", "time", "timestamp"],
  date: ["timestamp", "text"],
  time: ["text"],
  timestamp: ["date", "time", "integer", "text"],
};

function hasKnownText({ kind, scale, forDecimal }: SqlType, { values }: Dialect): boolean {
  if (kind === "double") return values.textForms === "postgres" && !forDecimal;
  return kind !== "decimal" || scale !== undefined || values.scalePerValue;
}

/** An explicit CAST. */
export function cast(written: Expr, type: SqlType, dialect: Dialect): Expr {
  const operand = guessedAs(written, type);
  const from = operand.type;
  const known = from.kind === "null" || from.kind === type.kind || TARGETS[from.kind]?.includes(type.kind);
  if (operand.kind === "literal" && operand.value === null) return literal(null, type);
  if (from.kind !== "null" && (isJson(from) || isJson(type))) return jsonCast(operand, type, dialect);
  if (type.members) return nestedCast(operand, type, dialect);
  if (!known || (type.kind === "text" && !hasKnownText(from, dialect)))
    throw new UnsupportedError(`CAST from ${typeName(from)} to ${typeName(type)}`);
  // With no scale to round to, a double stays approximate.
  const unrounded =
    type.kind === "decimal" &&
    (type.scale === undefined || (dialect.decimalCast === "keep" && type.scale > 0));
  if (unrounded && from.kind === "double")
    return { kind: "cast", operand, type: from.forDecimal ? from : NEAR_DECIMAL };
  const keepsScale = type.kind === "decimal" && type.scale === undefined && dialect.values.scalePerValue;
  const scale = keepsScale ? ownScale(operand) : undefined;
  return { kind: "cast", operand, type: scale === undefined ? type : { ...type, scale } };
}

/** The scale that every value of the expression has as a decimal, if one does. */
function ownScale(expr: Expr): number | undefined {
  const isText = expr.kind === "literal" && expr.type.kind === "text";
  return isText ? parseScaled(String(expr.value).trim())?.scale : asDecimal(expr.type).scale;
}

/** A text that stands for a decimal or a time has the digits that it is written with. */
function literalType(text: Expr, type: SqlType): SqlType {
  if (type.kind === "decimal") return { ...DECIMAL, scale: ownScale(text) };
  return type.precision === undefined ? type : { ...type, precision: undefined };
}

function intervalOfKind(text: string, type: SqlType): Expr {
  const interval = intervalFromText(text);
  if (interval.type.kind !== type.kind) throw new UnsupportedError(`'${text}' as an ${typeName(type)}`);
  return interval;
}

export function unmodelledConversion(a: SqlType, b: SqlType): UnsupportedError {
  return new UnsupportedError(
    `an implicit conversion between ${typeName(a)} and ${typeName(b)}`,
    {},
    "Add a CAST",
  );
}

/** An implicit conversion to the kind of `type`. It loses nothing, and leaves numbers as they are. */
export function coerce(written: Expr, type: SqlType, dialect: Dialect): Expr {
  if (isJson(type) && written.type.kind === "text") return cast(written, type, dialect);
  const staysJson = isJson(type) || type.kind === "text" || type.kind === "null";
  const expr = guessedAs(staysJson ? written : asGuess(written), type);
  const from = expr.type;
  const readsUuid = isUuid(type) && !isUuid(from) && expr.kind === "literal" && from.kind === "text";
  if ((from.kind === type.kind && !readsUuid) || type.kind === "null" || (isNumeric(from) && isNumeric(type)))
    return expr;
  if (expr.kind === "literal") {
    if (expr.value === null) return literal(null, type);
    if (from.kind === "date" && type.kind === "timestamp")
      return literal(Number(expr.value) * MS_PER_DAY, type);
    if (from.kind === "text") {
      const text = String(expr.value);
      if (isInterval(type)) return intervalOfKind(text, type);
      // Only PostgreSQL drops a time of day from a text that meets a DATE.
      const isCut = type.kind === "date" && dialect.implicitTextCasts && text.includes(":");
      const value = isCut ? undefined : readText(text, type, dialect.values);
      if (value !== undefined) return literal(value, literalType(expr, type));
      if (!dialect.implicitTextCasts && !isSurelyInvalid(text, type))
        throw new UnsupportedError(`'${text}' as a ${typeName(type)}`);
      if (!dialect.implicitTextCasts)
        throw new InputError(`'${expr.value}' is not a valid ${typeName(type)}`);
    }
  }
  if (dialect.booleanIsInteger && [from.kind, type.kind].sort().join() === "boolean,integer") {
    return cast(expr, type, dialect);
  }
  if (dialect.booleanIsInteger && from.kind === "boolean" && isNumeric(type))
    return cast(expr, INTEGER, dialect);
  const widens = from.kind === "null" || (from.kind === "date" && type.kind === "timestamp");
  const lenient =
    from.kind === "text" || type.kind === "text" || (from.kind === "integer" && type.kind === "timestamp");
  if (!widens && !(lenient && dialect.implicitTextCasts)) {
    // PostgreSQL may take a TIME as an interval.
    const isOpen = from.kind === "opaque" || from.kind === "time" || from.guessed || type.guessed;
    if (dialect.typing.convertsAnything || isOpen) throw unmodelledConversion(from, type);
    throw new InputError(`expected ${typeName(type)} but found ${typeName(from)}`, {}, "Add a CAST");
  }
  const unbounded = type.kind === "text" ? { kind: type.kind } : type.kind === "decimal" ? DECIMAL : type;
  return cast(expr, unbounded, dialect);
}
