/** Engines' functions and operators of JSON, in terms of the model's. */
import type { Dialect } from "./dialect.js";
import { literal, type Expr } from "./expr.js";
import { isJson } from "./json-values.js";
import type { ElementHolders } from "./library-functions.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { arrayOf } from "./nested-types.js";
import { unpack } from "./nested-values.js";
import { INTEGER, TEXT } from "./types.js";
import { call } from "./typing.js";
import { strictly, unknownCall } from "./unknown-functions.js";
import { parseValue, type Value } from "./values.js";

const MAX_PATH_STEPS = 16;
/** A step that may be a name or an index doubles the expression. */
const MAX_NUMERAL_STEPS = 4;
const MYSQL_STEP = /\.([a-z_$][\w$]*)|\."([^"\\]*)"|\[(\d{1,9})\]/giy;

const member = (document: Expr, key: string, dialect: Dialect): Expr =>
  call("json_member", [document, literal(key, TEXT)], dialect);

const element = (document: Expr, index: Expr, holders: ElementHolders, dialect: Dialect): Expr =>
  call("json_element", [document, index, literal(holders, TEXT)], dialect);

const textOf = (expr: Expr | undefined): string | undefined =>
  expr?.kind === "literal" && expr.type.kind === "text" && expr.value !== null
    ? String(expr.value)
    : undefined;

/** `count` includes the document. */
const ofDocument =
  (count: number | undefined, spelling: Spelling): Spelling =>
  (args, dialect) =>
    args.length === (count ?? Math.max(args.length, 2)) && isJson(args[0].type)
      ? spelling(args, dialect)
      : undefined;

const step: Spelling = ofDocument(2, ([document, key], dialect) => {
  if (key.type.kind === "text") return call("json_member", [document, key], dialect);
  if (key.type.kind !== "integer" || key.type.guessed) return undefined;
  return element(document, key, document.type.name === "JSONB" ? "scalars" : "arrays", dialect);
});

/** A numeral is an index in an array, and a name in an object. */
function along(document: Expr, path: readonly (Value | undefined)[], dialect: Dialect): Expr | undefined {
  const keys = path.filter((key) => typeof key === "string");
  const numerals = keys.filter((key) => /^\s*[+-]?\d+$/.test(key));
  const isPlain = numerals.length <= MAX_NUMERAL_STEPS && numerals.every((key) => /^\d{1,9}$/.test(key));
  if (!isPlain || keys.length < path.length || keys.length > MAX_PATH_STEPS) return undefined;
  return keys.reduce((parent, key) => {
    const named = member(parent, key, dialect);
    if (!numerals.includes(key)) return named;
    return call(
      "coalesce",
      [named, element(parent, literal(Number(key), INTEGER), "arrays", dialect)],
      dialect,
    );
  }, document);
}

const listedPath: Spelling = ofDocument(2, ([document, path], dialect) => {
  if (path.kind === "call" && path.fn === "array") return along(document, path.args.map(textOf), dialect);
  const keys = parseValue(textOf(path) ?? "", arrayOf(TEXT));
  return typeof keys === "string" ? along(document, unpack(keys, arrayOf(TEXT)), dialect) : undefined;
});

const spreadPath: Spelling = ofDocument(undefined, ([document, ...path], dialect) =>
  along(document, path.map(textOf), dialect),
);

/** In PostgreSQL, JSON's null has no text. */
const asText =
  (pick: Spelling): Spelling =>
  (args, dialect) => {
    const part = pick(args, dialect);
    const present = part && call("nullif", [part, literal("null", part.type)], dialect);
    return present && call("json_unquoted", [present], dialect);
  };

/** A path of names and indexes alone, such as `$.a[0]`. */
const mysqlPath: Spelling = ofDocument(2, ([document, path], dialect) => {
  const text = textOf(path) ?? "";
  const steps = [...text.slice(1).matchAll(MYSQL_STEP)];
  if (`$${steps.map(([whole]) => whole).join("")}` !== text || steps.length > MAX_PATH_STEPS)
    return undefined;
  return steps.reduce(
    (parent, [, bare, quoted, index]) =>
      index === undefined
        ? member(parent, bare ?? quoted, dialect)
        : element(parent, literal(Number(index), INTEGER), "anything", dialect),
    document,
  );
});

const kind: Spelling = ofDocument(1, (args, dialect) => call("json_kind", args, dialect));

/** Of documents, these operators give one. Which, relcheck does not know. */
const unknownDocument =
  (operator: string): Spelling =>
  (args) => {
    const type = args.find((arg) => arg.type.name === "JSONB")?.type;
    const meetsText =
      operator === "||" && args.some((arg) => arg.type.kind === "text" && arg.kind !== "literal");
    return type && args.length === 2 && !meetsText ? strictly(unknownCall(operator, args, type)) : undefined;
  };

export const JSON_SPELLINGS: Spellings = {
  postgres: {
    "->": step,
    "->>": asText(step),
    "#>": listedPath,
    "#>>": asText(listedPath),
    json_extract_path: spreadPath,
    jsonb_extract_path: spreadPath,
    json_extract_path_text: asText(spreadPath),
    jsonb_extract_path_text: asText(spreadPath),
    "||": unknownDocument("||"),
    "-": unknownDocument("-"),
    json_typeof: kind,
    jsonb_typeof: kind,
  },
  calcite: {},
  mysql: {
    json_extract: mysqlPath,
    json_unquote: ofDocument(1, (args, dialect) => call("json_unquoted", args, dialect)),
  },
};
