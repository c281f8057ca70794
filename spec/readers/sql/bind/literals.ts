/** Constants, and casts, which PostgreSQL's grammar also uses for typed literals. */
import type { A_Const, Node, TypeName } from "libpg-query";
import { cast, coerce } from "../../../model/casts.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { fromScaled, parseScaled } from "../../../model/exact.js";
import { FALSE, literal, TRUE, type Expr, type Literal } from "../../../model/expr.js";
import { isPostgresInstant } from "../../../model/instants.js";
import { isJson } from "../../../model/json-values.js";
import { libraryCall } from "../../../model/library-spellings.js";
import { arrayOf, canNest } from "../../../model/nested-types.js";
import { ANY_CHAR } from "../../../model/operands.js";
import { sessionValue } from "../../../model/session.js";
import { isSurelyInvalid, plainDigits, readText } from "../../../model/text-forms.js";
import {
  BIGINT,
  DECIMAL,
  DOUBLE,
  INTEGER,
  isDatetime,
  isInterval,
  isNumeric,
  isUuid,
  NULL_TYPE,
  TEXT,
  TIMESTAMP,
  typeName,
  UNSIGNED_BIGINT,
  type SqlType,
} from "../../../model/types.js";
import { ANY_INTERVAL } from "../../../model/time-functions.js";
import { orUnknown, strictly, unknownCall } from "../../../model/unknown-functions.js";
import { bitsOf, checkedUnsigned, unsignedOf } from "../../../model/unsigned.js";
import { exactInteger, parseValue } from "../../../model/values.js";
import { is } from "../text/tokens.js";
import { namedType, opaqueType } from "./type-names.js";
import { intervalFromText } from "../../../model/interval-literals.js";
import type { Context } from "./scope.js";

export const NULL: Literal = literal(null, NULL_TYPE);

export const integerLiteral = (value: number): Literal => literal(value, INTEGER);

export function stringLiteral(text: string, { conventions }: Context): Literal {
  return literal(
    text,
    conventions.calciteShapes ? { kind: "text", length: [...text].length, fixed: true } : TEXT,
  );
}

export function sessionLiteral(name: string, context: Context): Literal {
  const fixed = sessionValue(name);
  if (fixed === undefined) throw new UnsupportedError(name.toUpperCase());
  context.sessionValues.add(fixed.doubt);
  return fixed.value;
}

function numberLiteral(written: string, { conventions }: Context): Literal {
  const text = plainDigits(written);
  if (/^-?\d{1,20}$/.test(text)) {
    const value = BigInt(text);
    const fits = (bits: number): boolean => BigInt.asIntN(bits, value) === value;
    if (fits(64)) return literal(exactInteger(value), fits(32) ? INTEGER : BIGINT);
    if (conventions.unsignedBits && BigInt.asUintN(64, value) === value)
      return literal(value, UNSIGNED_BIGINT);
  }
  const isFloat = /e/i.test(text) && !conventions.postgresRules;
  if (isFloat && Number.isFinite(Number(text))) return literal(Number(text) + 0, DOUBLE);
  const exact = isFloat ? undefined : parseScaled(text);
  if (!exact) throw new UnsupportedError(`the number ${text.slice(0, 40)}, which has too many digits`);
  const { units, scale } = exact;
  const precision = Math.max(String(units).replace("-", "").length, scale);
  return literal(fromScaled(units, scale), { kind: "decimal", precision, scale });
}

export function bindConstant(constant: A_Const, context: Context): Literal {
  // The syntax tree leaves out zero and false.
  if (constant.ival) return integerLiteral(constant.ival.ival ?? 0);
  if (constant.boolval) return constant.boolval.boolval ? TRUE : FALSE;
  if (constant.fval) return numberLiteral(constant.fval.fval ?? "0", context);
  if (constant.sval) return stringLiteral(context.source.name(constant.sval.sval).text, context);
  return NULL;
}

/** The value of an integer constant of the syntax tree, such as a position in ORDER BY. */
export function integerConstant(node: Node): number | undefined {
  return "A_Const" in node && node.A_Const.ival ? (node.A_Const.ival.ival ?? 0) : undefined;
}

