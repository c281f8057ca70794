/** Wrong replacements for the rules of the physical optimizer. Dropped guards are derived elsewhere. */
import { partitioningsIn } from "../../reference-impl/planner/distribution/layout/derive.js";
import { exchanged, hashed } from "../../reference-impl/planner/support/exchanges.js";
import { broadcastJoin } from "../../reference-impl/planner/distribution/rules/broadcast-join.js";
import { colocatedAggregate } from "../../reference-impl/planner/distribution/rules/colocated-aggregate.js";
import { colocatedSetOp } from "../../reference-impl/planner/distribution/rules/colocated-set-op.js";
import { localLimit } from "../../reference-impl/planner/distribution/rules/local-limit.js";
import { shuffleOneSide } from "../../reference-impl/planner/distribution/rules/shuffle-one-side.js";
import { keyPositions } from "../../reference-impl/planner/distribution/layout/colocation.js";
import { defineRule } from "../../reference-impl/planner/driver/rule.js";
import type { Plan, Sort } from "../../spec/model/plan.js";
import type { Habitat, Mutant } from "./mutant.js";

const beneath = (plan: Plan): Plan => (plan.kind === "exchange" ? plan.input : plan);

const inheritsFirstInput = defineRule({
  ...colocatedAggregate.definition,
  match: (aggregate, context) => {
    const setOp = aggregate.kind === "aggregate" ? beneath(aggregate.input) : aggregate;
    if (aggregate.kind !== "aggregate" || setOp.kind !== "setOp") {
      return colocatedAggregate.definition.match(aggregate, context);
    }
    const first = beneath(setOp.inputs[0]);
    return partitioningsIn(first).map((layout) => {
      const keys = keyPositions(first, layout).map((position) => setOp.columns[position].id);
      return { aggregate, layouts: [{ ...layout, keys }] };
    });
  },
});

const neverPartitions = defineRule({ ...colocatedSetOp.definition, requires: {} });

const ignoresKeyOrder = defineRule({
  ...colocatedSetOp.definition,
  requires: {
    ...colocatedSetOp.definition.requires,
    alignedPositions: ({ sources, layouts }) => {
      const sets = layouts.map(
        (layout, index) => layout && keyPositions(sources[index], layout).sort().join(),
      );
      return new Set(sets).size === 1;
    },
  },
});

const exceptAsUnion = defineRule({
  ...colocatedSetOp.definition,
  rewrite: ({ setOp, sources }) => ({
    ...setOp,
    op: setOp.op === "except" ? "union" : setOp.op,
    inputs: sources,
  }),
});

const hashesInConditionOrder = defineRule({
  ...shuffleOneSide.definition,
  rewrite: ({ join, stays, moves }) => {
    const [stayed, moved] = [stays.input, hashed(moves.input, moves.keys)];
    return stays === join.left
      ? { ...join, left: stayed, right: moved }
      : { ...join, left: moved, right: stayed };
  },
});

const broadcastsPreservedLeft = defineRule({
  ...broadcastJoin.definition,
  rewrite: (join) => ({ ...join, left: exchanged(join.left.input, "broadcast"), right: join.right.input }),
});

const forgetsOffset = defineRule({
  ...localLimit.definition,
  rewrite: ({ sort, exchange, fetch }) => {
    const local: Sort = { kind: "sort", input: exchange.input, keys: sort.keys, fetch };
    return { ...sort, input: { ...exchange, input: local } };
  },
});

export const COLOCATION_MUTANTS: readonly Mutant[] = [
  {
    id: "ColocatedAggregate/set-op-inherits-first-input",
    description: "A set operation is credited with the distribution of its first input",
    upstream: "Pinot #16627",
    rule: inheritsFirstInput,
  },
  {
    id: "ColocatedSetOp/inputs-not-partitioned",
    description: "The inputs of a set operation are never brought together",
    upstream: "Pinot #16330",
    rule: neverPartitions,
  },
  {
    id: "ColocatedSetOp/except-built-as-union",
    description: "The physical EXCEPT is built as a UNION",
    upstream: "Pinot #16330",
    rule: exceptAsUnion,
  },
  {
    id: "ColocatedSetOp/key-order-ignored",
    description: "HASH(a, b) is taken to match HASH(b, a)",
    rule: ignoresKeyOrder,
  },
  {
    id: "ShuffleOneSide/keys-in-condition-order",
    description: "The two inputs of a join disagree on which worker owns a key",
    upstream: "Pinot #17323",
    rule: hashesInConditionOrder,
  },
  {
    id: "BroadcastJoin/preserved-side-broadcast",
    description: "A join without equality broadcasts an input whose unmatched rows it outputs",
    upstream: "Pinot #17883",
    rule: broadcastsPreservedLeft,
  },
  {
    id: "LocalLimit/offset-forgotten",
    description: "Each worker keeps fetch rows rather than offset + fetch",
    rule: forgetsOffset,
  },
];

/** Tables of one group have equal key types, so unlike types meet only once both inputs have been shuffled. */
const unlikeKeys = (operator: string): Habitat => ({
  tables: {
    ddl: "CREATE TABLE narrow (id INT, a INT); CREATE TABLE wide (id BIGINT, a BIGINT);",
    dialect: "doris",
  },
  operands: { operator, inputs: [{ operator: "aggregate" }, { operator: "aggregate" }] },
});

/** By `Rule/guardName`. */
export const COLOCATION_HABITATS: Readonly<Record<string, Habitat>> = {
  "ColocatedSetOp/equalLayout": unlikeKeys("setOp"),
  "ColocatedJoin/equalLayout": unlikeKeys("join"),
};
