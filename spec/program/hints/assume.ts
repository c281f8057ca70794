/** Turns a statement's hints and options into the assumptions under which its plan is checked. */
import { tableKey, type Catalog } from "../../model/catalog.js";
import { UnsupportedError } from "../../model/errors.js";
import { hintedFacts, type HintedFacts } from "./facts.js";
import { isLiteMode, liteModeCap, MOST_WORKERS } from "./lite-mode.js";
import { withPlacements } from "../../model/placement.js";
import type { Plan } from "../../model/plan.js";
import type { Query, Statement } from "../../model/query.js";
import { nodesOf, transformUp } from "../../model/traverse.js";

interface HintedPair {
  readonly catalog: Catalog;
  readonly left: Query;
  readonly right: Query;
}

/** Throws UnsupportedError if a hint cannot be made true. */
export function metFacts(plan: Plan, hints: Statement["hints"]): HintedFacts {
  const facts = hintedFacts(plan, hints);
  if (facts.unmet.length === 0) return facts;
  throw new UnsupportedError(`the hint ${facts.unmet[0]}, where no placement of the tables makes it true`);
}

/**
 * The pair with a catalog whose data satisfies the left side's hints, and with the assumptions listed.
 * Plan text carries no hints, so the right side is also told what only the SQL reveals.
 * Placement matters only on a cluster: any other pair is returned as it is.
 */
export function assumeHints<Pair extends HintedPair>(pair: Pair): Pair {
  const { catalog, left, right } = pair;
  if (!right.distributed || left.source !== "sql") return pair;
  const { hints = [], options = {} }: Partial<Statement> = left;
  const facts = metFacts(left.plan, hints);
  const assumptions = [...(left.assumptions ?? []), ...facts.assumptions];
  let plan = transformUp(withPlacements(right.plan, facts.placements), (node) =>
    readReplica(node, facts.replicated),
  );
  if (isLiteMode(options)) {
    const caps = Array.from({ length: MOST_WORKERS }, (_, index) => liteModeCap(options, index + 1));
    plan = transformUp(plan, (node) => withoutCap(node, caps));
    assumptions.push("useLiteMode: no leaf worker reaches its cap on rows or groups");
  }
  if (nodesOf(plan).some(trimsOnResults)) {
    assumptions.push(
      "is_enable_group_trim: no worker holds enough groups (5,000 or more) for a trim by result",
    );
  }
  if (assumptions.length === 0) return pair;
  return {
    ...pair,
    catalog: withFacts(catalog, facts),
    left: { ...left, assumptions: [...new Set(assumptions)] },
    right: { ...right, plan },
  };
}

function withFacts(catalog: Catalog, { placements, uniqueKeys }: HintedFacts): Catalog {
  const tables = catalog.tables.map((table) => {
    const placement = placements.get(tableKey(table));
    const known = table.keys.map((key) => key.join());
    const keys = uniqueKeys
      .filter((key) => key.table === tableKey(table) && !known.includes(key.columns.join()))
      .map((key) => key.columns);
    if (placement === undefined && keys.length === 0) return table;
    return { ...table, placement: placement ?? table.placement, keys: [...table.keys, ...keys] };
  });
  return { ...catalog, tables };
}

function readsOnly(plan: Plan, tables: ReadonlySet<string>): boolean {
  if (plan.kind === "filter" || plan.kind === "project") return readsOnly(plan.input, tables);
  return plan.kind === "scan" && tables.has(tableKey(plan.table));
}

/** A replicated table that a join reads without moving it is read whole by every worker. */
function readReplica(plan: Plan, replicated: ReadonlySet<string>): Plan {
  if (plan.kind !== "join" || plan.lateral) return plan;
  const replica = (side: Plan): Plan | undefined => {
    const input = side.kind === "exchange" && side.strategy === "identity" ? side.input : side;
    return readsOnly(input, replicated)
      ? { kind: "exchange", strategy: "lookup", keys: [], input }
      : undefined;
  };
  // A side whose unmatched rows are output must stay one copy.
  const right = ["right", "full"].includes(plan.joinType) ? undefined : replica(plan.right);
  if (right) return { ...plan, right };
  const rightIsCopied =
    plan.right.kind === "exchange" && ["broadcast", "lookup"].includes(plan.right.strategy);
  const left = ["inner", "right"].includes(plan.joinType) && !rightIsCopied ? replica(plan.left) : undefined;
  return left ? { ...plan, left } : plan;
}

function withoutCap(plan: Plan, caps: readonly number[]): Plan {
  if (plan.kind !== "exchange") return plan;
  const { input } = plan;
  if (input.kind === "sort" && !input.offset && caps.includes(input.fetch ?? 0))
    return { ...plan, input: input.input };
  const capped =
    input.kind === "aggregate" && !input.trim?.order?.length && caps.includes(input.trim?.limit ?? 0);
  return capped ? { ...plan, input: { ...input, trim: undefined } } : plan;
}

/** A partial result can rank far from the finished one, so such a trim is approximate by design. */
function trimsOnResults(plan: Plan): boolean {
  return (
    plan.kind === "aggregate" && (plan.trim?.order ?? []).some(({ column }) => !plan.keys.includes(column))
  );
}
