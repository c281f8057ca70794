/** Turns a drafted table into one of the catalog. */
import { positionsIn, type ForeignKey, type Table, type TableColumn } from "../../../model/catalog.js";
import { doubtThat } from "../../../model/doubt.js";
import { allOf, anyOf, predicate, TRUE, type Expr } from "../../../model/expr.js";
import { newColumn } from "../../../model/plan.js";
import { typeName } from "../../../model/types.js";
import type { Name } from "../text/parser.js";
import { checksOf } from "./checks.js";
import { collationOf, defaultCollationOf } from "./collations.js";
import {
  columnIndex,
  ddlError,
  findDraft,
  keyOf,
  type Draft,
  type DraftConstraint,
  type DraftForeignKey,
  type DraftTable,
} from "./draft.js";
import { bindGeneratedColumns } from "./generated-columns.js";
import { keyColumns, keysOf, primaryKeyOf } from "./keys.js";
import { partitionsOf } from "./partitions.js";
import { placementOf } from "./placement.js";
import { RowScope } from "./row-scope.js";

const listed = (names: readonly Name[]): string => `(${names.map((name) => name.text).join(", ")})`;

function columnsOf(table: DraftTable, draft: Draft): TableColumn[] {
  const declared = table.constraints.flatMap((each) => (each.kind === "notNull" ? [each.column] : []));
  const required = [...(primaryKeyOf(table, draft) ?? []), ...declared].map((name) =>
    columnIndex(draft, table, name),
  );
  const { defaultCharacterSet } = draft.dialect.conventions;
  const inherited = table.collation ?? (defaultCharacterSet && defaultCollationOf(defaultCharacterSet));
  return table.columns.map(({ name, type, notNull, labels, collation: named = inherited }, index) => {
    const subject = `${keyOf(table)}.${name.text}`;
    const collation = type.kind === "text" && named !== undefined && collationOf(named, subject, draft);
    return {
      ...newColumn(name.text, type),
      notNull: notNull === true || required.includes(index),
      ...(collation && { collation }),
      ...(collation &&
        (/^nocase$/i.test(named) || (collation.beyondCase && !labels)) && {
          type: { ...type, ignoresCase: true },
        }),
      ...(labels && { enumeration: { labels, onlySorts: draft.mysqlText } }),
    };
  });
}

const valuesOf = (names: readonly Name[], scope: RowScope): Expr[] =>
  names.map((name) => scope.fields[scope.positionOf(name)].expr);

/** Undefined, after leaving a gap, if generated data cannot satisfy it. */
function foreignKeyOf(written: DraftForeignKey, scope: RowScope): ForeignKey | undefined {
  const { table, draft } = scope;
  const columns = written.columns.map((name) => columnIndex(draft, table, name));
  const [place] = written.parent;
  const parentName = written.parent.map((part) => part.text).join(".");
  const title = `the foreign key ${listed(written.columns)}`;
  const unhonoured = (why: string): undefined => {
    const row = allOf(valuesOf(written.columns, scope).map((value) => predicate("is_not_null", value)));
    scope.unhonoured(`${title} of ${keyOf(table)}`, why, { columns, suspects: { row } });
  };
  const parent = findDraft(draft, written.parent, table.schema);
  if (parent === undefined) {
    if (!written.fromDump) throw ddlError(draft, place, `${title} refers to the unknown table ${parentName}`);
    return unhonoured(`the schema has no table ${parentName}`);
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
  const pairs = columns.map((index, position) => [
    table.columns[index],
    parent.columns[parentColumns[position]],
  ]);
  if (pairs.flat().some((column) => column.generatedAs)) return unhonoured("it has a generated column");
  const unlike = pairs.find(([own, other]) => own.type.kind !== other.type.kind);
  if (unlike) return unhonoured(`it pairs ${unlike.map(({ type }) => typeName(type)).join(" with ")}`);
  return { columns, parent: keyOf(parent), parentColumns };
}

/** MATCH FULL allows a foreign key to be NULL only as a whole. */
function allOrNoneNull(values: readonly Expr[]): Expr {
  const all = (fn: "is_null" | "is_not_null"): Expr => allOf(values.map((value) => predicate(fn, value)));
  return anyOf([all("is_null"), all("is_not_null")]);
}

function constrainedColumns(constraint: DraftConstraint, scope: RowScope): number[] {
  switch (constraint.kind) {
    case "key":
      return keyColumns(constraint, scope);
    case "check":
      return positionsIn(
        scope,
        scope.mentioned(constraint.condition).map(({ expr }) => expr),
      );
    case "notNull":
      return [scope.positionOf(constraint.column)];
    case "foreignKey":
      return constraint.columns.map((name) => scope.positionOf(name));
  }
}

/** The gaps that no one constraint leaves. */
function noteOtherGaps(scope: RowScope): void {
  const { table, gaps } = scope;
  for (const constraint of table.constraints) {
    if (constraint.unchecked === undefined) continue;
    const doubt = doubtThat(
      `the rows of ${keyOf(table)} satisfy a constraint that is ${constraint.unchecked}`,
    );
    gaps.push({ doubt, columns: constrainedColumns(constraint, scope) });
  }
  if (table.partitionOf) {
    const why = `it is a partition of ${keyOf(table.partitionOf)}`;
    scope.unhonoured(`the bound of ${keyOf(table)}`, why, { columns: [], suspects: { row: TRUE } });
  }
  if (table.hasInsertTrigger)
    scope.unhonoured(`a trigger or rule on INSERT into ${keyOf(table)}`, "relcheck runs none", {
      columns: [],
      suspects: { row: TRUE },
    });
}

function quotedNamesOf(names: readonly (Name | undefined)[]): Pick<Table, "quotedNames"> {
  const quotedNames = names.flatMap((name) => (name?.quoted ? [name.text] : []));
  return quotedNames.length > 0 ? { quotedNames } : {};
}

export function buildTable(table: DraftTable, draft: Draft): Table {
  const columns = columnsOf(table, draft);
  const scope = new RowScope(table, columns, draft);
  const generationChecks = bindGeneratedColumns(scope);
  const references = table.constraints.filter((constraint) => constraint.kind === "foreignKey");
  const fullMatches = references
    .filter((reference) => reference.matchFull && reference.columns.length > 1)
    .map((reference) => allOrNoneNull(valuesOf(reference.columns, scope)));
  const { keys, uniqueIndexes } = keysOf(scope);
  const foreignKeys = references.flatMap((reference) => foreignKeyOf(reference, scope) ?? []);
  const checks = [...generationChecks, ...checksOf(scope), ...fullMatches];
  const partitions = partitionsOf(scope);
  const sortedBy = table.sortedBy?.map(({ column, ...direction }) => ({
    column: columns[scope.positionOf(column)].id,
    ...direction,
  }));
  noteOtherGaps(scope);
  return {
    ...(table.schema && { schema: table.schema.text }),
    name: table.name.text,
    ...quotedNamesOf([table.schema, table.name, ...table.columns.map((column) => column.name)]),
    columns,
    keys,
    foreignKeys,
    checks,
    ...(uniqueIndexes.length > 0 && { uniqueIndexes }),
    ...(scope.gaps.length > 0 && { gaps: scope.gaps }),
    placement: placementOf(table, draft.tables, draft),
    ...(partitions && { partitions }),
    ...(sortedBy && { sortedBy }),
  };
}
