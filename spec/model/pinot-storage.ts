/** How Pinot stores the tables that a schema describes. */
import type { Catalog, Placement } from "./catalog.js";

/** For the colocate groups that name no function. Pinot's golden files use the first. */
const FUNCTIONS = ["hashcode", "murmur"];
const NAMED_GROUP = /^(\w+)\(\d+\)/;

/** Pinot has no colocate groups. It pairs tables of one function and size, partition by partition. */
export function partitionGroup(partitionFunction: string, partitions: number): string {
  return `${partitionFunction.toLowerCase()}(${partitions})`;
}

/** Gives each hashed table a partition function, and with it the group that Pinot would see. */
export function withPinotPartitions(catalog: Catalog): Catalog {
  const groups: string[] = [];
  const partitioned = (placement: Placement, index: number): Placement => {
    if (placement.kind !== "hash") return placement;
    const { columns, buckets, group = `(table ${index})` } = placement;
    // Pinot partitions on one column.
    if (columns.length > 1) return { kind: "random" };
    if (buckets > 1 && !groups.includes(group)) groups.push(group);
    const turn = Math.max(0, groups.indexOf(group)) % FUNCTIONS.length;
    const partitionFunction = NAMED_GROUP.exec(group)?.[1] ?? FUNCTIONS[turn];
    return { ...placement, group: partitionGroup(partitionFunction, buckets), stable: true };
  };
  const tables = catalog.tables.map((table, index) => ({
    ...table,
    placement: partitioned(table.placement, index),
  }));
  return { ...catalog, tables };
}
