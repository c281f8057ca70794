/** Pinot's lite mode: leaf stages return a capped number of rows, and one worker does all the rest. */
import { liteModeCap } from "../../../../spec/program/hints/lite-mode.js";
import type { Exchange, Plan } from "../../../../spec/model/plan.js";
import { exchanged } from "../../support/exchanges.js";
import { mapClusterInputs } from "./exchanges.js";
import { isLeafStage, sendToClient } from "./stages.js";

export function finishLiteMode(plan: Plan, options: Readonly<Record<string, string>>): Plan {
  const inBroker = options.runinbroker?.toLowerCase() !== "false";
  const rooted = isLeafStage(plan) ? exchanged(plan, "gather") : inBroker ? plan : sendToClient(plan);
  return capLeaves(rooted, liteModeCap(options));
}

function capLeaves(plan: Plan, cap: number): Plan {
  if (plan.kind === "exchange" && isLeafStage(plan.input)) {
    return { ...plan, strategy: "gather", input: capped(plan, cap) };
  }
  const below = mapClusterInputs(plan, (input) => capLeaves(input, cap));
  if (below.kind !== "exchange" || below.strategy !== "identity") return below;
  return { kind: "sort", input: below.input, keys: below.order ?? [] };
}

function capped({ input, order = [] }: Exchange, cap: number): Plan {
  if (input.kind === "aggregate") return { ...input, trim: input.trim ?? { limit: cap } };
  return { kind: "sort", input, keys: order, fetch: cap };
}
