/** The distribution of a plan's rows, derived from its tables and exchanges. */
import { tableKey } from "../../../../spec/model/catalog.js";
import type { Expr } from "../../../../spec/model/expr.js";
import {
  groupingSetsOf,
  outputIds,
  type Aggregate,
  type ColumnId,
  type Exchange,
  type Join,
  type Plan,
  type Project,
  type Scan,
  type SetOp,
} from "../../../../spec/model/plan.js";
import { columnsOf } from "../../../../spec/model/traverse.js";
import { typesOf } from "../../support/join-keys.js";
import {
  holdsAll,
  keyPositions,
  KEYS_INTACT,
  ONE_PLACEMENT,
  positionsAlign,
  setOpLayouts,
} from "./colocation.js";
import {
  combinations,
  hashedBy,
  partitioningsOf,
  RANDOM,
  type Distribution,
  type Partitioning,
} from "./distribution.js";

const derived = new WeakMap<Plan, Distribution>();

export function distributionOf(plan: Plan): Distribution {
  let distribution = derived.get(plan);
  if (distribution === undefined) derived.set(plan, (distribution = derive(plan)));
  return distribution;
}

export function partitioningsIn(plan: Plan): readonly Partitioning[] {
  return partitioningsOf(distributionOf(plan));
}

function derive(plan: Plan): Distribution {
  switch (plan.kind) {
    case "scan":
      return ofScan(plan);
    case "values":
      return { kind: "singleton" };
    case "filter":
    case "sort":
    case "window":
      return distributionOf(plan.input);
    case "project":
      return carry(plan.input, (partitioning) => throughProject(plan, partitioning));
    case "aggregate":
      return carry(plan.input, (partitioning) => (groupsBy(plan, partitioning.keys) ? [partitioning] : []));
    case "join":
      return ofJoin(plan);
    case "setOp":
      return ofSetOp(plan);
    case "exchange":
      return ofExchange(plan);
  }
}

/** The distribution of an operator that moves no row, given what it makes of each partitioning. */
function carry(input: Plan, change: (partitioning: Partitioning) => Partitioning[]): Distribution {
  const below = distributionOf(input);
  return below.kind === "hash" ? hashedBy(below.partitionings.flatMap(change)) : below;
}

function ofScan({ table, columns }: Scan): Distribution {
  if (table.placement.kind === "random" || table.placement.partitioned) return RANDOM;
  const { group, stable, buckets } = table.placement;
  const keys = table.placement.columns.map((position) => columns[position]);
  const storage = { table: tableKey(table), group, stable, buckets };
  return buckets === 1
    ? { kind: "singleton", storage }
    : hashedBy([{ storage, keys: keys.map(({ id }) => id), keyTypes: keys.map(({ type }) => type) }]);
}

/** Among casts, only the widening of a string leaves the hashed bytes as they were. */
function copies(expr: Expr, id: ColumnId): boolean {
  if (expr.kind !== "cast") return expr.kind === "column" && expr.id === id;
  const [from, to] = [expr.operand.type, expr.type];
  const texts = from.kind === "text" && to.kind === "text" && !to.fixed;
  return texts && (to.length ?? Infinity) >= (from.length ?? Infinity) && copies(expr.operand, id);
}

function throughProject(project: Project, partitioning: Partitioning): Partitioning[] {
  const carriers = partitioning.keys.map((key) =>
    project.items
      .filter(({ expr }) => columnsOf(expr).includes(key))
      .map(({ column, expr }) => ({ id: column.id, computed: !copies(expr, key) }))
      .sort((a, b) => Number(a.computed) - Number(b.computed)),
  );
  return combinations(carriers).map((keys) => ({
    ...partitioning,
    keys: keys.map(({ id }) => id),
    computed: partitioning.computed || keys.some(({ computed }) => computed),
  }));
}

/** Whether every grouping set has all these columns. */
export function groupsBy(aggregate: Aggregate, columns: readonly ColumnId[]): boolean {
  return groupingSetsOf(aggregate).every((set) => columns.every((column) => set.includes(column)));
}

function ofJoin(join: Join): Distribution {
  const left = distributionOf(join.left);
  if (join.lateral) return left;
  const right = distributionOf(join.right);
  if (left.kind === "singleton" && right.kind === "singleton") return left;

  const side = (distribution: Distribution, padded: boolean): Partitioning[] =>
    partitioningsOf(distribution).map((one) => (padded ? { ...one, nullExtended: true } : one));
  const output = new Set(outputIds(join));
  const both = [
    ...side(left, join.joinType === "right" || join.joinType === "full"),
    ...side(right, join.joinType === "left" || join.joinType === "full"),
  ];
  return hashedBy(both.filter(({ keys }) => keys.every((key) => output.has(key))));
}

function ofSetOp(setOp: SetOp): Distribution {
  const { inputs, columns } = setOp;
  const distributions = inputs.map(distributionOf);
  if (distributions.every(({ kind }) => kind === "singleton")) return distributions[0];

  // A union holds the rows of all its inputs, so it is partitioned only as all of them are.
  const shared = setOpLayouts(inputs, distributions.map(partitioningsOf)).filter(
    (match) => holdsAll({ ...ONE_PLACEMENT, ...KEYS_INTACT }, match) && positionsAlign(inputs, match),
  );
  return hashedBy(
    shared.flatMap(({ layouts: [first] }) =>
      first
        ? [{ ...first, keys: keyPositions(inputs[0], first).map((position) => columns[position].id) }]
        : [],
    ),
  );
}

function ofExchange(exchange: Exchange): Distribution {
  switch (exchange.strategy) {
    case "hash":
      return hashedBy([{ keys: exchange.keys, keyTypes: typesOf(exchange, exchange.keys) }]);
    case "gather":
      return { kind: "singleton" };
    case "identity":
      return distributionOf(exchange.input);
    case "broadcast":
    case "lookup":
      return { kind: "broadcast" };
    case "random":
      return RANDOM;
  }
}
