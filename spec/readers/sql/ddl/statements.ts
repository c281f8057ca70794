/** Reads each statement of a schema into the draft. */
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { sameName } from "../bind/scope.js";
import type { Name } from "../text/parser.js";
import { is, type Item } from "../text/tokens.js";
import { readAlterTable, readUniqueIndex } from "./alter-table.js";
import { enumType, readColumnType } from "./column-types.js";
import { readTableElement } from "./constraints.js";
import type { Cursor } from "./cursor.js";
import {
  addTable,
  ddlError,
  dropTable,
  findDraft,
  keyOf,
  namesakes,
  newTable,
  type Draft,
  type DraftTable,
} from "./draft.js";
import { readFunction } from "./functions.js";
import { readCollationName } from "./key-parts.js";
import { readFields } from "./nested-types.js";
import { readDropView, readPlainView } from "./plain-views.js";
import { readTableOption } from "./table-options.js";

/** Statements of dumps and migrations that define no table. */
const INERT_STATEMENTS = [
  ...["set", "reset", "select", "comment", "grant", "revoke", "insert", "replace", "copy", "update"],
  ...[
    "delete",
    "truncate",
    "lock",
    "unlock",
    "begin",
    "start",
    "commit",
    "end",
    "analyze",
    "vacuum",
    "pragma",
  ],
  ...["refresh", "security", "delimiter", "drop", "alter", "show"],
];
const INERT_OBJECTS = [
  ...["schema", "database", "index", "sequence", "procedure", "extension"],
  ...["role", "user", "type", "operator", "cast", "conversion", "text search", "statistics"],
  ...["publication", "subscription", "server", "foreign data", "policy", "event", "language", "catalog"],
  ...["fulltext", "spatial", "bitmap", "access method"],
];
const TABLE_MODIFIERS = ["or replace", "global", "local", "temporary", "temp", "unlogged", "external"];

function isDefined(draft: Draft, { name, schema }: DraftTable): boolean {
  const same = (a?: Name, b?: Name): boolean =>
    a && b ? sameName(a, b, draft.dialect.conventions) : a === b;
  return [...namesakes(draft, name), ...draft.views].some(
    (other) => same(other.name, name) && same(other.schema, schema),
  );
}

/** Reads the name of a new table or view. Undefined if IF NOT EXISTS finds it there. */
function readNewTable(cursor: Cursor, draft: Draft): DraftTable | undefined {
  const optional = cursor.take("if not exists");
  const table = { ...newTable(cursor.path("a table name")), database: draft.database };
  if (!isDefined(draft, table)) return table;
  if (optional) return undefined;
  throw ddlError(draft, table.name, `table ${keyOf(table)} is defined twice`);
}

function readCreateTable(cursor: Cursor, draft: Draft): void {
  const table = readNewTable(cursor, draft);
  if (table === undefined) return;
  const refuseCopy = (from: Cursor): void => {
    const start = from.offset;
    const copy = from.take("as", "like", "partition of", "of");
    if (copy === undefined) return;
    throw new UnsupportedError(
      `CREATE TABLE … ${copy.toUpperCase()}`,
      from.positionOf(start),
      "List its columns",
    );
  };
  refuseCopy(cursor);
  for (const element of cursor.list("the table's columns")) {
    if (element.sees("like")) refuseCopy(element);
    readTableElement(element, { draft, table });
  }
  if (table.columns.length === 0) throw ddlError(draft, table.name, `table ${keyOf(table)} has no columns`);
  while (readTableOption(cursor, { draft, table }));
  refuseCopy(cursor);
  if (!cursor.done) throw cursor.expected("a table option or a semicolon");
  addTable(draft, table);
}

function readMaterializedView(cursor: Cursor, draft: Draft, endOffset: number): void {
  const table = readNewTable(cursor, draft);
  if (table === undefined) return;
  const columnNames = cursor.sees("(")
    ? cursor.list("columns").map((part) => part.name("a column name"))
    : [];
  while (!cursor.take("as")) {
    if (cursor.take("build", "refresh")) cursor.until("as", "distributed", "properties");
    else if (!readTableOption(cursor, { draft, table }))
      throw cursor.expected("PROPERTIES, or AS and a query");
  }
  const rest = cursor.until();
  const trailer = is(rest.at(-1), "data") ? rest.slice(-3).findLast((item) => is(item, "with")) : undefined;
  const query = trailer ? rest.slice(0, rest.indexOf(trailer)) : rest;
  if (query.length === 0) throw cursor.expected("a query");
  const sql = draft.text.slice(query[0].offset, trailer?.offset ?? endOffset).trim();
  const fromDump = trailer !== undefined && table.placement.properties.size === 0;
  draft.views.push({ ...table, columnNames, query, sql, fromDump });
}

