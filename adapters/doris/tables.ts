/** Doris's DDL for a schema's tables, with their buckets, colocate groups and constraints. */
import { tableKey, type Table } from "../../spec/model/catalog.js";
import { typeName, type SqlType } from "../../spec/model/types.js";
import { columnList, commonTypeSql, backticked, tableKeysSql } from "../mysql/flavor.js";

/** Doris counts a text's length in bytes. */
const BYTES_PER_CHARACTER = 4;
const LONGEST_VARCHAR = 65533;
const RANDOM_BUCKETS = 4;

function typeSql(type: SqlType): string {
  const bytes = Math.min((type.length ?? Infinity) * BYTES_PER_CHARACTER, LONGEST_VARCHAR);
  return commonTypeSql(type) ?? typeName({ kind: "text", length: bytes });
}

function createTableSql(table: Table, groups: readonly (string | undefined)[]): string {
  const { name, columns, placement } = table;
  const elements = columns.map(
    (column) => `${backticked(column.name)} ${typeSql(column.type)} ${column.notNull ? "NOT NULL" : "NULL"}`,
  );
  const properties = [`"replication_num" = "1"`];
  // Doris sorts by the first columns unless told not to, and cannot sort by a float.
  if (columns[0].type.kind === "double")
    properties.push(`"enable_duplicate_without_keys_by_default" = "true"`);
  let distribution = `RANDOM BUCKETS ${RANDOM_BUCKETS}`;
  if (placement.kind === "hash") {
    distribution = `HASH${columnList(table, placement.columns)} BUCKETS ${placement.buckets}`;
    // The group gets a name of ours, since one that begins with __global__ would be shared with other databases.
    if (placement.group !== undefined && placement.stable) {
      properties.push(`"colocate_with" = "group_${groups.indexOf(placement.group) + 1}"`);
    }
  }
  return `CREATE TABLE ${backticked(name)} (${elements.join(", ")}) DISTRIBUTED BY ${distribution} PROPERTIES (${properties.join(", ")})`;
}

export function createTablesSql(tables: readonly Table[]): string[] {
  const groups = tables.map(({ placement }) => (placement.kind === "hash" ? placement.group : undefined));
  return tables.map((table) => createTableSql(table, groups));
}

/** Doris does not enforce these, but its planner relies on them. */
export function constraintsSql(tables: readonly Table[]): string[] {
  const keys = tables.flatMap((table) => tableKeysSql(table).map((sql) => ({ table, sql })));
  const references = tables.flatMap((table) =>
    table.foreignKeys.flatMap(({ columns, parent, parentColumns }) =>
      tables
        .filter((other) => tableKey(other) === parent)
        .map((other) => {
          const target = `${backticked(other.name)} ${columnList(other, parentColumns)}`;
          return { table, sql: `FOREIGN KEY ${columnList(table, columns)} REFERENCES ${target}` };
        }),
    ),
  );
  return [...keys, ...references].map(
    ({ table, sql }, index) => `ALTER TABLE ${backticked(table.name)} ADD CONSTRAINT key_${index + 1} ${sql}`,
  );
}
