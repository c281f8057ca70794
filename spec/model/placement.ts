/** Where a table's rows are stored, once `tableOptions` hints have had their say. */
import { tableKey, type Placement, type Table } from "./catalog.js";
import type { Dialect } from "./dialect.js";
import { InputError } from "./errors.js";
import type { Hints, Plan, Scan } from "./plan.js";
import { nodesOf, transformUp } from "./traverse.js";

/** What Pinot takes a hint to mean when it names a size but no function. */
const DEFAULT_FUNCTION = "murmur";
const DEFAULT_BUCKETS = 4;

/**
 * The placement that a hint asserts, if it asserts one. Hinted tables of one function and size share
 * a group. A hint without a size takes it from the DDL, and colocates the table with no other.
 */
export function hintedPlacement(table: Table, hints: Hints | undefined): Placement | undefined {
  const options = hints?.tableoptions ?? {};
  const key: string | undefined = options.partition_key;
  const size: string | undefined = options.partition_size;
  if (key === undefined) return undefined;

  const column = table.columns.findIndex(({ name }) => name.toLowerCase() === key.toLowerCase());
  if (column < 0) {
    const remedy = `Use one of ${table.columns.map(({ name }) => name).join(", ")}`;
    throw new InputError(`partition_key '${key}' is not a column of ${table.name}`, {}, remedy);
  }
  const declared = table.placement.kind === "hash" ? table.placement : undefined;
  if (size === undefined) {
    if (declared?.columns.join() === String(column)) return { ...declared, partitioned: undefined };
    return { kind: "hash", columns: [column], buckets: declared?.buckets ?? DEFAULT_BUCKETS, stable: true };
  }
  if (!/^[1-9]\d{0,8}$/.test(size)) {
    throw new InputError(`partition_size '${size}' of ${table.name} is not a positive integer`);
  }
  const group = `${(options.partition_function ?? DEFAULT_FUNCTION).toLowerCase()}(${size})`;
  return { kind: "hash", columns: [column], buckets: Number(size), group, stable: true };
}

/** All the table's rows are on one worker. */
export function hasOneTablet(placement: Placement): boolean {
  return placement.kind === "hash" && placement.buckets === 1 && !placement.partitioned;
}

/**
 * A cluster whose storage has a hash of its own, as Doris's does, puts a bucket on any worker and hashes
 * a value's bytes. Pinot numbers each stage's workers from 0, and its planner makes key types equal.
 */
export function placesTablets(dialect: Dialect): boolean {
  return dialect.hasCluster && !dialect.sharedHash;
}

export function placementOf(scan: Scan): Placement {
  return hintedPlacement(scan.table, scan.hints) ?? scan.table.placement;
}

/**
 * The placements that the plans' hints assert, by `tableKey`. A row is stored in one place, so a hint
 * on one scan holds for every scan of that table.
 */
export function hintedPlacements(...plans: readonly Plan[]): Map<string, Placement> {
  const placements = new Map<string, Placement>();
  for (const node of plans.flatMap((plan) => nodesOf(plan))) {
    const placement = node.kind === "scan" ? hintedPlacement(node.table, node.hints) : undefined;
    if (node.kind !== "scan" || placement === undefined) continue;
    const earlier = placements.get(tableKey(node.table));
    if (earlier !== undefined && !samePlacement(earlier, placement)) {
      const remedy = "Give every scan of a table the same partition_key, function and size";
      throw new InputError(`tableOptions hints place ${node.table.name} in two ways`, {}, remedy);
    }
    placements.set(tableKey(node.table), placement);
  }
  return placements;
}

/** The plan over tables that are placed otherwise, given by `tableKey`. */
export function withPlacements(plan: Plan, placements: ReadonlyMap<string, Placement>): Plan {
  return transformUp(plan, (node) => {
    const placement = node.kind === "scan" ? placements.get(tableKey(node.table)) : undefined;
    return node.kind === "scan" && placement ? { ...node, table: { ...node.table, placement } } : node;
  });
}

function samePlacement(a: Placement, b: Placement): boolean {
  if (a.kind !== "hash" || b.kind !== "hash") return a.kind === b.kind;
  return a.columns.join() === b.columns.join() && a.buckets === b.buckets && a.group === b.group;
}

/** The table has a replica on every worker, says a hint. */
export function isReplicated(scan: Scan): boolean {
  return scan.hints?.tableoptions?.is_replicated?.toLowerCase() === "true";
}
