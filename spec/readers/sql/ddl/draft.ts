/** A schema while it is being read. Names stay unresolved until every statement has been seen. */
import { tableKey, type DeclaredFunction } from "../../../model/catalog.js";
import type { Dialect } from "../../../model/dialect.js";
import { InputError, positionAt } from "../../../model/errors.js";
import type { SqlType } from "../../../model/types.js";
import { matching } from "../bind/scope.js";
import type { Name } from "../text/parser.js";
import type { Item } from "../text/tokens.js";

/** A type, with the constraints that its name implies. */
export interface ColumnType {
  readonly type: SqlType;
  readonly notNull?: boolean;
  /** The bounds of an unsigned integer. */
  readonly range?: readonly [least: number, most?: number | bigint];
  /** The labels of an enum. */
  readonly labels?: readonly string[];
  /** A domain's conditions on VALUE. */
  readonly checks?: readonly (readonly Item[])[];
  /** The name of a collation that the type, or the column, has. */
  readonly collation?: string;
}

export interface DraftColumn extends ColumnType {
  readonly name: Name;
  /** The expression of a generated column. */
  readonly generatedAs?: readonly Item[];
}

/** A part of a key: a column, the first `prefix` characters of one, or an expression. */
export type KeyPart = { readonly collation?: string } & (
  { readonly column: Name; readonly prefix?: number } | { readonly expression: readonly Item[] }
);

export interface DraftKey {
  readonly kind: "key";
  readonly parts: readonly KeyPart[];
  readonly offset: number;
  readonly primary?: boolean;
  readonly nullsCollide?: boolean;
  /** The condition of a partial index. */
  readonly where?: readonly Item[];
  /** The parts that EXCLUDE compares by an operator other than `=`. */
  readonly overlapping?: readonly KeyPart[];
}

export function keyOn(columns: readonly Name[]): DraftKey {
  return { kind: "key", parts: columns.map((column) => ({ column })), offset: columns[0].offset ?? 0 };
}

export type DraftConstraint = (
  | DraftKey
  | { readonly kind: "check"; readonly condition: readonly Item[]; readonly offset: number }
  | { readonly kind: "notNull"; readonly column: Name }
  | DraftForeignKey
) & {
  /** The words, such as NOT VALID, that let stored rows break it. */
  unchecked?: string;
};

export interface DraftForeignKey {
  readonly kind: "foreignKey";
  readonly columns: readonly Name[];
  readonly parent: readonly Name[];
  readonly parentColumns?: readonly Name[];
  readonly matchFull: boolean;
  /** A dump of a few tables may refer to others. */
  readonly fromDump: boolean;
}

export interface DraftPlacement {
  /** Absent for a random distribution. */
  columns?: readonly Name[];
  buckets?: number;
  /** With keys in lower case. */
  readonly properties: Map<string, string>;
}

export interface DraftPartitions {
  readonly method: "range" | "list" | "other";
  readonly parts: readonly (readonly Item[])[];
  /** The definitions that the DDL lists. */
  readonly listed: (readonly Item[])[];
  /** The engine adds partitions as rows need them. */
  readonly automatic: boolean;
  readonly offset: number;
}

export interface DraftTable {
  readonly schema?: Name;
  readonly name: Name;
  readonly columns: DraftColumn[];
  readonly constraints: DraftConstraint[];
  readonly placement: DraftPlacement;
  partitions?: DraftPartitions;
  /** The table that it is attached to, as in PostgreSQL. */
  partitionOf?: DraftTable;
  sortedBy?: readonly { readonly column: Name; readonly descending: boolean; readonly nullsFirst: boolean }[];
  /** The database that USE had chosen when it was created. */
  database?: string;
  /** That of the text columns which name none. */
  collation?: string;
  /** A trigger or a rule runs when a row is inserted. */
  hasInsertTrigger?: boolean;
}

export interface DraftView extends DraftTable {
  readonly columnNames: readonly Name[];
  readonly query: readonly Item[];
  readonly sql: string;
  /** Written as pg_dump writes it, and so not meant for a rewrite. */
  readonly fromDump: boolean;
}

export interface DraftPlainView extends DraftTable {
  readonly columnNames: readonly Name[];
  readonly query: readonly Item[];
  readonly recursive: boolean;
}

export interface Draft {
  readonly text: string;
  readonly dialect: Dialect;
  readonly mysqlText: boolean;
  /** A database wrote the text, so what relcheck cannot resolve in it is no typing mistake. */
  readonly isDump: boolean;
  /** The one that USE chose last. */
  database?: string;
  readonly tables: DraftTable[];
  /** The materialized ones. */
  readonly views: DraftView[];
  /** By lower-case key. */
  readonly plainViews: Map<string, DraftPlainView>;
  readonly functions: Map<string, DeclaredFunction>;
  /** The tables by lower-case name, since a dump may hold thousands. */
  readonly tablesByName: Map<string, DraftTable[]>;
  /** Enums and domains, by lower-case name. */
  readonly types: Map<string, ColumnType>;
  /** The options of CREATE COLLATION, by its lower-case name. */
  readonly collations: Map<string, string>;
}

/** Where a definition is being read. */
export interface Site {
  readonly draft: Draft;
  readonly table: DraftTable;
  /** In ALTER TABLE, which is how pg_dump adds constraints. */
  readonly altering?: boolean;
}

export function newTable(path: readonly Name[]): DraftTable {
  const [name, schema] = path.toReversed();
  return { schema, name, columns: [], constraints: [], placement: { properties: new Map() } };
}

export function keyOf({ schema, name }: DraftTable): string {
  return tableKey({ schema: schema?.text, name: name.text });
}

export function ddlError(draft: Draft, at: Name, message: string, remedy?: string): InputError {
  return new InputError(message, positionAt(draft.text, at.offset ?? 0), remedy);
}

export function namesakes(draft: Draft, name: Name): DraftTable[] {
  return draft.tablesByName.get(name.text.toLowerCase()) ?? [];
}

export function addTable(draft: Draft, table: DraftTable): void {
  draft.tables.push(table);
  draft.tablesByName.set(table.name.text.toLowerCase(), [...namesakes(draft, table.name), table]);
}

export function dropTable(draft: Draft, table: DraftTable): void {
  for (const list of [draft.tables, namesakes(draft, table.name)]) list.splice(list.indexOf(table), 1);
}

/** The table that a statement names. One in `nearSchema`, or else in none, beats those of other schemas. */
export function findDraft(draft: Draft, path: readonly Name[], nearSchema?: Name): DraftTable | undefined {
  const [name, schema] = path.toReversed();
  const named = matching(namesakes(draft, name), (table) => table.name, name, draft.dialect.conventions);
  const inSchema = (wanted: string | undefined): DraftTable | undefined =>
    named.find((table) => table.schema?.text.toLowerCase() === wanted?.toLowerCase());
  if (schema) return inSchema(schema.text) ?? inSchema(undefined);
  return (
    inSchema(nearSchema?.text) ??
    inSchema(undefined) ??
    inSchema("public") ??
    (named.length === 1 ? named[0] : undefined)
  );
}

export function columnIndex(draft: Draft, table: DraftTable, name: Name): number {
  const [column] = matching(table.columns, (each) => each.name, name, draft.dialect.conventions);
  if (column) return table.columns.indexOf(column);
  throw ddlError(draft, name, `table ${keyOf(table)} has no column ${name.text}`);
}