function bindType(name: string, type: TypeName, context: Context): SqlType {
  if (type.arrayBounds) {
    const element = bindType(name, { ...type, arrayBounds: undefined }, context);
    return type.arrayBounds.length === 1 && canNest(element) ? arrayOf(element) : opaqueType(`${name} array`);
  }
  const struct = context.catalog.structTypes?.get(name);
  if (struct) return struct;
  const modifiers = (type.typmods ?? []).map((node) => {
    const modifier = integerConstant(node);
    if (modifier === undefined) throw new InputError(`the size of ${name.toUpperCase()} must be an integer`);
    return modifier;
  });
  // CHAR alone is CHAR(1), but not in MySQL, and `bpchar` has no limit.
  const implied = (type.typmods ?? []).every((node) => "A_Const" in node && (node.A_Const.location ?? 0) < 0);
  if (name === "bpchar" && modifiers.length === 0 && context.dialect.values.blankPadded) return ANY_CHAR;
  if (name === "bpchar" && implied && (context.conventions.mysqlText || modifiers.length === 0)) return TEXT;
  // The grammar has renamed these as PostgreSQL would have them.
  const written = context.source.tokenAt(type.location).text.toLowerCase();
  const isBareFloat = written === "real" || (written === "float" && name === "float8");
  const named = namedType(isBareFloat ? written : name, modifiers, context.conventions);
  // A typed literal keeps the digits that it is written with.
  const { source, dialect } = context;
  const isCast = is(source.tokens[source.indexAt(type.location) - 1], "as");
  const isWhole =
    isCast && dialect.timestampDigits === 0 && (named.kind === "timestamp" || named.kind === "time");
  return isWhole ? { precision: 0, ...named } : named;
}

export function bindCast(operand: Expr, target: TypeName, context: Context): Expr {
  const name = context.source.lastName(target.names);
  const text =
    operand.kind === "literal" && operand.type.kind === "text" && operand.value !== null
      ? String(operand.value)
      : undefined;
  if (name === "interval") {
    if (target.typmods) throw new UnsupportedError("CAST to INTERVAL with fields or a precision");
    if (text !== undefined) return intervalFromText(text);
    return isInterval(operand.type)
      ? operand
      : strictly(unknownCall("cast as interval", [operand], ANY_INTERVAL));
  }
  const { dialect } = context;
  if (
    dialect.conventions.unsignedBits &&
    (name === "unsigned" || (name === "signed" && operand.type.unsigned))
  ) {
    const bits = bitsOf(operand, dialect);
    if (!bits) return strictly(unknownCall("cast as unsigned", [operand], UNSIGNED_BIGINT));
    return name === "signed" ? bits : unsignedOf(bits, dialect);
  }
  const type = bindType(name, target, context);
  if (type.kind === "opaque" && !isJson(type)) throw new UnsupportedError(`CAST to ${typeName(type)}`);
  const [, clock, zone] = (type.zoned && /^(\S+ [\d:.]+) ([a-z][\w/+-]*)$/i.exec(text ?? "")) || [];
  const local = clock === undefined ? undefined : parseValue(clock, TIMESTAMP);
  const inZone =
    local !== undefined &&
    !/^(z|utc)$/i.test(zone) &&
    libraryCall("timezone", [literal(zone, TEXT), literal(local, TIMESTAMP)], context.dialect);
  if (inZone) return cast(inZone, type, context.dialect);
  if (text !== undefined && (isDatetime(type) || type.kind === "time")) {
    const value = parseValue(text, type);
    if (value === undefined || (isPostgresInstant(text) && !context.conventions.postgresRules)) {
      // Other engines read more forms than ISO's, or give NULL.
      const Refusal =
        context.conventions.postgresRules && isSurelyInvalid(text, type) ? InputError : UnsupportedError;
      throw new Refusal(
        `'${text}' is not a valid ${typeName(type)}`,
        {},
        "Write it as in 2024-01-31 23:59:59",
      );
    }
    const whole = literal(value, { ...type, precision: undefined });
    // An engine that keeps a column's digits still holds none beyond the millisecond.
    const { precision = context.dialect.values.timeCast === "keep" ? 3 : Infinity } = type;
    const isCut = (/\.(\d*[1-9])/.exec(text)?.[1].length ?? 0) > precision;
    return isCut ? cast(whole, { ...type, precision }, context.dialect) : literal(value, type);
  }
  // PostgreSQL reads such a literal before it runs anything.
  const isRead =
    text !== undefined && context.conventions.postgresRules && (isNumeric(type) || type.kind === "boolean");
  if (
    isRead &&
    readText(text, type.kind === "decimal" ? DECIMAL : type, context.dialect.values) === undefined &&
    isSurelyInvalid(text, type)
  )
    throw new InputError(`'${text}' is not a valid ${typeName(type)}`);
  if (type.unsigned && operand.type.kind !== "null") return checkedUnsigned(operand, type, dialect);
  if (text !== undefined && isUuid(type)) return coerce(operand, type, context.dialect);
  const known = (): Expr => cast(operand, type, dialect);
  const mayBeUnknown = dialect.conventions.postgresRules && !type.members && !isJson(type);
  return mayBeUnknown ? orUnknown(known, `cast as ${typeName(type)}`, [operand], type) : known();
}
