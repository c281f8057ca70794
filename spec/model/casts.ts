/**
 * Conversions between types.
 * - To an integer or a decimal with a scale: fraction digits go as the dialect says; overflow is an error.
 * - From text: surrounding spaces are ignored, and what `parseValue` rejects is an error. Where
 *   `integerCast` truncates, text with a fraction converts to an integer too.
 * - To text: `true` or `false` (upper case where the dialect pads CHAR), plain digits, a decimal
 *   with all digits of its scale, or an ISO date. A bounded target cuts it short.
 * - An integer and a timestamp convert as epoch milliseconds, an integer and a boolean as 0 or not.
 */
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import { literal, type Expr } from "./expr.js";
import { DAY_INTERVAL, DECIMAL, isNumeric, TEXT, typeName, type SqlType, type TypeKind } from "./types.js";
import { MS_PER_DAY, parseValue } from "./values.js";

const TARGETS: Readonly<Partial<Record<TypeKind, readonly TypeKind[]>>> = {
  boolean: ["integer", "text"],
  integer: ["boolean", "decimal", "double", "text", "timestamp"],
  decimal: ["integer", "double", "text"],
  double: ["integer", "decimal"],
  text: ["boolean", "integer", "decimal", "double", "date", "time", "timestamp"],
  date: ["timestamp", "text"],
  time: ["text"],
  timestamp: ["date", "time", "integer", "text"],
};

/** PostgreSQL rounds a timestamp to the target's precision. */
function nearestSecond(operand: Expr, type: SqlType): Expr {
  if (type.precision !== 0) throw new UnsupportedError(`CAST to a TIMESTAMP of ${type.precision} digits`);
  const later: Expr = {
    kind: "call",
    fn: "datetime_add",
    args: [operand, literal(500, DAY_INTERVAL)],
    type: operand.type,
  };
  return { kind: "call", fn: "date_trunc", args: [literal("second", TEXT), later], type };
}

/** An explicit CAST. */
export function cast(operand: Expr, type: SqlType, dialect: Dialect): Expr {
  const from = operand.type;
  const unknownDigits = from.kind === "decimal" && from.scale === undefined && type.kind === "text";
  const known = from.kind === "null" || from.kind === type.kind || TARGETS[from.kind]?.includes(type.kind);
  if (operand.kind === "literal" && operand.value === null) return literal(null, type);
  if (!known || unknownDigits) throw new UnsupportedError(`CAST from ${typeName(from)} to ${typeName(type)}`);
  const dropsDigits = (type.precision ?? 3) < Math.min(from.precision ?? 3, 3);
  if (from.kind === "timestamp" && type.kind === "timestamp" && dropsDigits && !dialect.implicitTextCasts) {
    return nearestSecond(operand, type);
  }
  // With no scale to round to, a double stays approximate.
  const unrounded = type.kind === "decimal" && (type.scale === undefined || dialect.decimalCast === "keep");
  return { kind: "cast", operand, type: unrounded && from.kind === "double" ? from : type };
}

/** An implicit conversion to the kind of `type`. It loses nothing, and leaves numbers as they are. */
export function coerce(expr: Expr, type: SqlType, dialect: Dialect): Expr {
  const from = expr.type;
  if (from.kind === type.kind || type.kind === "null" || (isNumeric(from) && isNumeric(type))) return expr;
  if (expr.kind === "literal") {
    if (expr.value === null) return literal(null, type);
    if (from.kind === "date" && type.kind === "timestamp")
      return literal(Number(expr.value) * MS_PER_DAY, type);
    if (from.kind === "text") {
      const value = parseValue(String(expr.value), type);
      if (value !== undefined) return literal(value, type);
      if (!dialect.implicitTextCasts)
        throw new InputError(`'${expr.value}' is not a valid ${typeName(type)}`);
    }
  }
  if (dialect.booleanIsInteger && [from.kind, type.kind].sort().join() === "boolean,integer") {
    return cast(expr, type, dialect);
  }
  const widens = from.kind === "null" || (from.kind === "date" && type.kind === "timestamp");
  const lenient =
    from.kind === "text" || type.kind === "text" || (from.kind === "integer" && type.kind === "timestamp");
  if (!widens && !(lenient && dialect.implicitTextCasts)) {
    throw new InputError(`expected ${typeName(type)} but found ${typeName(from)}`, {}, "Add a CAST");
  }
  const unbounded = type.kind === "text" ? { kind: type.kind } : type.kind === "decimal" ? DECIMAL : type;
  return cast(expr, unbounded, dialect);
}
