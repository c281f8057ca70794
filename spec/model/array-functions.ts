/** Engines' functions and operators of arrays, in terms of the model's. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { UnsupportedError } from "./errors.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { arrayOf, memberAt } from "./nested-types.js";
import { NEGATED, type ComparisonFunction, type ScalarFunction } from "./scalar-functions.js";
import { INTEGER, NULL_TYPE, TEXT } from "./types.js";
import { call, unify } from "./typing.js";
import { unknownCall } from "./unknown-functions.js";
import { fieldNamed } from "./unnest.js";

const isArray = (expr: Expr | undefined): boolean => expr?.type.kind === "array" && !expr.type.form;
const isUntyped = (expr: Expr): boolean =>
  expr.type.kind === "null" || (expr.kind === "literal" && expr.type.kind === "text");
const isTexts = (expr: Expr): boolean => isArray(expr) && memberAt(expr.type).type.kind === "text";
const isConstant = (expr: Expr, value: number): boolean => expr.kind === "literal" && expr.value === value;
const NULL = literal(null, NULL_TYPE);

/** An array of one value, in a type that the elements of `array` can meet. */
function alone(value: Expr, array: Expr, dialect: Dialect): Expr {
  const element: Expr = { kind: "column", id: 0, type: memberAt(array.type).type };
  return call("array", unify([value, element], dialect).args.slice(0, 1), dialect);
}

/** `value[index]`. Of a multiset, of JSON or of Pinot's multi-value column it is an unknown function. */
export function subscripted(value: Expr, index: Expr, dialect: Dialect): Expr {
  const { pinotFunctions } = dialect.conventions;
  if (value.type.form === "map" && !pinotFunctions) return call("map_value", [value, index], dialect);
  const isName = index.kind === "literal" && index.type.kind === "text";
  const field = isName ? fieldNamed(value, String(index.value), dialect) : undefined;
  const isKnown = value.type.members && !value.type.form && !isName && !pinotFunctions;
  return field ?? (isKnown ? call("item", [value, index], dialect) : unknownCall("item", [value, index]));
}

/** `value < ANY (array)`, or ALL. */
export function quantifiedOverArray(
  quantifier: "any" | "all",
  comparison: ComparisonFunction,
  [value, written]: readonly Expr[],
  dialect: Dialect,
): Expr {
  if (!isArray(written) && !dialect.conventions.postgresRules)
    throw new UnsupportedError("ANY or ALL of a value that is no array");
  const unbounded = { ...value.type, length: undefined, precision: undefined, scale: undefined };
  const array = isArray(written) ? written : cast(written, arrayOf(unbounded), dialect);
  const test = literal(quantifier === "any" ? comparison : NEGATED[comparison], TEXT);
  const some = call("array_some", [test, alone(value, array, dialect), array], dialect);
  return quantifier === "any" ? some : predicate("not", some);
}

/** PostgreSQL takes a NULL array for an empty one, unless both are NULL. */
function joined(written: readonly Expr[], dialect: Dialect): Expr {
  const both = call("array_concat", written, dialect);
  return call("coalesce", [both, ...both.args], dialect);
}

const ofArrays =
  (build: (args: readonly Expr[], dialect: Dialect) => Expr): Spelling =>
  (args, dialect) =>
    args.length === 2 && args.some(isArray) && args.every((arg) => isArray(arg) || isUntyped(arg))
      ? build(args, dialect)
      : undefined;

/** Whether trailing spaces then count depends on the function, and on which argument comes first. */
const mixesPadding = ([array, value]: readonly Expr[]): boolean =>
  isTexts(array) &&
  !isUntyped(value) &&
  Boolean(memberAt(array.type).type.fixed) !== Boolean(value.type.fixed);

const withElement =
  (build: (args: readonly Expr[], dialect: Dialect) => Expr): Spelling =>
  (args, dialect) =>
    args.length === 2 && isArray(args[0]) && !mixesPadding(args)
      ? build([args[0], alone(args[1], args[0], dialect)], dialect)
      : undefined;

const as = (fn: ScalarFunction) => (args: readonly Expr[], dialect: Dialect) => call(fn, args, dialect);
const append = withElement(joined);
const prepend: Spelling = (args, dialect) =>
  withElement((arrays) => joined(arrays.toReversed(), dialect))(args.toReversed(), dialect);
const cardinality: Spelling = (args, dialect) =>
  args.length === 1 && args[0].type.kind === "array" ? call("cardinality", args, dialect) : undefined;

/** An empty array has no dimension. */
const length: Spelling = (args, dialect) =>
  args.length === 2 && isArray(args[0]) && isConstant(args[1], 1)
    ? call("nullif", [call("cardinality", [args[0]], dialect), literal(0, INTEGER)], dialect)
    : undefined;

const toText: Spelling = (args, dialect) =>
  args.length === 2 && isTexts(args[0]) && !memberAt(args[0].type).type.fixed
    ? call("array_join", args, dialect)
    : undefined;

const byConstant: Spelling = (args, dialect) =>
  args.length === 2 && args[1].kind === "literal" && args[1].value ? call("split", args, dialect) : undefined;

/** Whatever else the function does, a NULL argument makes it NULL. */
const nullFor =
  (type: (args: readonly Expr[]) => Expr["type"], otherwise?: Spelling): Spelling =>
  (args, dialect) =>
    args.slice(1).some((arg) => arg.kind === "literal" && arg.value === null)
      ? cast(NULL, type(args), dialect)
      : otherwise?.(args, dialect);

export const ARRAY_SPELLINGS: Spellings = {
  postgres: {
    cardinality,
    array_length: length,
    array_upper: length,
    array_cat: ofArrays(joined),
    array_append: append,
    array_prepend: prepend,
    array_position: withElement(as("array_position")),
    array_remove: withElement(as("array_remove")),
    array_to_string: toText,
    string_to_array: byConstant,
    "||": (args, dialect) =>
      ofArrays(joined)(args, dialect) ?? append(args, dialect) ?? prepend(args, dialect),
    "@>": ofArrays(as("array_contains")),
    "<@": ofArrays((args, dialect) => call("array_contains", args.toReversed(), dialect)),
    "&&": ofArrays(as("array_overlaps")),
  },
  calcite: {
    cardinality,
    array_concat: ofArrays(as("array_concat")),
    array_repeat: nullFor(([element]) => arrayOf(element.type)),
    array_to_string: nullFor(() => TEXT, toText),
    split: nullFor(() => arrayOf(TEXT), byConstant),
  },
  mysql: {},
};
