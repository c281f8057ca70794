/** Calcite's maps, multisets and named rows, in terms of the model's functions. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { InputError } from "./errors.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { memberAt, structOf } from "./nested-types.js";
import { INTEGER } from "./types.js";
import { call, unify } from "./typing.js";

/** From keys and values in turn. */
export function mapOfPairs(args: readonly Expr[], dialect: Dialect): Expr {
  if (args.length % 2 === 1) throw new InputError("a MAP needs a value for each key");
  const [keys, values] = [0, 1].map(
    (side) =>
      unify(
        args.filter((_, index) => index % 2 === side),
        dialect,
      ).args,
  );
  const entries = keys.map((key, index) => call("row", [key, values[index]], dialect));
  return call("map_of", [call("array", entries, dialect)], dialect);
}

export function multisetOfElements(args: readonly Expr[], dialect: Dialect): Expr {
  return call("multiset_of", [call("array", args, dialect)], dialect);
}

const holdsElements = ({ type }: Expr): boolean => type.kind === "array" && type.form !== "map";

type Build = (multisets: readonly Expr[], dialect: Dialect) => Expr;

const ofMultisets =
  (count: number, build: Build): Spelling =>
  (args, dialect) =>
    args.length === count && args.every(holdsElements)
      ? build(
          args.map((arg) => (arg.type.form ? arg : call("multiset_of", [arg], dialect))),
          dialect,
        )
      : undefined;

const distinct = (multiset: Expr, dialect: Dialect): Expr => call("multiset_distinct", [multiset], dialect);
const size = (multiset: Expr, dialect: Dialect): Expr => call("cardinality", [multiset], dialect);
const isEmpty: Build = ([multiset], dialect) =>
  call("eq", [size(multiset, dialect), literal(0, INTEGER)], dialect);
const isSet: Build = ([multiset], dialect) =>
  call("eq", [size(multiset, dialect), size(distinct(multiset, dialect), dialect)], dialect);
const not =
  (test: Build): Build =>
  (multisets, dialect) =>
    predicate("not", test(multisets, dialect));

const union: Build = (both, dialect) => call("multiset_of", [call("array_concat", both, dialect)], dialect);
const except: Build = (both, dialect) => call("multiset_except", both, dialect);
const intersect: Build = (both, dialect) => except([both[0], except(both, dialect)], dialect);
const isWithin: Build = (both, dialect) => isEmpty([except(both, dialect)], dialect);

const ofDistinct =
  (build: Build): Build =>
  (both, dialect) =>
    distinct(build([distinct(both[0], dialect), both[1]], dialect), dialect);

/** A NULL is a member of a multiset that holds one. */
const memberOf: Spelling = (args, dialect) => {
  if (args.length !== 2 || !holdsElements(args[1])) return undefined;
  const element: Expr = { kind: "column", id: 0, type: memberAt(args[1].type).type };
  const one = call("array", unify([args[0], element], dialect).args.slice(0, 1), dialect);
  return ofMultisets(2, isWithin)([one, args[1]], dialect);
};

const OPERATORS: Readonly<Record<string, Spelling>> = {
  "multiset union all": ofMultisets(2, union),
  "multiset union distinct": ofMultisets(2, ofDistinct(union)),
  "multiset except all": ofMultisets(2, except),
  "multiset except distinct": ofMultisets(2, ofDistinct(except)),
  "multiset intersect all": ofMultisets(2, intersect),
  "multiset intersect distinct": ofMultisets(2, ofDistinct(intersect)),
  "member of": memberOf,
  "submultiset of": ofMultisets(2, isWithin),
  "not submultiset of": ofMultisets(2, not(isWithin)),
};

/** PostgreSQL's grammar has none of these operators, so each reaches it as a run of signs. */
export const OPERATOR_SIGNS: ReadonlyMap<string, string> = new Map(
  Object.keys(OPERATORS).map((words, index) => [words, "%".repeat(index + 2)]),
);

/** Nor has it these, which reach it as calls: of a value and one of the type to cast to, and of names and fields in turn. */
export const CAST_LIKE = "@cast";
export const NAMED_ROW = "@row";

const namedRow: Spelling = (args, dialect) => {
  const fields = args.filter((_, index) => index % 2 === 1);
  const names = args.flatMap((name, index) =>
    index % 2 === 0 && name.kind === "literal" ? [String(name.value)] : [],
  );
  if (names.length !== fields.length) return undefined;
  return {
    ...call("row", fields, dialect),
    type: structOf(fields.map(({ type }, index) => ({ name: names[index], type }))),
  };
};

export const COLLECTION_SPELLINGS: Spellings = {
  postgres: {},
  calcite: {
    ...OPERATORS,
    ...Object.fromEntries([...OPERATOR_SIGNS].map(([words, signs]) => [signs, OPERATORS[words]])),
    map: (args, dialect) => (args.length > 0 ? mapOfPairs(args, dialect) : undefined),
    [CAST_LIKE]: (args, dialect) => (args.length === 2 ? cast(args[0], args[1].type, dialect) : undefined),
    [NAMED_ROW]: namedRow,
    $slice: ofMultisets(1, ([multiset]) => multiset),
    "is empty": ofMultisets(1, isEmpty),
    "is not empty": ofMultisets(1, not(isEmpty)),
    "is a set": ofMultisets(1, isSet),
    "is not a set": ofMultisets(1, not(isSet)),
  },
  mysql: {},
};
