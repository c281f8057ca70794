/** Binds FROM: tables, CTEs and derived tables. */
import type { Alias, Node, RangeVar } from "libpg-query";
import { findTables, findView, tableKey, type Table, type View } from "../../../model/catalog.js";
import { UnsupportedError } from "../../../model/errors.js";
import { ref, subexpressions, TRUE } from "../../../model/expr.js";
import { hasLimit, outputOf, scanOf, type Plan } from "../../../model/plan.js";
import { nodesOf, exprsOf, withFreshColumns } from "../../../model/traverse.js";
import { hintsAfter, tableHintToken } from "../text/hints.js";
import type { Name } from "../text/parser.js";
import { locationOf, unsupportedNode } from "./expression.js";
import { bindJoin, joinRows } from "./joins.js";
import { oneRow } from "./projection.js";
import { bindQuery } from "./query.js";
import {
  errorAt,
  matching,
  scopeOver,
  type BoundQuery,
  type Context,
  type Cte,
  type Field,
  type Rows,
  type Scope,
} from "./scope.js";
import { checkDepth, checkSize, deeper, planSize } from "./shape.js";
import { bindSeries } from "./series.js";
import { bindUnnestItem } from "./unnest.js";

const TABLES_SUGGESTED = 12;
const SAME_FOR_ALL_TIES = /^(rank|dense_rank|percent_rank|cume_dist)$/;
const PICKS_A_ROW = /^(row_number|ntile|lag|lead|(first|last|nth)_value)$/;

export function fieldsOf({ plan, names }: BoundQuery): Field[] {
  return outputOf(plan).map((column, index) => ({ name: names[index], expr: ref(column) }));
}

/** Applies a list of column names, which may be shorter than the row. */
export function renamed(
  names: readonly Name[],
  written: readonly Name[],
  owner: Name,
  context: Context,
): Name[] {
  if (written.length <= names.length) return names.map((name, index) => written[index] ?? name);
  throw errorAt(
    context,
    owner,
    `${owner.text} has ${names.length} columns, but ${written.length} names are given`,
  );
}

/** The rows under their alias, which hides the names that they had. */
export function aliased(rows: Rows, alias: Alias | undefined, context: Context): Rows {
  if (alias === undefined) return rows;
  const name = context.source.name(alias.aliasname);
  const names = renamed(
    rows.fields.map((field) => field.name),
    context.source.names(alias.colnames),
    name,
    context,
  );
  const fields = rows.fields.map((field, index) => ({ ...field, name: names[index] }));
  const table = rows.plan.kind === "scan" ? rows.relations[0]?.table : undefined;
  return { plan: rows.plan, fields, relations: [{ alias: name, fields, table }] };
}

function tableFields(table: Table, plan: Plan): Field[] {
  const names = table.columns.map(({ name }) => ({ text: name, quoted: table.quotedNames?.includes(name) }));
  return fieldsOf({ plan, names });
}

export function hasSeveralAnswers(plan: Plan): boolean {
  return nodesOf(plan).some((node) => {
    if (node.kind === "sort") return hasLimit(node);
    if (node.kind === "aggregate" && node.calls.some((call) => call.fn === "any_value")) return true;
    if (node.kind === "window") {
      const { unit, start, end } = node.frame;
      const cutsTies = unit === "rows" && (start > -Infinity || end < Infinity);
      return node.calls.some(({ fn }) => PICKS_A_ROW.test(fn) || (cutsTies && !SAME_FOR_ALL_TIES.test(fn)));
    }
    const parts = exprsOf(node).flatMap((expr) => subexpressions(expr));
    return parts.some(
      (part) => part.kind === "call" && part.fn === "volatile" && part.draw?.salt === undefined,
    );
  });
}

function readCte(cte: Cte, name: Name, context: Context): Rows {
  if (cte.query === undefined)
    throw new UnsupportedError(
      `the CTE ${name.text} in a recursion that is not one UNION of a start and a step`,
    );
  if (++cte.uses === 2 && hasSeveralAnswers(cte.query.plan)) context.sharesChoices = true;
  checkSize((context.copiedNodes += planSize(cte.query.plan)));
  const plan = withFreshColumns(cte.query.plan);
  const fields = fieldsOf({ ...cte.query, plan });
  return { plan, fields, relations: [{ alias: name, fields }] };
}

