/** Turns DISTRIBUTED BY and the colocate properties into placements, with Doris's checks on a group. */
import type { Placement } from "../../../model/catalog.js";
import { typeName, type SqlType } from "../../../model/types.js";
import { columnIndex, ddlError, keyOf, type Draft, type DraftTable } from "./draft.js";
import { hasSeveralPartitions } from "./partitions.js";

const DEFAULT_BUCKETS = 10;
const DEFAULT_REPLICAS = "3";

const GLOBAL_GROUP = "__global__";

const groupNameOf = (table: DraftTable): string | undefined =>
  table.placement.properties.get("colocate_with") || undefined;
const databaseOf = (table: DraftTable): string | undefined =>
  (table.schema?.text ?? table.database)?.toLowerCase();

/** A group belongs to one database. Its name says which only if several have a group of that name. */
function groupOf(table: DraftTable, draft: Draft): string | undefined {
  const name = groupNameOf(table);
  if (name === undefined || name.startsWith(GLOBAL_GROUP)) return name;
  const database = databaseOf(table);
  const isElsewhere = (other: DraftTable): boolean =>
    groupNameOf(other) === name && (databaseOf(other) ?? database) !== database;
  return database !== undefined && [...draft.tables, ...draft.views].some(isElsewhere)
    ? `${database}.${name}`
    : name;
}

/** Text hashes alike whatever its length limit. */
function hashedType(type: SqlType): string {
  return type.kind === "text" && !type.fixed ? "VARCHAR" : typeName(type);
}

function replicasOf({ placement: { properties } }: DraftTable): string {
  const count = properties.get("replication_num") ?? DEFAULT_REPLICAS;
  return (properties.get("replication_allocation") ?? count).replace(/\s|tag\.location\.default:/g, "");
}

/** What the tables of one group must share, in words. */
function layoutOf(table: DraftTable, draft: Draft): Readonly<Record<string, string>> {
  const { columns = [], buckets = DEFAULT_BUCKETS } = table.placement;
  const types = columns.map((name) => hashedType(table.columns[columnIndex(draft, table, name)].type));
  return {
    "number of buckets": String(buckets),
    "number of bucket columns": String(columns.length),
    "bucket column types": types.join(", "),
    "replica allocation": replicasOf(table),
  };
}

function isStable(table: DraftTable, draft: Draft): boolean {
  const stable = table.placement.properties.get("colocate_stable")?.toLowerCase() ?? "true";
  if (stable === "true" || stable === "false") return stable === "true";
  throw ddlError(draft, table.name, `colocate_stable of table ${keyOf(table)} must be "true" or "false"`);
}

/** `known` lists the tables whose columns have been read, which may share a group with this one. */
export function placementOf(table: DraftTable, known: readonly DraftTable[], draft: Draft): Placement {
  const { columns: names, buckets = DEFAULT_BUCKETS } = table.placement;
  const group = groupOf(table, draft);
  if (names === undefined) {
    if (group === undefined) return { kind: "random" };
    const message = `table ${keyOf(table)} cannot join colocate group ${group}: it has no bucket columns`;
    throw ddlError(draft, table.name, message, "Add DISTRIBUTED BY HASH(columns)");
  }
  const columns = names.map((name) => columnIndex(draft, table, name));
  const repeated = names.find((_, index) => columns.indexOf(columns[index]) < index);
  if (repeated) throw ddlError(draft, repeated, `bucket column ${repeated.text} is listed twice`);
  const partitioned = hasSeveralPartitions(table) && { partitioned: true };
  if (group === undefined)
    return { kind: "hash", columns, buckets, stable: isStable(table, draft), ...partitioned };

  const namesakes = known.filter(
    (other) => groupNameOf(other) === groupNameOf(table) && other.placement.columns,
  );
  const isMember = (other: DraftTable): boolean =>
    databaseOf(other) === databaseOf(table) || groupOf(other, draft) === group;
  const members = [...namesakes.filter(isMember), table];
  const expected = layoutOf(members[0], draft);
  for (const [aspect, value] of Object.entries(layoutOf(table, draft))) {
    if (value === expected[aspect]) continue;
    const difference = `they differ in ${aspect} (${value} against ${expected[aspect]})`;
    const message = `table ${keyOf(table)} cannot join ${keyOf(members[0])} in colocate group ${group}: ${difference}`;
    throw ddlError(draft, table.name, message, "Give them one layout, or separate groups");
  }
  const stable = members.every((member) => isStable(member, draft));
  // A stable group keeps a bucket of every partition on one worker.
  return { kind: "hash", columns, buckets, group, stable, ...(!stable && partitioned) };
}
