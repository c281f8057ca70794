/** Reads ALTER TABLE and CREATE UNIQUE INDEX. */
import { UnsupportedError } from "../../../model/errors.js";
import type { Name } from "../text/parser.js";
import { is } from "../text/tokens.js";
import { readColumnType } from "./column-types.js";
import { readColumn, readTableElement } from "./constraints.js";
import type { Cursor } from "./cursor.js";
import { columnIndex, ddlError, findDraft, type Draft, type DraftColumn, type Site } from "./draft.js";
import { readCollationName, readKeyParts, takeNullsCollide } from "./key-parts.js";
import { readProperties } from "./table-options.js";

/** Actions that change neither a table's columns nor the rows that it may hold. */
const INERT_ACTIONS = [
  ...["owner", "enable", "disable", "force", "no force", "cluster", "replica", "reset", "validate"],
  ...["auto_increment", "engine", "comment", "detach", "alter constraint"],
  ...["set tablespace", "set logged", "set unlogged", "set without", "set access method"],
];

function siteOf(draft: Draft, path: readonly Name[]): Site {
  const table = findDraft(draft, path);
  if (table) return { draft, table, altering: true };
  const name = path.map((part) => part.text).join(".");
  throw ddlError(draft, path[0], `unknown table ${name}`, "Create it before this statement");
}

function alterColumn(action: Cursor, { draft, table }: Site): void {
  const index = columnIndex(draft, table, action.name("a column name"));
  const change = (changes: Partial<DraftColumn>): void => {
    table.columns[index] = { ...table.columns[index], ...changes };
  };
  if (action.take("set not null", "add generated")) change({ notNull: true });
  else if (action.take("drop not null")) change({ notNull: false });
  else if (action.take("set data type", "type")) {
    const { name, notNull, generatedAs } = table.columns[index];
    table.columns[index] = { ...readColumnType(action, draft), name, notNull, generatedAs };
    if (action.take("collate")) change({ collation: readCollationName(action) });
  } else if (action.take("set expression as")) change({ generatedAs: action.group("an expression").items });
  else if (action.take("drop expression")) change({ generatedAs: undefined });
}

function readAction(action: Cursor, site: Site): void {
  const { draft, table } = site;
  const start = action.offset;
  if (action.take(...INERT_ACTIONS)) return;
  if (action.take("attach partition")) {
    const partition = findDraft(draft, action.path("a table name"));
    if (partition) partition.partitionOf = table;
    table.partitions?.listed.push(action.until());
  } else if (action.take("add partition", "drop partition")) {
    // The listed partitions no longer tell which rows the table takes.
    table.partitions &&= { ...table.partitions, automatic: true };
  } else if (action.take("add column", "add")) {
    action.take("if not exists");
    readTableElement(action, site);
  } else if (is(action.peek(1), "(") && action.take("set")) {
    readProperties(action, table.placement);
  } else if (action.take("alter column", "alter")) {
    alterColumn(action, site);
  } else if (action.take("modify column", "modify")) {
    const column = readColumn(action, site);
    table.columns[columnIndex(draft, table, column.name)] = column;
  } else {
    const construct = /^\w+\s+\w+/.exec(draft.text.slice(start, start + 40))?.[0] ?? "with this action";
    const remedy = "Write the table as it finally stands";
    throw new UnsupportedError(`ALTER TABLE ${construct}`, action.positionOf(start), remedy);
  }
}

export function readAlterTable(cursor: Cursor, draft: Draft): void {
  const optional = cursor.take("if exists") !== undefined;
  cursor.take("only");
  const path = cursor.path("a table name");
  // pg_dump also alters sequences and views this way, and with --clean drops constraints first.
  if (!findDraft(draft, path) && (optional || !cursor.sees("add"))) return;
  const site = siteOf(draft, path);
  for (const action of cursor.remainingParts()) readAction(action, site);
}

export function readUniqueIndex(cursor: Cursor, draft: Draft): void {
  cursor.until("on");
  if (!cursor.take("on only", "on")) throw cursor.expected("ON and a table name");
  const path = cursor.path("a table name");
  if (draft.views.some((view) => view.name.text === path.at(-1)?.text)) return;
  const site = siteOf(draft, path);
  cursor.until("(");
  const { offset } = cursor;
  const parts = readKeyParts(cursor);
  cursor.until("nulls", "where");
  const nullsCollide = takeNullsCollide(cursor);
  cursor.until("where");
  const where = cursor.take("where") ? cursor.until() : undefined;
  if (where?.length === 0) throw cursor.expected("a condition");
  site.table.constraints.push({ kind: "key", offset, ...parts, nullsCollide, where });
}
