/**
 * Pinot handles NULL as SQL does only if it is told to. Without that, a column holds a default value in
 * place of NULL, and a NULL that a query produces stays one in some operators and becomes a number in others.
 */
import type { Table } from "../../spec/model/catalog.js";
import { doubtThat } from "../../spec/model/doubt.js";
import {
  allOf,
  FALSE,
  literal,
  mapArgs,
  predicate,
  ref,
  subexpressions,
  type Expr,
} from "../../spec/model/expr.js";
import { mayBeNull, nullableColumns } from "../../spec/model/nullability.js";
import { outputIds, outputOf, type Plan } from "../../spec/model/plan.js";
import type { Query, Statement } from "../../spec/model/query.js";
import {
  columnsOf,
  exprsOf,
  keyColumnsOf,
  mapExprs,
  nodesOf,
  transformUp,
} from "../../spec/model/traverse.js";
import { TEXT } from "../../spec/model/types.js";
import type { Original } from "./pair.js";

const OPTION = "enablenullhandling";
const ON =
  "null handling is on, which is not Pinot's default: SET enableNullHandling=false checks without it";
const OFF = "null handling is off, so no column holds NULL";
const PRODUCED_NULL = doubtThat(
  "a NULL that the query produces behaves as in SQL",
  "without null handling the engine may take a default value for it",
);

const makesNull = (expr: Expr): boolean => mayBeNull(expr, new Set());
const failUnless = (condition: Expr): Expr => predicate("throw_unless", condition, literal("NULL", TEXT));

function touchesNull({ plan }: Query): boolean {
  const nodes = nodesOf(plan);
  if (nodes.flatMap(exprsOf).some((expr) => subexpressions(expr).some(makesNull))) return true;
  const nullable = new Set(nodes.flatMap((node) => [...nullableColumns(node)]));
  const read = nodes.flatMap((node) => [...exprsOf(node).flatMap(columnsOf), ...keyColumnsOf(node)]);
  return [...read, ...outputIds(plan)].some((id) => nullable.has(id));
}

const withoutNulls = (table: Table): Table => ({
  ...table,
  columns: table.columns.map((column) => ({ ...column, notNull: true })),
});

/** Raises an error where any part of it is NULL: a leaf stage takes `NULLIF(0, 0) + 1` for 1. */
function failingOnNullPart(whole: Expr): Expr {
  const guarded = (expr: Expr): Expr => {
    const { type } = expr;
    const inner = mapArgs(expr, guarded);
    if (!makesNull(expr)) return inner;
    const unreached = literal(null, type);
    const failure: Expr = { kind: "call", fn: "case", args: [failUnless(FALSE), unreached, unreached], type };
    return { kind: "call", fn: "coalesce", args: [inner, failure], type };
  };
  // A bare NULL may be no value at all, as when it is LAG's default.
  return whole.kind === "literal" ? whole : guarded(whole);
}

/** Raises an error where the operator meets a NULL. A worker's partial total of no rows is no such result. */
function failingOnNull(operator: Plan): Plan {
  const node = mapExprs(operator, failingOnNullPart);
  const isPartial = node.kind === "aggregate" && (node.phase === "leaf" || node.phase === "intermediate");
  const produced = outputOf(node).filter(({ id }) => nullableColumns(node).has(id));
  if (produced.length === 0 || isPartial || node.kind === "exchange" || node.kind === "sort") return node;
  const present = allOf(produced.map((column) => predicate("is_not_null", ref(column))));
  return { kind: "filter", input: node, predicate: failUnless(present) };
}

function withNodes(pair: Original, change: (node: Plan) => Plan): Original {
  const side = (query: Query): Query => ({ ...query, plan: transformUp(query.plan, change) });
  return { ...pair, left: side(pair.left), right: pair.right && side(pair.right) };
}

/** The pair in the mode that its SQL sets. If it sets none, null handling is taken to be on. */
export function assumeNullHandling(pair: Original): Original {
  const sides = [pair.left, pair.right ?? []].flat();
  if (!pair.dialect.nullHandlingIsOptional) return pair;
  const [setting] = sides.flatMap(({ options }: Query & Partial<Statement>) => options?.[OPTION] ?? []);
  const assuming = (original: Original, assumption: string): Original => ({
    ...original,
    left: { ...original.left, assumptions: [...(original.left.assumptions ?? []), assumption] },
  });
  if (setting === undefined) return sides.some(touchesNull) ? assuming(pair, ON) : pair;
  if (setting.toLowerCase() === "true") return pair;

  const catalog = { ...pair.catalog, tables: pair.catalog.tables.map(withoutNulls) };
  const off = withNodes({ ...pair, catalog }, (node) =>
    node.kind === "scan" ? { ...node, table: withoutNulls(node.table) } : node,
  );
  if (![off.left, off.right ?? []].flat().some(touchesNull)) return assuming(off, OFF);
  // A reading that fails explains a difference, so this doubt bears on just the databases that produce a NULL.
  const doubt = { ...PRODUCED_NULL, readings: [withNodes(off, failingOnNull)] };
  return assuming({ ...off, doubts: [...(off.doubts ?? []), doubt] }, OFF);
}
