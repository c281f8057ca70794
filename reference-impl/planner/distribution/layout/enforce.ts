/** The first distributed plan: right wherever the rows lie, because every operator shuffles for itself. */
import type { Dialect } from "../../../../spec/model/dialect.js";
import { type ColumnId, type Exchange, type Plan } from "../../../../spec/model/plan.js";
import { mapInputs } from "../../../../spec/model/traverse.js";
import { setOpKeys, shuffleKeys } from "../../support/join-keys.js";
import { groupsBy } from "./derive.js";
import { exchanged, hashed } from "../../support/exchanges.js";
import { mapClusterInputs } from "./exchanges.js";

/** Rows that agree on `keys` must meet. `any` asks for nothing. */
type Requirement = "any" | { readonly keys: readonly ColumnId[] };

function requirement(plan: Plan, input: Plan, index: number, dialect: Dialect): Requirement | undefined {
  switch (plan.kind) {
    case "aggregate":
      return { keys: plan.keys.filter((key) => groupsBy(plan, [key])) };
    case "window":
      return { keys: plan.partitionBy };
    case "sort":
      return { keys: [] };
    case "setOp":
      return plan.op === "union" && plan.all ? "any" : { keys: setOpKeys(plan, input, dialect) };
    case "join":
      if (plan.lateral) return undefined;
      return { keys: shuffleKeys(plan, dialect)[index === 0 ? "left" : "right"] };
    default:
      return undefined;
  }
}

/** Puts an exchange under every operator that combines rows. With `gatherAll`, each is a gather. */
export function enforce(logical: Plan, gatherAll: boolean, dialect: Dialect): Plan {
  const plan = mapClusterInputs(logical, (input) => enforce(input, gatherAll, dialect));
  const moved = mapInputs(plan, (input, index) => {
    const required = requirement(plan, input, index, dialect);
    if (required === undefined) return input;
    if (gatherAll) return sortedFor(plan, exchanged(input, "gather"));
    return sortedFor(plan, required === "any" ? exchanged(input, "random") : hashed(input, required.keys));
  });
  return moved.kind === "aggregate" ? { ...moved, phase: "direct" } : moved;
}

/** A window relies on the order of its input. */
function sortedFor(consumer: Plan, input: Exchange): Exchange {
  return consumer.kind === "window" && consumer.orderBy.length > 0
    ? { ...input, order: consumer.orderBy }
    : input;
}
