import type { Expr } from "./expr.js";
import type { Column } from "./plan.js";
import type { MaterializedView } from "./view.js";

/** Its id is the one that the table's CHECK expressions use. A scan makes columns of its own. */
export interface TableColumn extends Column {
  readonly notNull: boolean;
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
    };

export interface Table {
  readonly schema?: string;
  /** As the DDL spelled it, without quotes. */
  readonly name: string;
  /** The names that the DDL quoted: the table's, its schema's or its columns'. */
  readonly quotedNames?: readonly string[];
  readonly columns: readonly TableColumn[];
  /** The primary key first, if any, then the UNIQUE keys. */
  readonly keys: readonly (readonly number[])[];
  readonly foreignKeys: readonly ForeignKey[];
  /** A row is allowed unless one of these is FALSE. */
  readonly checks: readonly Expr[];
  readonly placement: Placement;
  /** Set when this is a materialized view, whose rows follow from its base table. */
  readonly view?: MaterializedView;
}

export interface Catalog {
  readonly tables: readonly Table[];
  /** Constraints of the DDL that generated data does not honour. Every verdict repeats them. */
  readonly warnings: readonly string[];
}

/** The name that identifies a table in a catalog, a database or a witness. */
export function tableKey(table: Pick<Table, "schema" | "name">): string {
  return table.schema === undefined ? table.name : `${table.schema}.${table.name}`;
}

/**
 * The tables that a qualified name could mean; more than one means that it is ambiguous.
 * An exact spelling beats one that differs in case. Qualifiers that the DDL lacks are ignored.
 */
export function findTables(catalog: Catalog, path: readonly string[], defaultSchema?: string): Table[] {
  const name = path[path.length - 1];
  const alike = (a: string | undefined, b: string | undefined): boolean =>
    a?.toLowerCase() === b?.toLowerCase();
  const prefer = (tables: Table[], test: (table: Table) => boolean): Table[] =>
    tables.some(test) ? tables.filter(test) : tables;

  const qualifier = path.length > 1 ? path[path.length - 2] : undefined;
  const named = catalog.tables.filter((table) => alike(table.name, name));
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
