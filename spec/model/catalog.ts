import type { Doubt } from "./doubt.js";
import { subexpressions, type Expr } from "./expr.js";
import type { Column, Scan, SortKey } from "./plan.js";
import type { Query } from "./query.js";
import type { SqlType } from "./types.js";
import type { MaterializedView } from "./view.js";

/** Its id is the one that the table's CHECK expressions use. A scan makes columns of its own. */
export interface TableColumn extends Column {
  readonly notNull: boolean;
  /** An INSERT gives it no value. `from` reads no generated column, and is absent if relcheck cannot run it. */
  readonly generated?: { readonly from?: Expr };
  /** Absent if its text compares by code point. */
  readonly collation?: Collation;
  readonly enumeration?: Enumeration;
}

/** The labels of an enum, in their order. */
export interface Enumeration {
  readonly labels: readonly string[];
  /** As in MySQL, only ORDER BY on the column itself goes by that order. All else takes it as text. */
  readonly onlySorts: boolean;
}

/** A way to compare text that relcheck does not run. */
export interface Collation {
  /** Texts that differ only in case, accents or trailing spaces may be equal. */
  readonly folds: boolean;
  /** It goes by code point, except that trailing spaces do not count. */
  readonly pads?: boolean;
  /** It may order even plain letters or digits in a way of its own. */
  readonly tailored: boolean;
  readonly doubt: Doubt;
  /** What is left in doubt where the model ignores case for it. NOCASE does nothing else, and has none. */
  readonly beyondCase?: Doubt;
}

/** No two rows for which `where` is TRUE agree in every part. */
export interface UniqueIndex {
  readonly parts: readonly Expr[];
  readonly where: Expr;
  /** NULL agrees with NULL. */
  readonly nullsCollide: boolean;
}

/** Something that the DDL says of a table and that generated data does not follow. */
export interface SchemaGap {
  readonly doubt: Doubt;
  /** Positions. A case touches the gap if its plans read one of them or, if there are none, the table. */
  readonly columns: readonly number[];
  /**
   * The rows that may be at odds with it: any for which `row` is TRUE, or any two that break `pair`.
   * Absent if generated data is only narrower than it need be.
   */
  readonly suspects?: { readonly row: Expr } | { readonly pair: UniqueIndex };
  /** It concerns the values that plans see, and not whether the rows can be stored. */
  readonly onlyIfRead?: boolean;
}

/** A table whose rows are split by value before they are put in buckets. */
export interface Partitions {
  /** The positions of the columns that decide. */
  readonly columns: readonly number[];
  /** Equal for rows that may share a partition. */
  readonly key: readonly Expr[];
  /** Whether some partition takes the row. */
  readonly admits: Expr;
}

/** Columns are positions in their table. */
export interface ForeignKey {
  readonly columns: readonly number[];
  /** The parent's `tableKey`. */
  readonly parent: string;
  readonly parentColumns: readonly number[];
}

export type Placement =
  | { readonly kind: "random" }
  | {
      readonly kind: "hash";
      readonly columns: readonly number[];
      readonly buckets: number;
      /** Tables of one stable group keep equal buckets on one worker. */
      readonly group?: string;
      readonly stable: boolean;
      /** Each of several partitions has buckets of its own, so equal keys need not share a worker. */
      readonly partitioned?: boolean;
    };

/** Pinot orders a table's columns by name, however they were declared. */
export type ColumnOrder = "declared" | "name";

export interface Table {
  readonly schema?: string;
  /** As the DDL spelled it, without quotes. */
  readonly name: string;
  /** The names that the DDL quoted: the table's, its schema's or its columns'. */
  readonly quotedNames?: readonly string[];
  readonly columns: readonly TableColumn[];
  /** `columns` are not in the order of the DDL. */
  readonly reordered?: boolean;
  /** The primary key first, if any, then the UNIQUE keys. */
  readonly keys: readonly (readonly number[])[];
  readonly foreignKeys: readonly ForeignKey[];
  /** A row is allowed unless one of these is FALSE. */
  readonly checks: readonly Expr[];
  /** Uniqueness that `keys` cannot state. */
  readonly uniqueIndexes?: readonly UniqueIndex[];
  readonly gaps?: readonly SchemaGap[];
  readonly placement: Placement;
  readonly partitions?: Partitions;
  /** The order in which a plan's scan yields its rows. */
  readonly sortedBy?: readonly SortKey[];
  /** Set when this is a materialized view, whose rows follow from its base table. */
  readonly view?: MaterializedView;
}