function readDomain(cursor: Cursor, draft: Draft): void {
  const [name] = cursor.path("a domain name").reverse();
  cursor.take("as");
  const base = readColumnType(cursor, draft);
  const checks: (readonly Item[])[] = [...(base.checks ?? [])];
  let { notNull, collation } = base;
  while (!cursor.done) {
    if (cursor.take("not null")) notNull = true;
    else if (cursor.take("check")) checks.push(cursor.group("a condition").items);
    else if (cursor.take("collate")) collation = readCollationName(cursor);
    else cursor.next();
  }
  draft.types.set(name.text.toLowerCase(), { ...base, notNull, checks, collation });
}

/** Only what runs on INSERT can refuse or change a witness's rows. */
function readTrigger(cursor: Cursor, draft: Draft): void {
  const events = cursor.until("on", "to");
  const ruleEvent = cursor.take("on select", "on insert", "on update", "on delete");
  if (ruleEvent) cursor.until("to");
  cursor.next("ON and a table name");
  const table = findDraft(draft, cursor.path("a table name"));
  if (table && (ruleEvent === "on insert" || events.some((item) => is(item, "insert"))))
    table.hasInsertTrigger = true;
}

function readCollation(cursor: Cursor, draft: Draft, endOffset: number): void {
  cursor.take("if not exists");
  const name = readCollationName(cursor);
  draft.collations.set(name.toLowerCase(), draft.text.slice(cursor.offset, endOffset));
}

function readCreate(cursor: Cursor, draft: Draft, endOffset: number): void {
  while (cursor.take(...TABLE_MODIFIERS));
  if (cursor.take("table", "foreign table")) return readCreateTable(cursor, draft);
  if (cursor.take("materialized view")) return readMaterializedView(cursor, draft, endOffset);
  const hasOptions = cursor.sees("algorithm", "definer", "sql");
  if (readPlainView(cursor, draft) || (hasOptions && !cursor.sees("trigger", "function"))) return;
  if (cursor.take("unique index")) return readUniqueIndex(cursor, draft);
  const routine = cursor.take("function", "aggregate function", "aggregate");
  if (routine) return readFunction(cursor, draft, routine !== "function");
  if (cursor.take("domain")) return readDomain(cursor, draft);
  if (cursor.take("type")) {
    const [name] = cursor.path("a type name").reverse();
    if (cursor.take("as enum")) draft.types.set(name.text.toLowerCase(), enumType(cursor.group("labels")));
    else if (cursor.take("as") && (cursor.take("struct", "row"), cursor.sees("("))) {
      const type = readFields(cursor.list("fields"), (part) => readColumnType(part, draft));
      draft.types.set(name.text.toLowerCase(), { type });
    }
  } else if (cursor.take("trigger", "constraint trigger", "rule")) {
    readTrigger(cursor, draft);
  } else if (cursor.take("collation")) {
    readCollation(cursor, draft, endOffset);
  } else if (!cursor.take(...INERT_OBJECTS)) {
    throw cursor.expected("TABLE, MATERIALIZED VIEW or another kind of object");
  }
}

function readDropTable(cursor: Cursor, draft: Draft): void {
  cursor.take("if exists");
  for (const part of cursor.remainingParts()) {
    const table = findDraft(draft, part.path("a table name"));
    if (table) dropTable(draft, table);
  }
}

export function readStatement(cursor: Cursor, draft: Draft, endOffset: number): void {
  if (cursor.take("create")) return readCreate(cursor, draft, endOffset);
  if (cursor.take("alter table")) return readAlterTable(cursor, draft);
  if (cursor.take("drop view")) return readDropView(cursor, draft);
  if (cursor.take("use")) {
    draft.database = cursor.until().at(-1)?.text;
    return;
  }
  if (cursor.take("drop table")) return readDropTable(cursor, draft);
  if (
    cursor.sees("alter") &&
    is(cursor.peek(1), "domain", "type") &&
    cursor.until("add").length > 0 &&
    !cursor.done
  ) {
    throw new UnsupportedError(
      "ALTER DOMAIN or TYPE … ADD",
      cursor.positionOf(cursor.offset),
      "Write it in CREATE",
    );
  }
  if (cursor.done || cursor.sees(...INERT_STATEMENTS)) return;
  const found = cursor.peek()?.text.slice(0, 60);
  throw new InputError(
    `syntax error at or near "${found}"`,
    cursor.positionOf(cursor.offset),
    "A schema is CREATE TABLE statements",
  );
}
