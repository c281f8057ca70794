/** Resolves a drafted table's keys and foreign keys. */
import type { ForeignKey, Table, TableColumn } from "../../../model/catalog.js";
import { allOf, anyOf, predicate, ref, type Expr } from "../../../model/expr.js";
import { newColumn } from "../../../model/plan.js";
import { typeName } from "../../../model/types.js";
import type { Name } from "../text/parser.js";
import { checksOf } from "./checks.js";
import {
  columnIndex,
  ddlError,
  findDraft,
  keyOf,
  type Draft,
  type DraftForeignKey,
  type DraftTable,
} from "./draft.js";
import { placementOf } from "./placement.js";

const listed = (names: readonly Name[]): string => `(${names.map((name) => name.text).join(", ")})`;

function primaryKeyOf(table: DraftTable, draft: Draft): readonly Name[] | undefined {
  const [first, second] = table.constraints.flatMap((each) =>
    each.kind === "key" && each.primary ? [each.columns] : [],
  );
  if (second)
    throw ddlError(draft, second[0], `table ${keyOf(table)} has two primary keys`, "Make one UNIQUE");
  return first;
}

function columnsOf(table: DraftTable, draft: Draft): TableColumn[] {
  const declared = table.constraints.flatMap((each) => (each.kind === "notNull" ? [each.column] : []));
  const required = [...(primaryKeyOf(table, draft) ?? []), ...declared].map((name) =>
    columnIndex(draft, table, name),
  );
  return table.columns.map(({ name, type, notNull, caveat }, index) => {
    if (caveat) table.warnings.push(`${name.text} ${caveat}`);
    return { ...newColumn(name.text, type), notNull: notNull === true || required.includes(index) };
  });
}

function keysOf(table: DraftTable, columns: readonly TableColumn[], draft: Draft): number[][] {
  const declared = table.constraints.filter((constraint) => constraint.kind === "key");
  const keys = [...declared.filter((key) => key.primary), ...declared.filter((key) => !key.primary)].map(
    (key) => {
      const positions = [...new Set(key.columns.map((name) => columnIndex(draft, table, name)))];
      if (
        key.nullsCollide &&
        !draft.dialect.uniqueNullsCollide &&
        positions.some((index) => !columns[index].notNull)
      ) {
        table.warnings.push(
          `the key ${listed(key.columns)} takes NULLs as equal, but generated rows may repeat a NULL`,
        );
      }
      return positions;
    },
  );
  return [...new Map(keys.map((key) => [key.join(), key])).values()];
}

/** Undefined, after a warning, if generated data cannot satisfy it. */
function foreignKeyOf(written: DraftForeignKey, table: DraftTable, draft: Draft): ForeignKey | undefined {
  const columns = written.columns.map((name) => columnIndex(draft, table, name));
  const [place] = written.parent;
  const parentName = written.parent.map((part) => part.text).join(".");
  const title = `the foreign key ${listed(written.columns)}`;
  const parent = findDraft(draft, written.parent, table.schema);
  if (parent === undefined) {
    if (!written.fromDump) throw ddlError(draft, place, `${title} refers to the unknown table ${parentName}`);
    table.warnings.push(`${title} is not honoured, as the schema has no table ${parentName}`);
    return undefined;
  }
  const targets = written.parentColumns ?? primaryKeyOf(parent, draft);
  if (targets === undefined) {
    throw ddlError(
      draft,
      place,
      `${title} refers to ${parentName}, which has no primary key`,
      "Name its columns",
    );
  }
  if (targets.length !== columns.length) {
    throw ddlError(draft, place, `${title} has ${columns.length} columns, but refers to ${targets.length}`);
  }
  const parentColumns = targets.map((name) => columnIndex(draft, parent, name));
  const types = columns.map((index, position) => [
    table.columns[index].type,
    parent.columns[parentColumns[position]].type,
  ]);
  const unlike = types.find(([own, other]) => own.kind !== other.kind);
  if (unlike === undefined) return { columns, parent: keyOf(parent), parentColumns };
  table.warnings.push(`${title} is not honoured, as it pairs ${unlike.map(typeName).join(" with ")}`);
  return undefined;
}

/** MATCH FULL allows a foreign key to be NULL only as a whole. */
function allOrNoneNull(columns: readonly TableColumn[]): Expr {
  const all = (fn: "is_null" | "is_not_null"): Expr =>
    allOf(columns.map((column) => predicate(fn, ref(column))));
  return anyOf([all("is_null"), all("is_not_null")]);
}

function quotedNamesOf(names: readonly (Name | undefined)[]): Pick<Table, "quotedNames"> {
  const quotedNames = names.flatMap((name) => (name?.quoted ? [name.text] : []));
  return quotedNames.length > 0 ? { quotedNames } : {};
}

export function buildTable(table: DraftTable, draft: Draft): Table {
  const columns = columnsOf(table, draft);
  const references = table.constraints.filter((constraint) => constraint.kind === "foreignKey");
  const fullMatches = references
    .filter((reference) => reference.matchFull && reference.columns.length > 1)
    .map((reference) =>
      allOrNoneNull(reference.columns.map((name) => columns[columnIndex(draft, table, name)])),
    );
  return {
    ...(table.schema && { schema: table.schema.text }),
    name: table.name.text,
    ...quotedNamesOf([table.schema, table.name, ...table.columns.map((column) => column.name)]),
    columns,
    keys: keysOf(table, columns, draft),
    foreignKeys: references.flatMap((reference) => foreignKeyOf(reference, table, draft) ?? []),
    checks: [...checksOf(table, columns, draft), ...fullMatches],
    placement: placementOf(table, draft.tables, draft),
  };
}
