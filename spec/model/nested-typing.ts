/** Argument checks and result types of the functions of arrays and structs. */
import { coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import type { Expr } from "./expr.js";
import type { NestedFunction } from "./library-functions.js";
import { arrayOf, canNest, entryTypes, mapOf, memberAt, multisetOf, structOf } from "./nested-types.js";
import { convertedTo } from "./operands.js";
import { COMPARISONS } from "./scalar-functions.js";
import { BOOLEAN, INTEGER, NULL_TYPE, TEXT, typeName, type SqlType } from "./types.js";
import type { Signature } from "./typing.js";
import { unify, type Typed } from "./unify.js";

/** Over a multi-value column, Pinot gives these each element (multi-values.ts). */
export const takesElements = (aggregate: string): boolean => /^(sum0?|min|max)$/.test(aggregate);

/** Pinot refuses any other use of a whole multi-value column, or gives it a meaning that the model lacks. */
export function refuseMultiValues(use: string, args: readonly Expr[], { conventions }: Dialect): void {
  const array = conventions.pinotFunctions && args.find(({ type }) => type.kind === "array");
  if (array) throw new UnsupportedError(`${use} of ${typeName(array.type)} values`);
}

function nestable(type: SqlType): SqlType {
  if (!canNest(type)) throw new UnsupportedError(`${typeName(type)} inside an array or a struct`);
  return type;
}

function array(written: readonly Expr[], dialect: Dialect): Typed {
  const { args, type } = unify(written, dialect);
  if (type.kind === "array" && dialect.conventions.postgresRules)
    throw new UnsupportedError("an array of several dimensions");
  return { args: args.map((arg) => convertedTo(arg, type, dialect)), type: arrayOf(nestable(type)) };
}

function row(args: readonly Expr[], { conventions }: Dialect): Typed {
  const name = (index: number): string => (conventions.postgresRules ? `f${index + 1}` : `EXPR$${index}`);
  return {
    args,
    type: structOf(args.map(({ type }, index) => ({ name: name(index), type: nestable(type) }))),
  };
}

function anArray(expr: Expr, dialect: Dialect): Expr {
  if (expr.type.kind === "null") return coerce(expr, arrayOf(NULL_TYPE), dialect);
  if (expr.type.kind === "array") return expr;
  throw new UnsupportedError(`${typeName(expr.type)} as an array`);
}

function aPosition(expr: Expr, dialect: Dialect): Expr {
  const position = coerce(expr, INTEGER, dialect);
  if (position.type.kind !== "integer") throw new UnsupportedError(`a ${typeName(expr.type)} subscript`);
  return position;
}

/** A function of an array and some positions. */
function positional(count: number, result: (array: SqlType) => SqlType): Signature {
  const type = ([first, ...positions]: readonly Expr[], dialect: Dialect): Typed => {
    const array = anArray(first, dialect);
    return { args: [array, ...positions.map((each) => aPosition(each, dialect))], type: result(array.type) };
  };
  return [count + 1, count + 1, type];
}

function item(args: readonly Expr[], dialect: Dialect): Typed {
  const [struct, written] = args;
  const { type } = struct;
  if (type.kind !== "struct") return positional(1, (array) => memberAt(array).type)[2](args, dialect);
  const position = written.kind === "cast" && written.type.kind === "integer" ? written.operand : written;
  if (position.kind !== "literal" || position.type.kind !== "integer")
    throw new UnsupportedError("a field at a computed position");
  const member = type.members?.[Number(position.value) - 1];
  if (!member) throw new InputError(`${typeName(type)} has no such field`);
  return { args: [struct, position], type: member.type };
}

function twoArrays(written: readonly Expr[], dialect: Dialect): Typed {
  const { args, type } = unify(written, dialect);
  return { args: args.map((arg) => anArray(arg, dialect)), type };
}

const ofTwoArrays = (type: SqlType): Signature => [
  2,
  2,
  (args, dialect) => ({ ...twoArrays(args, dialect), type }),
];

function isWord(expr: Expr, pattern: RegExp): boolean {
  return expr.kind === "literal" && pattern.test(String(expr.value));
}

function some([comparison, ...arrays]: readonly Expr[], dialect: Dialect): Typed {
  if (!isWord(comparison, new RegExp(`^(${COMPARISONS.join("|")})$`)))
    throw new InputError("ANY needs a comparison");
  return { args: [comparison, ...twoArrays(arrays, dialect).args], type: BOOLEAN };
}

function join([texts, separator]: readonly Expr[], dialect: Dialect): Typed {
  const array = anArray(texts, dialect);
  if (!["text", "null"].includes(memberAt(array.type).type.kind))
    throw new UnsupportedError(`the text of ${typeName(array.type)}`);
  return { args: [array, coerce(separator, TEXT, dialect)], type: TEXT };
}

function ordering(result: (value: SqlType) => SqlType): Signature {
  const type = (args: readonly Expr[], dialect: Dialect): Typed => {
    const { members = [] } = memberAt(anArray(args[0], dialect).type).type;
    const value = members.at(-1);
    if (!value || !isWord(args[1], new RegExp(`^([AD][FL]){${members.length - 1}}$`)))
      throw new InputError("an order needs a direction for each key");
    if (!isWord(args[2], /^(doubted|arbitrary)$/)) throw new InputError("an order must say how ties fall");
    return { args, type: result(value.type) };
  };
  return [3, 3, type];
}

function ofOne(result: (element: SqlType) => SqlType): Signature {
  return positional(0, (array) => result(memberAt(array).type));
}

function mapOfEntries({ kind, members = [] }: SqlType): SqlType {
  if (kind !== "struct" || members.length !== 2) throw new InputError("a map's entry is a key and a value");
  return mapOf(members[0].type, members[1].type);
}

function fused(element: SqlType): SqlType {
  if (element.kind !== "array" || element.form === "map") throw new InputError("FUSION takes multisets");
  return multisetOf(memberAt(element).type);
}

function mapValue([map, written]: readonly Expr[], dialect: Dialect): Typed {
  if (map.type.form !== "map") throw new UnsupportedError(`${typeName(map.type)} as a map`);
  const [keyType, type] = entryTypes(map.type);
  const key = keyType.kind === "null" ? written : coerce(written, keyType, dialect);
  return { args: [map, convertedTo(key, keyType, dialect)], type };
}

export const NESTED_SIGNATURES: Readonly<Record<NestedFunction, Signature>> = {
  array: [0, Infinity, array],
  row: [1, Infinity, row],
  item: [2, 2, item],
  cardinality: positional(0, () => INTEGER),
  has_item: positional(2, () => BOOLEAN),
  array_slice: positional(2, (type) => type),
  array_concat: [2, 2, twoArrays],
  array_remove: [2, 2, twoArrays],
  array_some: [3, 3, some],
  array_contains: ofTwoArrays(BOOLEAN),
  array_overlaps: ofTwoArrays(BOOLEAN),
  array_position: ofTwoArrays(INTEGER),
  array_join: [2, 2, join],
  split: [
    2,
    2,
    (args, dialect) => ({ args: args.map((arg) => coerce(arg, TEXT, dialect)), type: arrayOf(TEXT) }),
  ],
  in_order: ordering(arrayOf),
  first_in_order: ordering((type) => type),
  most_frequent: ofOne((element) => element),
  multiset_of: ofOne(multisetOf),
  multiset_distinct: ofOne(multisetOf),
  multiset_except: [2, 2, twoArrays],
  multiset_fusion: ofOne(fused),
  map_of: ofOne(mapOfEntries),
  map_value: [2, 2, mapValue],
};
