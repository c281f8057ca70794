/** A query's rows as one value: `ARRAY(SELECT …)`, `MULTISET(SELECT …)`, `MAP(SELECT …)` and Collect. */
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import { literal, ref, type Expr } from "./expr.js";
import { arrayOf, structOf, type Collection } from "./nested-types.js";
import { arrayAggregate, unorderedAggregate, type OrderKey } from "./ordered-aggregates.js";
import { newColumn, outputOf, type Column, type Plan } from "./plan.js";
import { call } from "./typing.js";

export interface CollectedRows {
  /** It has one row of one column. */
  readonly plan: Plan;
  /** The collection, from that column's value. */
  finish(value: Expr): Expr;
}

/** The rows with the keys that order them, which a last projection may have dropped. */
function sortedRows(query: Plan): { rows: Plan; order: OrderKey[] } {
  const below = query.kind === "project" && query.input.kind === "sort" ? outputOf(query.input) : [];
  const onlyDrops = outputOf(query).every(({ id }) => below.some((column) => column.id === id));
  const rows = onlyDrops && query.kind === "project" ? query.input : query;
  const order = (rows.kind === "sort" ? rows.keys : []).flatMap(({ column, ...direction }) =>
    outputOf(rows).flatMap((key) => (key.id === column ? [{ expr: ref(key), ...direction }] : [])),
  );
  return { rows, order };
}

function elementOf(columns: readonly Column[], dialect: Dialect): Expr {
  if (columns.length === 1) return ref(columns[0]);
  if (dialect.conventions.postgresRules)
    throw new InputError("the subquery of an ARRAY must have one column");
  const type = structOf(columns.map(({ name, type }) => ({ name, type })));
  return { ...call("row", columns.map(ref), dialect), type };
}

export function collectedRows(query: Plan, collection: Collection, dialect: Dialect): CollectedRows {
  const { pinotFunctions, mysqlText } = dialect.conventions;
  const columns = outputOf(query);
  const isGrid = dialect.conventions.postgresRules && columns[0]?.type.kind === "array";
  if (pinotFunctions || mysqlText || isGrid)
    throw new UnsupportedError(`this ${collection.toUpperCase()} subquery`);
  if (collection === "map" && columns.length !== 2)
    throw new InputError("the subquery of a MAP must have two columns");
  const { rows, order } = sortedRows(query);
  const element = elementOf(columns, dialect);
  const gathered =
    collection === "array"
      ? arrayAggregate(element, order, dialect)
      : unorderedAggregate(element, false, dialect);
  const entry = newColumn("entry", gathered.entry.type);
  const plan: Plan = {
    kind: "aggregate",
    input: { kind: "project", input: rows, items: [{ column: entry, expr: gathered.entry }] },
    keys: [],
    calls: [{ column: newColumn("entries", arrayOf(entry.type)), fn: "collect", args: [ref(entry)] }],
  };
  const finish = (value: Expr): Expr => {
    const elements = gathered.finish(value);
    const array = call("coalesce", [elements, literal("", elements.type)], dialect);
    return collection === "array" ? array : call(`${collection}_of`, [array], dialect);
  };
  return { plan, finish };
}

export function collectionSubquery(query: Plan, collection: Collection, dialect: Dialect): Expr {
  const { plan, finish } = collectedRows(query, collection, dialect);
  return finish({ kind: "subquery", form: "scalar", plan, operands: [], type: outputOf(plan)[0].type });
}
