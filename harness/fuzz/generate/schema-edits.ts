/** Changes to what a generated schema says of the columns that a query names: their NULLs, keys and types. */
import type { Schema, SchemaColumn, SchemaTable } from "./schema.js";
import type { Kind } from "./tree.js";

/** What kind of change it is, and its result. */
export type SchemaEdit = readonly [move: string, schema: Schema];

const NEAR_TYPES: Readonly<Partial<Record<Kind, readonly Pick<SchemaColumn, "kind" | "type">[]>>> = {
  integer: [
    { kind: "integer", type: "BIGINT" },
    { kind: "decimal", type: "DECIMAL(6, 2)" },
  ],
  decimal: [{ kind: "integer", type: "INTEGER" }],
  date: [{ kind: "timestamp", type: "TIMESTAMP" }],
  timestamp: [{ kind: "date", type: "DATE" }],
};

function withColumn(table: SchemaTable, name: string, change: Partial<SchemaColumn>): SchemaTable {
  const columns = table.columns.map((column) => (column.name === name ? { ...column, ...change } : column));
  return { ...table, columns };
}

/** The table with no constraint but this key. */
function keyed(table: SchemaTable, word: string, columns: readonly string[]): SchemaTable {
  return { ...table, constraints: [{ text: `${word} (${columns.join(", ")})`, columns }], references: [] };
}

function* keyEdits(table: SchemaTable, { name, kind }: SchemaColumn): Generator<[string, SchemaTable]> {
  if (kind !== "integer") return;
  const [nullable, notNull] = [false, true].map((notNull) => withColumn(table, name, { notNull }));
  yield ["key", keyed(notNull, "PRIMARY KEY", [name])];
  yield ["key that may be NULL", keyed(nullable, "UNIQUE", [name])];
  yield ["part of a key", keyed(notNull, "UNIQUE", [name, name === "b" ? "a" : "b"])];
  if (table.constraints.length > 0) yield ["no key", { ...table, constraints: [], references: [] }];
}

/** Those that would break a foreign key are left out. */
export function* schemaEdits(schema: Schema, sql: string): Generator<SchemaEdit> {
  const words = new Set(sql.split(/\W+/));
  const { tables } = schema;
  const references = tables.flatMap((table) => table.references);
  const named = (table: SchemaTable): SchemaColumn[] => table.columns.filter(({ name }) => words.has(name));
  for (const [position, table] of tables.entries()) {
    const replaced = (other: SchemaTable): Schema => ({ ...schema, tables: tables.with(position, other) });
    const isParent = references.some(({ parent }) => parent === table.name);
    for (const column of words.has(table.name) ? named(table) : []) {
      const notNull = !column.notNull;
      yield [
        `${column.kind} ${notNull ? "NOT " : ""}NULL`,
        replaced(withColumn(table, column.name, { notNull })),
      ];
      for (const [move, other] of isParent ? [] : keyEdits(table, column)) yield [move, replaced(other)];
    }
  }
  for (const { name, kind, type } of named(tables[0])) {
    if (references.some(({ column, parentColumn }) => name === column || name === parentColumn)) continue;
    for (const near of NEAR_TYPES[kind] ?? []) {
      const retyped = tables.map((table) => withColumn(table, name, near));
      yield [`${type} to ${near.type}`, { ...schema, tables: retyped }];
    }
  }
}
