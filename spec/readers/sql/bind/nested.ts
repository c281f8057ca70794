/** Binds arrays and structs: their constructors, subscripts, fields and NULL tests. */
import type { A_ArrayExpr, A_Indirection, Node } from "libpg-query";
import { subscripted } from "../../../model/array-functions.js";
import { mapOfPairs, multisetOfElements } from "../../../model/collection-functions.js";
import type { Dialect } from "../../../model/dialect.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { allOf, anyOf, literal, predicate, type Expr } from "../../../model/expr.js";
import type { Collection } from "../../../model/nested-types.js";
import { INTEGER, typeName } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { fieldAt, fieldNamed } from "../../../model/unnest.js";
import { typeOfAlternatives, widen } from "./alternatives.js";
import { bindAll, bindExpr } from "./expression.js";
import type { Scope } from "./scope.js";

const LAST_POSITION = literal(2 ** 31 - 1, INTEGER);

export function bindField(value: Expr, name: string, dialect: Dialect): Expr {
  const field = fieldNamed(value, name, dialect);
  if (field) return field;
  const { kind, members = [] } = value.type;
  if (kind !== "struct") throw new UnsupportedError(`the field ${name} of ${typeName(value.type)}`);
  const names = members.map((member) => member.name).join(", ");
  throw new InputError(`unknown field ${name}`, {}, `The fields here are ${names}`);
}

export function bindIndirection({ arg, indirection = [] }: A_Indirection, scope: Scope): Expr {
  const { dialect, source, conventions } = scope.context;
  return indirection.reduce(
    (value, step) => {
      if ("String" in step) return bindField(value, source.name(step.String.sval).text, dialect);
      if (!("A_Indices" in step)) throw new UnsupportedError("all fields of a value");
      const { is_slice: isSlice, lidx, uidx } = step.A_Indices;
      if (!isSlice) return subscripted(value, bindExpr(uidx, scope), dialect);
      if (
        value.type.kind !== "array" ||
        value.type.form ||
        !conventions.postgresRules ||
        indirection.some((each) => each !== step && "A_Indices" in each)
      )
        throw new UnsupportedError(`this slice of ${typeName(value.type)}`);
      const from = lidx ? bindExpr(lidx, scope) : literal(1, INTEGER);
      return call("array_slice", [value, from, uidx ? bindExpr(uidx, scope) : LAST_POSITION], dialect);
    },
    bindExpr(arg, scope),
  );
}

/** What the ARRAY at this place was written as. */
export function collectionAt(location: number | undefined, { context }: Scope): Collection {
  const { mark } = context.source.tokenAt(location);
  return mark === "map" || mark === "multiset" ? mark : "array";
}

/** Calcite pads CHAR elements to one length, and a map's keys and its values each to theirs. */
function padded(args: readonly Expr[], period: number, dialect: Dialect): readonly Expr[] {
  if (!dialect.padsChar) return args;
  const types = Array.from({ length: period }, (_, side) =>
    typeOfAlternatives(
      args.filter((_, index) => index % period === side),
      dialect,
    ),
  );
  return args.map((arg, index) =>
    types[index % period].fixed ? widen(arg, types[index % period], dialect) : arg,
  );
}

function bindCollection({ elements, location }: A_ArrayExpr, scope: Scope): Expr {
  const { dialect } = scope.context;
  const collection = collectionAt(location, scope);
  const args = padded(bindAll(elements, scope), collection === "map" ? 2 : 1, dialect);
  if (collection === "array") return call("array", args, dialect);
  if (args.length === 0) throw new InputError(`a ${collection.toUpperCase()} needs an element`);
  return (collection === "map" ? mapOfPairs : multisetOfElements)(args, dialect);
}

export function bindConstructor(node: Node, scope: Scope): Expr | undefined {
  const { dialect } = scope.context;
  if ("A_ArrayExpr" in node) return bindCollection(node.A_ArrayExpr, scope);
  return "RowExpr" in node && node.RowExpr.args
    ? call("row", bindAll(node.RowExpr.args, scope), dialect)
    : undefined;
}

/** In PostgreSQL a struct IS NULL if all its fields are, and IS NOT NULL if none is. */
export function nullTest(fn: "is_null" | "is_not_null", value: Expr, dialect: Dialect): Expr {
  const test = predicate(fn, value);
  if (value.type.kind !== "struct" || !dialect.conventions.postgresRules) return test;
  const fields = (value.type.members ?? []).map((_, index) => predicate(fn, fieldAt(value, index, dialect)));
  return fn === "is_null" ? anyOf([test, allOf(fields)]) : allOf(fields);
}
