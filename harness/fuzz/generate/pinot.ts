/** What a query for Apache Pinot has beyond portable SQL, and what it must do without. */
import type { Draw } from "./draw.js";
import type { Schema } from "./schema.js";
import type { QueryNode } from "./tree.js";

export interface PinotOptions {
  /** The rules that only `usePlannerRules` turns on. */
  readonly optionalRules: readonly string[];
}

/** Syntax and types that it lacks, and the lookup join, which only a dimension table can serve. */
export const NOT_IN_PINOT = ["join:semi", "join:anti", "joinHint:lookup", "column.born:yes"];

const ODDS = {
  physical: 0.4,
  liteMode: 0.1,
  inferredHints: 0.2,
  spools: 0.1,
  noNullHandling: 0.1,
  optionalRule: 0.15,
  partitionHints: 0.2,
};
const PARTITIONS = 4;

/** `target` is the rule that the query is meant for. */
export function drawPinotSettings(draw: Draw, { optionalRules }: PinotOptions, target?: string): string[] {
  const physical = draw.decide("physical", ODDS.physical);
  const used = optionalRules.filter(
    (rule) => rule === target || draw.chance(ODDS.optionalRule / optionalRules.length),
  );
  return [
    ...(physical ? ["usePhysicalOptimizer=true"] : []),
    ...(physical && draw.decide("liteMode", ODDS.liteMode) ? ["useLiteMode=true"] : []),
    ...(!physical && draw.decide("inferredHints", ODDS.inferredHints) ? ["inferPartitionHint=true"] : []),
    ...(!physical && draw.decide("spools", ODDS.spools) ? ["useSpools=true"] : []),
    ...(draw.decide("noNullHandling", ODDS.noNullHandling) ? ["enableNullHandling=false"] : []),
    ...(used.length > 0 ? [`usePlannerRules='${used.join(",")}'`] : []),
  ];
}

/** Sometimes says of every table that it is partitioned on one column, so that the planner skips shuffles. */
export function withPartitionHints(draw: Draw, query: QueryNode, { tables, favoured }: Schema): QueryNode {
  if (favoured.length === 0 || !draw.decide("partitionHints", ODDS.partitionHints)) return query;
  const key = draw.pick(favoured);
  if (!/^\w+$/.test(key)) return query;
  const hint = `tableOptions(partition_function='hashcode', partition_key='${key}', partition_size='${PARTITIONS}')`;
  const keyed = tables
    .filter(({ columns }) => columns.some(({ name }) => name === key))
    .map(({ name }) => name);
  return JSON.parse(JSON.stringify(query), (_, node: QueryNode | null) =>
    node?.form === "table" && keyed.includes(node.name) ? { ...node, hint } : node,
  ) as QueryNode;
}
