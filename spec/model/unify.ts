/** Brings expressions to one type. */
import { coerce, unmodelledConversion } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import type { Expr } from "./expr.js";
import { asGuess } from "./json-typing.js";
import { isJson } from "./json-values.js";
import { ANY_CHAR } from "./operands.js";
import type { ScalarFunction } from "./scalar-functions.js";
import {
  asDecimal,
  commonType,
  DECIMAL,
  DOUBLE,
  isNumeric,
  isReal,
  isUuid,
  NULL_TYPE,
  TEXT,
  TIMESTAMP,
  typeName,
  type SqlType,
} from "./types.js";
import { parseValue } from "./values.js";
import { guessedAs } from "./unknown-functions.js";

export interface Typed {
  readonly args: readonly Expr[];
  readonly type: SqlType;
  /** Set when the arguments select another function, as a date does for `add`. */
  readonly fn?: ScalarFunction;
}

/** The type of a value that is now of one type and now of the other. */
export function sharedType(a: SqlType, b: SqlType, { values, typing }: Dialect): SqlType | undefined {
  const common = commonType(a, b);
  if (a.kind === "null" || b.kind === "null") return common;
  if (common && isReal(common) && a.kind !== b.kind && !typing.realArithmetic) return DOUBLE;
  if (common?.kind === "decimal" && values.scalePerValue && asDecimal(a).scale !== asDecimal(b).scale)
    return DECIMAL;
  if (common?.kind !== "text" || !values.blankPadded || isUuid(common)) return common;
  // The first decides between CHAR, VARCHAR and TEXT, and no value changes its length.
  if (a.fixed) return b.fixed && a.length === b.length ? a : ANY_CHAR;
  return a.varying || a.length !== undefined ? { ...common, fixed: false, varying: true } : TEXT;
}

/** A type that the engine may convert in ways that the model does not know. */
const isUnread = (type: SqlType): boolean => type.kind === "opaque" && !isJson(type);

function meet(a: SqlType, b: SqlType, dialect: Dialect): SqlType {
  const common = sharedType(a, b, dialect);
  if (common) return common;
  const kinds = [a.kind, b.kind].sort().join();
  if (dialect.implicitTextCasts && kinds === "integer,timestamp") return TIMESTAMP;
  const other = a.kind === "boolean" ? b : b.kind === "boolean" ? a : undefined;
  if (dialect.booleanIsInteger && other && isNumeric(other)) return other;
  if (dialect.typing.convertsAnything) throw unmodelledConversion(a, b);
  if (/^dayInterval,(monthInterval|time)$/.test(kinds) || [a, b].some(isUnread))
    throw new UnsupportedError(`${typeName(a)} beside ${typeName(b)}`);
  throw new InputError(`${typeName(a)} and ${typeName(b)} cannot be matched`, {}, "Add a CAST");
}

/** The type in which text meets `type`. A literal that is a value of `type` is just that. */
function typeWithText(type: SqlType, exprs: readonly Expr[], dialect: Dialect): SqlType {
  const widest = isNumeric(type) ? DOUBLE : type.kind === "date" ? TIMESTAMP : type;
  const needsWidest = (expr: Expr): boolean =>
    expr.type.kind === "text" &&
    (expr.kind === "literal"
      ? String(expr.value).includes(":") || parseValue(String(expr.value), type) === undefined
      : isNumeric(type));
  return dialect.typing.textOperands === "widest" && exprs.some(needsWidest) ? widest : type;
}

/** As the branches of CASE or UNION need. Text gives way to other types, and a literal to other text. */
export function unify(alternatives: readonly Expr[], dialect: Dialect): Typed {
  const meetsJson = ({ type }: Expr): boolean =>
    type.guessed === true || /^(opaque|text|null)$/.test(type.kind);
  const written = alternatives.every(meetsJson) ? alternatives : alternatives.map(asGuess);
  const known = written.filter(({ type }) => !type.guessed && type.kind !== "null");
  const guess = known.length > 0 && written.some(({ type }) => type.guessed) && unify(known, dialect).type;
  const exprs = guess ? written.map((expr) => guessedAs(expr, guess)) : written;
  const typed = exprs.filter(({ type }) => isUuid(type) || (type.kind !== "text" && type.kind !== "null"));
  const typeOf = (some: readonly Expr[]): SqlType =>
    some.reduce((soFar, { type }) => meet(soFar, type, dialect), NULL_TYPE);
  const isLiteral = (expr: Expr): number => Number(dialect.values.blankPadded && expr.kind === "literal");
  const wanted =
    typed.length > 0
      ? typeWithText(typeOf(typed), exprs, dialect)
      : typeOf(exprs.toSorted((a, b) => isLiteral(a) - isLiteral(b)));
  const args = exprs.map((expr) => coerce(expr, wanted, dialect));
  // A text that became a decimal has a scale of its own.
  return { args, type: wanted.kind === "decimal" ? typeOf(args) : wanted };
}
