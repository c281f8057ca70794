/** Binds arrays and structs: their constructors, subscripts, fields and NULL tests. */
import type { A_Indirection, Node } from "libpg-query";
import { subscripted } from "../../../model/array-functions.js";
import type { Dialect } from "../../../model/dialect.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { allOf, anyOf, literal, predicate, ref, type Expr } from "../../../model/expr.js";
import { orderedAggregateNamed } from "../../../model/ordered-aggregates.js";
import { arrayOf } from "../../../model/nested-types.js";
import { newColumn, outputOf, type Plan } from "../../../model/plan.js";
import { INTEGER, typeName } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { fieldAt, fieldNamed } from "../../../model/unnest.js";
import { bindAll, bindExpr } from "./expression.js";
import { Projection } from "./projection.js";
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

export function bindConstructor(node: Node, scope: Scope): Expr | undefined {
  const { dialect } = scope.context;
  if ("A_ArrayExpr" in node) return call("array", bindAll(node.A_ArrayExpr.elements, scope), dialect);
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

/** `ARRAY(SELECT …)`, as a scalar subquery that aggregates the rows in their order. */
export function arrayOfRows(query: Plan, dialect: Dialect): Expr {
  const [value, ...others] = outputOf(query);
  const drops =
    query.kind === "project" && query.input.kind === "sort" && query.items[0].expr.kind === "column";
  const rows = drops && outputOf(query.input).some(({ id }) => id === value.id) ? query.input : query;
  const order = (rows.kind === "sort" ? rows.keys : []).flatMap(({ column, ...direction }) =>
    outputOf(rows).flatMap((key) => (key.id === column ? [{ expr: ref(key), ...direction }] : [])),
  );
  const ordered = orderedAggregateNamed("array_agg", dialect)?.([ref(value)], order, dialect);
  if (!ordered || others.length > 0) throw new UnsupportedError("this ARRAY subquery");
  const entries = new Projection(rows);
  const entry = entries.add(ordered.entry, "entry");
  const column = newColumn("entries", arrayOf(entry.type));
  const plan: Plan = {
    kind: "aggregate",
    input: entries.build(),
    keys: [],
    calls: [{ column, fn: "collect", args: [ref(entry)] }],
  };
  const array = ordered.finish({ kind: "subquery", form: "scalar", plan, operands: [], type: column.type });
  return call("coalesce", [array, literal("", array.type)], dialect);
}