function readView(view: View, alias: Name, context: Context): Rows {
  const { plan, sessionValues = [], doubts = [], sharesChoices } = view.expand();
  checkSize((context.copiedNodes += planSize(plan)));
  for (const value of sessionValues) context.sessionValues.add(value);
  for (const doubt of doubts) context.doubts.add(doubt);
  if (sharesChoices) context.sharesChoices = true;
  const fields = fieldsOf({ plan, names: outputOf(plan).map(({ name }) => ({ text: name })) });
  return { plan, fields, relations: [{ alias, fields }] };
}

function findTable(path: readonly Name[], context: Context): Table {
  const { catalog, defaultSchema, conventions } = context;
  const name = path[path.length - 1];
  const texts = path.map((part) => part.text);
  // Of tables whose names differ only in case, PostgreSQL gives an unquoted name the lower-case one.
  const spelled =
    conventions.folding === "lower" && !name.quoted ? texts.with(-1, name.text.toLowerCase()) : texts;
  const candidates = findTables(catalog, spelled, defaultSchema);
  const found = candidates.length > 1 && !defaultSchema ? findTables(catalog, spelled, "public") : candidates;
  if (found.length === 1) return found[0];
  const keys = (found.length > 0 ? found : [...catalog.tables, ...(catalog.views ?? [])]).map(tableKey);
  const listed = keys.slice(0, TABLES_SUGGESTED).join(", ") + (keys.length > TABLES_SUGGESTED ? ", …" : "");
  if (found.length > 0)
    throw errorAt(context, name, `table ${texts.join(".")} is ambiguous`, `Write one of ${listed}`);
  const remedy = keys.length > 0 ? `The schema has ${listed}` : "The schema has no tables";
  throw errorAt(context, name, `unknown table ${texts.join(".")}`, remedy);
}

function bindTable(range: RangeVar, scope: Scope): Rows {
  const { context } = scope;
  const { source } = context;
  const parts = [range.catalogname, range.schemaname, range.relname].filter((part) => part !== undefined);
  const path = parts.map((part) => source.name(part, range.location));
  const name = path[path.length - 1];
  const [cte] = path.length === 1 ? matching(scope.ctes, (each) => each.name, name, context.conventions) : [];
  if (cte) return aliased(readCte(cte, name, context), range.alias, context);

  const view = findView(
    context.catalog,
    path.map(({ text }) => text),
    context.defaultSchema,
  );
  if (view) return aliased(readView(view, name, context), range.alias, context);

  const table = findTable(path, context);
  const hinted = tableHintToken(source, range.location, range.alias !== undefined);
  if (hinted) context.hintedTables.set(hinted, tableKey(table));
  const plan = { ...scanOf(table), ...(hinted && { hints: hintsAfter(hinted, source.text) }) };
  const fields = tableFields(table, plan);
  return aliased({ plan, fields, relations: [{ alias: name, fields, table }] }, range.alias, context);
}

/** `lateral` adds the items to the left, which a LATERAL subquery may read. */
export function bindFromItem(node: Node | undefined, outer: Scope, lateral: Scope): Rows {
  const { context } = outer;
  return context.source.at(locationOf(node), () =>
    deeper(context, () => {
      if (node && "RangeVar" in node) return bindTable(node.RangeVar, outer);
      if (node && "JoinExpr" in node) return bindJoin(node.JoinExpr, outer, lateral);
      const unnested =
        node &&
        "RangeFunction" in node &&
        (bindUnnestItem(node.RangeFunction, lateral) ?? bindSeries(node.RangeFunction, lateral));
      if (unnested) return unnested;
      if (!node || !("RangeSubselect" in node)) throw unsupportedNode(node ?? { List: {} });
      const { subquery, alias, lateral: isLateral } = node.RangeSubselect;
      const query = bindQuery(subquery, isLateral ? lateral : outer);
      // In Calcite the alias of a VALUES of one column names that column too.
      const isValues = subquery && "SelectStmt" in subquery && subquery.SelectStmt.valuesLists;
      const sharesName = isValues && alias && context.conventions.calciteShapes && query.names.length === 1;
      const names = sharesName ? [context.source.name(alias.aliasname)] : query.names;
      return aliased(
        { plan: query.plan, fields: fieldsOf({ ...query, names }), relations: [] },
        alias,
        context,
      );
    }),
  );
}

export function bindFrom(nodes: readonly Node[], outer: Scope): Rows {
  if (nodes.length === 0) return { plan: oneRow(), fields: [], relations: [] };
  checkDepth(outer.context.depth + nodes.length);
  return nodes.slice(1).reduce(
    (left, node) => {
      const right = bindFromItem(node, outer, scopeOver(left, outer, "FROM"));
      return joinRows("inner", left, right, TRUE, outer.context);
    },
    bindFromItem(nodes[0], outer, outer),
  );
}
