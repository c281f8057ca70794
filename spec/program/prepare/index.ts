/** Turns a query into a program, by making explicit all that its plan leaves implicit. */
import type { Dialect } from "../../model/dialect.js";
import { InvalidPlanError } from "../../model/errors.js";
import { hasLimit, outputOf, type Plan, type SortKey } from "../../model/plan.js";
import { placesTablets } from "../../model/placement.js";
import { withDepartures } from "../departures/index.js";
import { withDraws } from "../functions/draws.js";
import type { Program } from "../program.js";
import type { Query } from "../../model/query.js";
import { freeColumnsOf, mapInputs, mapSubplans, nodesOf, transformUp } from "../../model/traverse.js";
import { withArbitraryTies } from "./aggregate-ties.js";
import { withCaselessGroups } from "./caseless-groups.js";
import { lowerAggregate } from "./aggregates.js";
import { choicePoints } from "./choice-points.js";
import { withJoinConditions } from "./cross-joins.js";
import { computeGeneratedColumns } from "./generated-columns.js";
import { makeOrderExplicit, type Side } from "./order.js";
import { markZeros } from "./scales.js";
import { withTypedHashes } from "./typed-hashes.js";
import { expandView } from "./views.js";
import { hasWindowsAlike, withSharedTies } from "./window-ties.js";
import { singleWorkerNodes, withoutIdleExchanges } from "./workers.js";

export interface PrepareOptions {
  /** The left side says which answers are right, so it runs on one worker and is read permissively. */
  readonly side?: Side;
  /** Drops the columns from this position on, which must be ones that only the order needs. */
  readonly width?: number;
  /** Leaves the outermost limit to the caller, as `slice`, so that it sees every row that the limit could keep. */
  readonly openLimit?: boolean;
  /** Windows that sort alike see one order of ties. Not every engine keeps that promise, so a left side makes it only when told to. */
  readonly sharesTies?: boolean;
}

export interface Slice {
  readonly offset: number;
  readonly fetch: number;
}

export interface Prepared extends Program {
  readonly slice?: Slice;
  readonly sharesTies?: boolean;
}

/** A node's `origin` is the position in `nodesOf(query.plan)` of the operator whose rows it yields. */
export function prepare(query: Query, dialect: Dialect, options: PrepareOptions = {}): Prepared {
  const side = options.side ?? "right";
  const distributed = side === "right" && query.distributed === true;
  if (freeColumnsOf(query.plan).length > 0) {
    throw new InvalidPlanError("the plan reads a column that no operator below supplies");
  }

  const overTables = transformUp(withOrigins(query.plan), (node) =>
    node.kind === "scan" ? expandView(node, distributed) : node,
  );
  const expanded = transformUp(overTables, (node) =>
    node.kind === "scan" ? computeGeneratedColumns(node) : node,
  );
  rejectUnrunnable(expanded);
  const grouped = distributed ? expanded : transformUp(expanded, withCaselessGroups);
  const lowered = transformUp(grouped, (node) =>
    node.kind === "aggregate" ? lowerAggregate(node) : withJoinConditions(node),
  );
  const sharesTies = options.sharesTies ?? side === "right";
  const tied = sharesTies && hasWindowsAlike(lowered) ? withSharedTies(lowered) : lowered;
  const { plan: ordered, order } = makeOrderExplicit(
    side === "right" ? withArbitraryTies(tied) : tied,
    query,
    side,
  );
  const moving = withoutIdleExchanges(withDraws(ordered), distributed);
  const hashed = distributed && placesTablets(dialect) ? withTypedHashes(moving) : moving;
  const placed = markZeros(withDepartures(hashed, dialect), order, dialect);
  const opened = options.openLimit && !distributed ? openLimit(placed, order) : undefined;
  const plan = opened?.plan ?? placed;

  const types = new Map(outputOf(plan).map(({ id, type }) => [id, type]));
  const columns = outputOf(query.plan).map((column) => ({
    ...column,
    type: types.get(column.id) ?? column.type,
  }));
  const output = columns.slice(0, options.width);
  if (columns.slice(output.length).some(({ id }) => !order.some((key) => key.column === id))) {
    throw new InvalidPlanError(
      `the ${side} side returns ${columns.length} columns where the other returns ${output.length}`,
    );
  }
  const live = [...output.map(({ id }) => id), ...order.map((key) => key.column)];
  const singleWorker = distributed ? singleWorkerNodes(plan, dialect) : new Map<Plan, number>();
  return {
    plan,
    dialect,
    output,
    order,
    distributed,
    singleWorker,
    choices: choicePoints(plan, live),
    slice: opened?.slice,
    sharesTies,
  };
}

function withOrigins(root: Plan): Plan {
  const positions = new Map(nodesOf(root).map((node, index) => [node, index]));
  const tag = (node: Plan): Plan => ({
    ...mapSubplans(mapInputs(node, tag), tag),
    origin: positions.get(node),
  });
  return tag(root);
}

function rejectUnrunnable(plan: Plan): void {
  for (const node of nodesOf(plan)) {
    if (
      node.kind === "setOp" &&
      node.inputs.some((input) => outputOf(input).length !== node.columns.length)
    ) {
      throw new InvalidPlanError(`the inputs of ${node.op.toUpperCase()} differ in their number of columns`);
    }
  }
}

/** Only a limit that picks by the answer's own order can be checked by position. */
function openLimit(plan: Plan, order: readonly SortKey[]): { plan: Plan; slice: Slice } | undefined {
  if (plan.kind === "project") {
    const opened = openLimit(plan.input, order);
    return opened && { ...opened, plan: { ...plan, input: opened.plan } };
  }
  if (plan.kind !== "sort" || !hasLimit(plan) || plan.keys.length !== order.length) return undefined;
  const { offset = 0, fetch = Infinity, ...unlimited } = plan;
  return { plan: unlimited, slice: { offset, fetch } };
}
