/** What a statement's hints assert about the data. The planner relies on it, and generated data satisfies it. */
import { tableKey, type Placement, type Table } from "../../model/catalog.js";
import { hintedPlacements, isReplicated } from "../../model/placement.js";
import type { Join, Plan, Scan } from "../../model/plan.js";
import type { Statement } from "../../model/query.js";
import { nodesOf, transformUp } from "../../model/traverse.js";
import { claimsOf, type Claim } from "./claims.js";
import { allStored, columnName, equatedColumns, isLookup, storedColumns } from "./stored-columns.js";

/** Tables are named by `tableKey`. */
export interface HintedFacts {
  /** Where these differ from the DDL, they win. */
  readonly placements: Map<string, Placement>;
  /** Every worker has a full copy of these. */
  readonly replicated: Set<string>;
  readonly uniqueKeys: { readonly table: string; readonly columns: readonly number[] }[];
  /** The facts in words. */
  readonly assumptions: string[];
  /** The hints that no placement of the tables makes true. */
  readonly unmet: string[];
}

const ASSUMED_LAYOUT = { kind: "hash", buckets: 4, group: "(hinted)", stable: true } as const;

export function hintedFacts(plan: Plan, statementHints: Statement["hints"]): HintedFacts {
  const placements = hintedPlacements(plan);
  const facts: HintedFacts = {
    placements,
    replicated: new Set(),
    uniqueKeys: [],
    assumptions: [],
    unmet: [],
  };
  for (const node of nodesOf(plan)) {
    if (node.kind === "join" && isLookup(node)) assumeLookup(facts, node);
    if (node.kind !== "scan") continue;
    const table = tableKey(node.table);
    const placement = placements.get(table);
    if (isReplicated(node)) {
      facts.replicated.add(table);
      facts.assumptions.push(`is_replicated: every worker holds all of ${table}`);
    } else if (placement?.kind === "hash") {
      const column = columnName({ table: node.table, position: placement.columns[0] });
      facts.assumptions.push(
        `tableOptions: ${table} is stored in ${placement.buckets} partitions by ${column}`,
      );
    }
  }
  const pinned = new Set(placements.keys());
  for (const claim of claimsOf(plan, statementHints)) assumeClaim(facts, claim, pinned);
  return { ...facts, assumptions: [...new Set(facts.assumptions)] };
}

/** A lookup hint says something of a table only if the join's right input is that table alone. */
function lookedUpScan(join: Join): Scan | undefined {
  const below = nodesOf(join.right);
  const scan = below.at(-1);
  const bare = below.every(({ kind }) => ["scan", "filter", "project"].includes(kind));
  return bare && scan?.kind === "scan" ? scan : undefined;
}

/** Drops the lookup hints that assert nothing, before a rewrite can leave a bare table beneath one. */
export function withoutIdleLookups(plan: Plan): Plan {
  return transformUp(plan, (node) => {
    if (node.kind !== "join" || !isLookup(node) || lookedUpScan(node)) return node;
    const kept = Object.entries(node.hints?.joinoptions ?? {}).filter(([key]) => key !== "join_strategy");
    return { ...node, hints: { ...node.hints, joinoptions: Object.fromEntries(kept) } };
  });
}

function assumeLookup(facts: HintedFacts, join: Join): void {
  const scan = lookedUpScan(join);
  if (!scan) return;
  const table = tableKey(scan.table);
  facts.replicated.add(table);
  const key = allStored(equatedColumns(join).map(([, id]) => storedColumns(join.right, id))) ?? [];
  if (key.length > 0)
    facts.uniqueKeys.push({ table, columns: [...new Set(key.map(({ position }) => position))] });
  const unique = key.length > 0 ? `, which is unique on ${key.map(columnName).join(", ")}` : "";
  facts.assumptions.push(`join_strategy='lookup': every worker holds all of ${table}${unique}`);
}

/** Tables in `pinned` stay where they are, since another hint depends on it. */
function assumeClaim(facts: HintedFacts, { hint, ways }: Claim, pinned: Set<string>): void {
  const placed = (table: Table): Placement => facts.placements.get(tableKey(table)) ?? table.placement;
  const holding = waysThatHold(ways, placed);
  const relied = holding.length > 0 ? holding : placeAnew(facts, ways, pinned);
  if (relied.length === 0) {
    facts.unmet.push(hint);
    return;
  }
  for (const { table } of relied.flat()) pinned.add(tableKey(table));
  const columns = [...new Set(relied.flat().map(columnName))].join(", ");
  const moved = holding.length > 0 ? "" : ", whatever the schema says";
  facts.assumptions.push(`${hint}: rows are stored by ${columns}${moved}`);
}

type Ways = Claim["ways"];

/** One way for each bucket column, if the tables are already placed as the claim needs. */
function waysThatHold(ways: Ways, placed: (table: Table) => Placement): Ways {
  const first = ways.at(0)?.[0].table;
  const layout = first && placed(first);
  if (first === undefined || layout?.kind !== "hash") return [];
  const found = layout.columns.map((_, index) =>
    ways.find((way) =>
      way.every(({ table, position }) => {
        const other = placed(table);
        if (other.kind !== "hash" || other.partitioned || other.columns[index] !== position) return false;
        return table === first || (other.group !== undefined && other.group === layout.group && other.stable);
      }),
    ),
  );
  return found.every((way) => way !== undefined) ? found : [];
}

/** Moves the unpinned tables of the first way that the pinned ones allow. */
function placeAnew(facts: HintedFacts, ways: Ways, pinned: ReadonlySet<string>): Ways {
  for (const way of ways) {
    const trial = new Map(facts.placements);
    const placed = (table: Table): Placement => trial.get(tableKey(table)) ?? table.placement;
    const anchor = way.find(({ table }) => pinned.has(tableKey(table)));
    const layout = { ...ASSUMED_LAYOUT, ...(anchor && placed(anchor.table)), kind: "hash" } as const;
    for (const { table, position } of way.filter(({ table }) => !pinned.has(tableKey(table)))) {
      trial.set(tableKey(table), { ...layout, columns: [position] });
    }
    if (waysThatHold([way], placed).length === 0) continue;
    for (const [table, placement] of trial) facts.placements.set(table, placement);
    return [way];
  }
  return [];
}
