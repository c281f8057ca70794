/** The types of the functions of JSON, and what becomes of a document that meets any other function. */
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import { literal, type Expr } from "./expr.js";
import { heldJson, isJson } from "./json-values.js";
import { ELEMENT_HOLDERS, type JsonFunction } from "./library-functions.js";
import type { ScalarFunction } from "./scalar-functions.js";
import { sameType, TEXT, typeName, type SqlType, type TypeKind } from "./types.js";
import type { Signature } from "./typing.js";
import type { Typed } from "./unify.js";
import { strictly, unknownCall } from "./unknown-functions.js";
import { valueText } from "./values.js";

const EQUALITIES: readonly ScalarFunction[] = ["eq", "ne", "is_distinct", "is_not_distinct", "nullif"];
const PASSES_ON = /^(json_\w+|is_(not_)?null|case|coalesce|unknown|volatile)$/;

const isDocument = ({ type }: Expr): boolean => isJson(type);

function ofDocument(others: readonly TypeKind[], result?: SqlType): Signature {
  const typed = (args: readonly Expr[]): Typed => {
    const [document, ...rest] = args;
    const holders = rest.at(1);
    const fits =
      isDocument(document) &&
      rest.every(({ type }, index) => type.kind === others[index]) &&
      (!holders || ELEMENT_HOLDERS.some((word) => holders.kind === "literal" && holders.value === word));
    if (!fits) throw new InputError("the function cannot take these arguments");
    return { args, type: result ?? document.type };
  };
  return [others.length + 1, others.length + 1, typed];
}

export const JSON_SIGNATURES: Readonly<Record<JsonFunction, Signature>> = {
  json_member: ofDocument(["text"]),
  json_element: ofDocument(["integer", "text"]),
  json_unquoted: ofDocument([], TEXT),
  json_written: ofDocument([], TEXT),
  json_kind: ofDocument([], TEXT),
};

/** A text as a document. PostgreSQL's JSON keeps its spelling, so there it must be the held one. */
export function documentOf(text: string, type: SqlType, { conventions }: Dialect): Expr | undefined {
  const held = heldJson(text);
  const keepsSpelling = conventions.postgresRules && type.name === "JSON";
  return held === undefined || (keepsSpelling && held !== text) ? undefined : literal(held, type);
}

/** A cast from or to JSON. */
export function jsonCast(operand: Expr, type: SqlType, dialect: Dialect): Expr {
  if (sameType(operand.type, type)) return operand;
  if (isDocument(operand) && !isJson(type)) {
    const isWhole = type.kind === "text" && type.length === undefined && !type.name;
    return isWhole
      ? { kind: "call", fn: "json_written", args: [operand], type: TEXT }
      : strictly(unknownCall(`json as ${type.kind}`, [operand, literal(typeName(type), TEXT)], type));
  }
  if (operand.kind !== "literal" || operand.type.kind !== "text")
    return strictly(unknownCall(`as ${typeName(type)}`, [operand], type));
  const text = String(operand.value);
  const document = documentOf(text, type, dialect);
  if (!document) throw new UnsupportedError(`'${text.slice(0, 40)}' as ${typeName(type)}`);
  return document;
}

/** What an engine makes of a document as a number, or in an order, is left to an unknown function. */
export function asGuess(expr: Expr): Expr {
  return isDocument(expr) ? strictly(unknownCall("json as scalar", [expr])) : expr;
}

/** PostgreSQL reads a text constant as a document, and MySQL as one that is just that text. */
function comparand(expr: Expr, type: SqlType, dialect: Dialect): Expr | undefined {
  if (sameType(expr.type, type) || expr.type.kind === "null") return expr;
  if (expr.kind !== "literal" || expr.value === null) return undefined;
  const text = valueText(expr.value, expr.type);
  if (dialect.conventions.postgresRules)
    return expr.type.kind === "text" ? documentOf(text, type, dialect) : undefined;
  if (expr.type.kind === "text") return documentOf(JSON.stringify(text), type, dialect);
  return /^(integer|decimal)$/.test(expr.type.kind) ? documentOf(text, type, dialect) : undefined;
}

/** The arguments of a call, of which some may be documents. */
export function jsonOperands(fn: ScalarFunction, args: readonly Expr[], dialect: Dialect): readonly Expr[] {
  const type = args.find(isDocument)?.type;
  if (!type || PASSES_ON.test(fn)) return args;
  const compared = EQUALITIES.includes(fn) ? args.flatMap((arg) => comparand(arg, type, dialect) ?? []) : [];
  return compared.length === args.length ? compared : args.map(asGuess);
}
