/** Constants, and casts, which PostgreSQL's grammar also uses for typed literals. */
import type { A_Const, Node, TypeName } from "libpg-query";
import { cast } from "../../../model/casts.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { FALSE, literal, TRUE, type Expr, type Literal } from "../../../model/expr.js";
import { sessionValue } from "../../../model/session.js";
import {
  BIGINT,
  DOUBLE,
  INTEGER,
  isDatetime,
  NULL_TYPE,
  TEXT,
  typeName,
  type SqlType,
} from "../../../model/types.js";
import { DECIMAL_DIGITS, exactInteger, parseDecimal, parseValue } from "../../../model/values.js";
import { namedType, opaqueType } from "./type-names.js";
import { intervalFromText } from "./intervals.js";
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

/** `1.5e2` as `150`, if the exponent is small enough for an exact value. */
function withoutExponent(text: string): string {
  const parts = /^(-?)(\d*)\.?(\d*)e([+-]?\d{1,2})$/i.exec(text);
  if (!parts) return text;
  const digits = parts[2] + parts[3];
  const point = parts[2].length + Number(parts[4]);
  if (point <= 0) return `${parts[1]}0.${"0".repeat(-point)}${digits}`;
  return `${parts[1]}${digits.slice(0, point).padEnd(point, "0")}.${digits.slice(point)}`;
}

function numberLiteral(text: string, { conventions }: Context): Literal {
  if (/^-?\d{1,19}$/.test(text)) {
    const value = BigInt(text);
    const fits = (bits: number): boolean => BigInt.asIntN(bits, value) === value;
    if (fits(64)) return literal(exactInteger(value), fits(32) ? INTEGER : BIGINT);
  }
  const scientific = /e/i.test(text);
  const plain = conventions.postgresRules ? withoutExponent(text) : text;
  const exact = parseDecimal(plain);
  if (exact !== undefined) {
    const [whole, fraction = ""] = plain.replace(/^-?0*/, "").split(".");
    const precision = Math.max(whole.length + fraction.length, 1);
    return literal(exact, { kind: "decimal", precision, scale: fraction.length });
  }
  if (scientific && Number.isFinite(Number(text))) return literal(Number(text) + 0, DOUBLE);
  throw new UnsupportedError(`the number ${text.slice(0, 40)}, which has more than ${DECIMAL_DIGITS} digits`);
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
  if (type.arrayBounds) return opaqueType(`${name} array`);
  const modifiers = (type.typmods ?? []).map((node) => {
    const modifier = integerConstant(node);
    if (modifier === undefined) throw new InputError(`the size of ${name.toUpperCase()} must be an integer`);
    return modifier;
  });
  // CHAR alone is CHAR(1), but not in MySQL, and `bpchar` has no limit.
  const implied = (type.typmods ?? []).every((node) => "A_Const" in node && (node.A_Const.location ?? 0) < 0);
  if (name === "bpchar" && implied && (context.conventions.mysqlText || modifiers.length === 0)) return TEXT;
  return namedType(name, modifiers, context.conventions);
}

export function bindCast(operand: Expr, target: TypeName, context: Context): Expr {
  const name = context.source.lastName(target.names);
  const text = operand.kind === "literal" && typeof operand.value === "string" ? operand.value : undefined;
  if (name === "interval") {
    if (text === undefined || target.typmods) throw new UnsupportedError("CAST to INTERVAL");
    return intervalFromText(text);
  }
  const type = bindType(name, target, context);
  if (type.kind === "opaque") throw new UnsupportedError(`CAST to ${typeName(type)}`);
  if (text !== undefined && (isDatetime(type) || type.kind === "time")) {
    const value = parseValue(text, type);
    if (value === undefined) {
      // Other engines read more forms than ISO's, or give NULL.
      const Refusal = context.conventions.postgresRules ? InputError : UnsupportedError;
      throw new Refusal(
        `'${text}' is not a valid ${typeName(type)}`,
        {},
        "Write it as in 2024-01-31 23:59:59",
      );
    }
    return literal(value, type);
  }
  return cast(operand, type, context.dialect);
}
