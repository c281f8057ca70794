/** Reads a schema. */
import type { Catalog, ColumnOrder, Table } from "../../../model/catalog.js";
import type { Dialect } from "../../../model/dialect.js";
import { InputError, located, LocatedError, positionAt, type Position } from "../../../model/errors.js";
import { MAX_SCHEMA_CHARACTERS } from "../../../model/limits.js";
import { ref } from "../../../model/expr.js";
import { outputOf } from "../../../model/plan.js";
import { Projection } from "../bind/projection.js";
import { bindStatement } from "../bind/statement.js";
import { defineView } from "../views/define-view.js";
import { Cursor } from "./cursor.js";
import { ddlError, keyOf, namesakes, type Draft, type DraftTable, type DraftView } from "./draft.js";
import { placementOf } from "./placement.js";
import { plainViewsOf } from "./plain-views.js";
import { isMysqlDump, splitScript } from "./script.js";
import { readStatement } from "./statements.js";
import { buildTable } from "./tables.js";

/** mysqldump writes a trigger inside a comment that only MySQL runs, or among its routines. */
const DUMPED_INSERT_TRIGGER =
  /\bTRIGGER\s{1,99}\S{1,200}\s{1,99}(?:BEFORE|AFTER)\s{1,99}INSERT\s{1,99}ON\s{1,99}(?:\S{1,200}\.)?`?([^\s`]{1,200})/gi;

function buildView(view: DraftView, catalog: Catalog, draft: Draft): Table {
  const query = bindStatement(view.query, draft.text, catalog, draft.dialect, view.schema?.text);
  const outputs = outputOf(query.plan);
  if (view.columnNames.length > outputs.length) {
    throw ddlError(draft, view.name, `view ${keyOf(view)} names more columns than its query has`);
  }
  const renaming = new Projection(query.plan);
  outputs.forEach((column, index) => renaming.add(ref(column), view.columnNames[index]?.text ?? column.name));
  const columns = renaming.items.map(({ column }) => ({ name: { text: column.name }, type: column.type }));
  const source = {
    ...(view.schema && { schema: view.schema.text }),
    name: view.name.text,
    properties: Object.fromEntries(view.placement.properties),
    query: view.columnNames.length > 0 ? { ...query, plan: renaming.build() } : query,
    sql: view.sql,
    placement: placementOf({ ...view, columns }, draft.tables, draft),
  };
  return defineView(source);
}

function viewsOf(catalog: Catalog, draft: Draft, warnings: string[]): Table[] {
  return draft.views.flatMap((view) => {
    try {
      const place = (): Position => positionAt(draft.text, view.name.offset ?? 0);
      return [located(place, () => buildView(view, catalog, draft))];
    } catch (error) {
      if (!view.fromDump || !(error instanceof LocatedError)) throw error;
      warnings.push(`${keyOf(view)}: this materialized view is left out (${error.message})`);
      return [];
    }
  });
}

/** Sorts the table's columns, and says whether that moved any. */
function sortColumns({ columns }: DraftTable): boolean {
  const declared = [...columns];
  columns.sort((a, b) => (a.name.text < b.name.text ? -1 : 1));
  return columns.some((column, index) => column !== declared[index]);
}

export function parseCatalog(ddl: string, dialect: Dialect, order: ColumnOrder = "declared"): Catalog {
  if (ddl.length > MAX_SCHEMA_CHARACTERS) {
    const remedy = "Dump the schema without its rows";
    throw new InputError(
      `the schema is longer than ${MAX_SCHEMA_CHARACTERS} characters`,
      positionAt(ddl, 0),
      remedy,
    );
  }
  const mysqlDump = isMysqlDump(ddl);
  const draft: Draft = {
    text: ddl,
    dialect,
    mysqlText: mysqlDump || dialect.conventions.mysqlText,
    isDump: mysqlDump || ddl.includes("-- PostgreSQL database dump"),
    tables: [],
    views: [],
    plainViews: new Map(),
    functions: new Map(),
    tablesByName: new Map(),
    types: new Map(),
    collations: new Map(),
  };
  for (const { items, endOffset } of splitScript(ddl, draft.mysqlText)) {
    readStatement(new Cursor(items, ddl, endOffset), draft, endOffset);
  }
  for (const [, name] of ddl.matchAll(DUMPED_INSERT_TRIGGER))
    for (const table of namesakes(draft, { text: name })) table.hasInsertTrigger = true;
  const reordered = new Set(order === "name" ? draft.tables.filter(sortColumns) : []);
  const tables = draft.tables.map((table): Table => ({
    ...buildTable(table, draft),
    ...(reordered.has(table) && { reordered: true }),
  }));
  const warnings = tables.flatMap(({ gaps = [] }) => gaps.map(({ doubt }) => doubt.assumption));
  let catalog: Catalog = { tables, warnings };
  const views = plainViewsOf(draft, () => catalog);
  if (draft.functions.size > 0) catalog = { ...catalog, functions: draft.functions };
  // A domain has constraints that a cast would have to check.
  const structs = [...draft.types].filter(([, { type, checks }]) => type.kind === "struct" && !checks);
  if (structs.length > 0)
    catalog = { ...catalog, structTypes: new Map(structs.map(([name, { type }]) => [name, type])) };
  if (views.length > 0) catalog = { ...catalog, views };
  return (catalog = { ...catalog, tables: [...tables, ...viewsOf(catalog, draft, warnings)] });
}