/** A plain view. It is read when a query names it, so one that relcheck cannot read spoils no other query. */
export interface View extends Pick<Table, "schema" | "name"> {
  /** Its query, with columns of its own on each call. Throws a located error. */
  expand(): Query;
}

/** A function that the schema declares. relcheck never reads its body. */
export interface DeclaredFunction {
  /** In lower case, without its schema. */
  readonly name: string;
  /** Absent where its overloads differ, or relcheck does not know the type. */
  readonly returns?: SqlType;
  readonly kind: "deterministic" | "volatile" | "aggregate" | "table";
  /** It has no body, so it may be any function. */
  readonly arbitrary: boolean;
  /** It gives NULL where an argument is NULL. */
  readonly strict: boolean;
}

export interface Catalog {
  readonly tables: readonly Table[];
  readonly views?: readonly View[];
  readonly functions?: ReadonlyMap<string, DeclaredFunction>;
  /** The structs that CREATE TYPE has named, by lower-case name. */
  readonly structTypes?: ReadonlyMap<string, SqlType>;
  /** All that relcheck does not follow in the DDL, in words. A verdict goes by the tables' `gaps`. */
  readonly warnings: readonly string[];
}

/** The name that identifies a table in a catalog, a database or a witness. */
export function tableKey(table: Pick<Table, "schema" | "name">): string {
  return table.schema === undefined ? table.name : `${table.schema}.${table.name}`;
}

/** The order that the schema declares for the scan's table. */
export function scanOrder({ table, columns }: Scan): SortKey[] {
  return (table.sortedBy ?? []).map((key) => ({
    ...key,
    column: columns[table.columns.findIndex(({ id }) => id === key.column)].id,
  }));
}

/** The positions of the columns that these expressions over the table read. */
export function positionsIn(table: Pick<Table, "columns">, exprs: readonly Expr[]): number[] {
  const ids = new Set(
    exprs.flatMap((expr) => subexpressions(expr)).map((part) => part.kind === "column" && part.id),
  );
  return table.columns.flatMap(({ id }, position) => (ids.has(id) ? [position] : []));
}

/**
 * Those that a qualified name could mean; more than one means that it is ambiguous.
 * An exact spelling beats one that differs in case. Qualifiers that the DDL lacks are ignored.
 */
export function findNamed<Named extends Pick<Table, "schema" | "name">>(
  all: readonly Named[],
  path: readonly string[],
  defaultSchema?: string,
): Named[] {
  const name = path[path.length - 1];
  const alike = (a: string | undefined, b: string | undefined): boolean =>
    a?.toLowerCase() === b?.toLowerCase();
  const prefer = (tables: Named[], test: (table: Named) => boolean): Named[] =>
    tables.some(test) ? tables.filter(test) : tables;

  const qualifier = path.length > 1 ? path[path.length - 2] : undefined;
  const named = all.filter((table) => alike(table.name, name));
  const inSchema = prefer(named, (table) => alike(table.schema, qualifier ?? defaultSchema));
  const visible = inSchema.filter(
    (table) =>
      qualifier === undefined ||
      qualifier === "default" ||
      table.schema === undefined ||
      alike(table.schema, qualifier),
  );
  return prefer(visible, (table) => table.name === name);
}

export function findTables(catalog: Catalog, path: readonly string[], defaultSchema?: string): Table[] {
  return findNamed(catalog.tables, path, defaultSchema);
}

/** The view that a name means, if it means a view and nothing else. */
export function findView(
  { tables, views = [] }: Catalog,
  path: readonly string[],
  defaultSchema = "public",
): View | undefined {
  const found = views.length === 0 ? [] : findNamed<Table | View>([...tables, ...views], path, defaultSchema);
  return found.length === 1 && "expand" in found[0] ? found[0] : undefined;
}
