/** Reads column definitions and table constraints. */
import { MAX_SQL_COLUMNS } from "../../../model/limits.js";
import { is, isParenthesised } from "../text/tokens.js";
import type { Name } from "../text/parser.js";
import { sameName } from "../bind/scope.js";
import { INTERVAL_FIELDS, readColumnType } from "./column-types.js";
import type { Cursor } from "./cursor.js";
import { ddlError, type Draft, type DraftColumn, type DraftTable } from "./draft.js";

/** Where a definition is being read. */
export interface Site {
  readonly draft: Draft;
  readonly table: DraftTable;
  /** In ALTER TABLE, which is how pg_dump adds constraints. */
  readonly altering?: boolean;
}

const ACTIONS = ["cascade", "restrict", "no action", "set null", "set default"];
const TIMING = ["deferrable", "not deferrable", "initially deferred", "initially immediate"];
const INERT_ATTRIBUTES = [
  ...TIMING,
  "enforced",
  "no inherit",
  "rely",
  "norely",
  "enable",
  "visible",
  "invisible",
];
const DORIS_AGGREGATIONS = [
  "sum",
  "min",
  "max",
  "replace",
  "replace_if_not_null",
  "none",
  "hll_union",
  "bitmap_union",
];
const INERT_COLUMN_OPTIONS = [
  ...DORIS_AGGREGATIONS,
  "quantile_union",
  "generic",
  "zerofill",
  "binary",
  "stored",
  "virtual",
  "asc",
  "desc",
];
const OPTIONS_WITH_A_VALUE = [
  "comment",
  "character set",
  "charset",
  "compression",
  "storage",
  "column_format",
  "srid",
];

/** Skips a DEFAULT's expression and no more, so that a comma missing after it is noticed. */
function skipValue(cursor: Cursor, { draft }: Site): void {
  do {
    while (cursor.take("-", "+", "next value for"));
    if (cursor.sees("case")) cursor.until("end");
    const isWord = cursor.next().kind === "word";
    if (isWord && cursor.peek()?.kind === "string") cursor.next();
    while (cursor.take("(", "[", ...INTERVAL_FIELDS));
    while (cursor.take("::")) readColumnType(cursor, draft);
  } while (cursor.take(".", "+", "-", "*", "/", "||", "at time zone"));
}

/** Skips what may follow any constraint. */
function readAttributes(cursor: Cursor, { table }: Site): void {
  for (;;) {
    const unchecked = cursor.take("not valid", "not enforced", "novalidate", "disable");
    if (unchecked)
      table.warnings.push(`a constraint is ${unchecked.toUpperCase()}, yet generated data satisfies it`);
    else if (cursor.take("include", "with")) cursor.group("a list");
    else if (cursor.take("using index tablespace", "tablespace", "using", "comment")) cursor.next();
    else if (!cursor.take(...INERT_ATTRIBUTES)) return;
  }
}

/** The columns of a key or index. Undefined, after a warning, if some part is an expression. */
export function readKeyColumns(cursor: Cursor, { table }: Site): Name[] | undefined {
  const start = cursor.offset;
  const parts = cursor.list("the key's columns");
  const isColumn = (part: Cursor): boolean => {
    const argument = part.peek(1);
    const isPrefix = isParenthesised(argument) && argument.items[0]?.kind === "number";
    return !part.sees("(") && (isPrefix || !is(argument, "(", ".", "without"));
  };
  if (!parts.every(isColumn)) {
    const { line } = cursor.positionOf(start);
    table.warnings.push(`the unique key on an expression at line ${line} is not honoured`);
    return undefined;
  }
  if (parts.length === 0) throw cursor.expected("at least one column in the key");
  return parts.map((part) => {
    const name = part.name("a column name");
    if (part.sees("("))
      table.warnings.push(`${name.text} is unique as a whole, where the key is on a prefix of it`);
    return name;
  });
}

export function takeNullsCollide(cursor: Cursor): boolean {
  return cursor.take("nulls not distinct", "nulls distinct") === "nulls not distinct";
}

function readReferences(cursor: Cursor, columns: readonly Name[], site: Site): void {
  const parent = cursor.path("a table name");
  const parentColumns = cursor.sees("(") ? cursor.names("columns") : undefined;
  const matchFull = cursor.take("match full", "match simple") === "match full";
  while (cursor.take("on delete", "on update")) {
    if (!cursor.take(...ACTIONS))
      throw cursor.expected("CASCADE, RESTRICT, NO ACTION, SET NULL or SET DEFAULT");
    cursor.optionalGroup();
  }
  const fromDump = site.altering === true || site.draft.isDump;
  site.table.constraints.push({ kind: "foreignKey", columns, parent, parentColumns, matchFull, fromDump });
}

function readCheck(cursor: Cursor, { table }: Site): void {
  const { items, offset } = cursor.group("a condition");
  table.constraints.push({ kind: "check", condition: items, offset });
}

/** Reads one option, and gives the nullability that it states, if any. */
function readColumnOption(cursor: Cursor, name: Name, site: Site): { notNull?: boolean } {
  const { table } = site;
  if (cursor.take("constraint")) cursor.name("the constraint's name");
  if (cursor.take("not null")) return { notNull: true };
  if (
    cursor.take(
      "auto_increment",
      "autoincrement",
      "generated always as identity",
      "generated by default as identity",
    )
  ) {
    cursor.optionalGroup();
    return { notNull: true };
  }
  if (cursor.take("primary key")) {
    table.constraints.push({ kind: "key", columns: [name], primary: true });
  } else if (cursor.take("unique key", "unique")) {
    table.constraints.push({ kind: "key", columns: [name], nullsCollide: takeNullsCollide(cursor) });
  } else if (cursor.take("references")) {
    readReferences(cursor, [name], site);
  } else if (cursor.take("check")) {
    readCheck(cursor, site);
  } else if (cursor.take("generated always as", "as")) {
    cursor.group("an expression");
    table.warnings.push(`${name.text} is a generated column, but its values do not follow its expression`);
  } else if (cursor.take("default", "on update")) {
    skipValue(cursor, site);
  } else if (cursor.take("collate")) {
    cursor.path("a collation");
  } else if (cursor.take(...OPTIONS_WITH_A_VALUE)) {
    cursor.next();
  } else if (!cursor.take("null", ...INERT_COLUMN_OPTIONS)) {
    throw cursor.expected(`a constraint of column ${name.text}, or a comma`);
  }
  return {};
}

export function readColumn(cursor: Cursor, site: Site): DraftColumn {
  const name = cursor.name("a column name");
  const type = readColumnType(cursor, site.draft);
  let notNull = type.notNull;
  while (!cursor.done) {
    notNull = readColumnOption(cursor, name, site).notNull ?? notNull;
    readAttributes(cursor, site);
  }
  return { ...type, name, notNull };
}

function addColumn(column: DraftColumn, { draft, table }: Site): void {
  if (table.columns.some((other) => sameName(other.name, column.name, draft.dialect.conventions))) {
    throw ddlError(draft, column.name, `column ${column.name.text} is defined twice`);
  }
  if (table.columns.push(column) > MAX_SQL_COLUMNS) {
    throw ddlError(draft, column.name, `the table has more than ${MAX_SQL_COLUMNS} columns`);
  }
}

/** MySQL's `KEY name (columns)`, as against a column that is named `key`, such as `key VARCHAR(10)`. */
function isPlainIndex(cursor: Cursor): boolean {
  if (cursor.sees("fulltext", "spatial")) return is(cursor.peek(1), "key", "index");
  const columns = [cursor.peek(1), cursor.peek(2)].find(isParenthesised);
  const hasSizes = columns?.items[0]?.kind === "number" || columns?.items[0]?.kind === "string";
  return cursor.sees("key", "index") && (is(cursor.peek(2), "using") || (columns !== undefined && !hasSizes));
}

/** Reads a table constraint, and tells whether there was one. */
function readConstraint(cursor: Cursor, site: Site): boolean {
  const { table } = site;
  const key = cursor.take("primary key", "unique key", "unique index", "unique");
  if (key) {
    const nullsCollide = takeNullsCollide(cursor);
    cursor.until("(");
    const columns = readKeyColumns(cursor, site);
    if (columns)
      table.constraints.push({ kind: "key", columns, primary: key === "primary key", nullsCollide });
  } else if (cursor.take("foreign key")) {
    cursor.until("(");
    const columns = cursor.names("columns");
    if (!cursor.take("references")) throw cursor.expected("REFERENCES");
    readReferences(cursor, columns, site);
  } else if (is(cursor.peek(1), "(") && cursor.take("check")) {
    readCheck(cursor, site);
  } else if (is(cursor.peek(1), "using", "(") && cursor.take("exclude")) {
    table.warnings.push("an EXCLUDE constraint is not honoured");
    cursor.until();
  } else if (cursor.take("not null")) {
    table.constraints.push({ kind: "notNull", column: cursor.name("a column name") });
  } else {
    return false;
  }
  readAttributes(cursor, site);
  if (!cursor.done) throw cursor.expected("a comma");
  return true;
}

/** One element of CREATE TABLE, or what ALTER TABLE adds. */
export function readTableElement(cursor: Cursor, site: Site): void {
  if (isPlainIndex(cursor)) return;
  if (cursor.take("constraint")) {
    if (!cursor.sees("primary", "unique", "foreign", "check")) cursor.name("the constraint's name");
    if (!readConstraint(cursor, site)) throw cursor.expected("PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK");
  } else if (!readConstraint(cursor, site)) {
    addColumn(readColumn(cursor, site), site);
  }
}
