/**
 * Pinot's stages. A leaf stage reads one table, and may filter, project, aggregate and sort it.
 * All else runs in later stages, so an exchange ends every leaf stage even if no row has to move.
 */
import type { Plan, Scan } from "../../../../spec/model/plan.js";
import { nodesOf } from "../../../../spec/model/traverse.js";
import { exchanged } from "../../support/exchanges.js";
import { mapClusterInputs } from "./exchanges.js";

/** The scan, if the plan only filters and projects one. */
export function plainScanOf(plan: Plan): Scan | undefined {
  if (plan.kind === "filter" || plan.kind === "project") return plainScanOf(plan.input);
  return plan.kind === "scan" ? plan : undefined;
}

export function isLeafStage(plan: Plan): boolean {
  return plainScanOf(plan.kind === "aggregate" ? plan.input : plan) !== undefined;
}

export function endLeafStages(plan: Plan, strategy: "identity" | "gather"): Plan {
  if (isLeafStage(plan)) return plan;
  return mapClusterInputs(plan, (input) => {
    if (!isLeafStage(input)) return endLeafStages(input, strategy);
    return plan.kind === "exchange" ? input : exchanged(input, strategy);
  });
}

/** The last hop, to the client. A plan that reads no table runs there from the start. */
export function sendToClient(plan: Plan): Plan {
  return nodesOf(plan).some(({ kind }) => kind === "scan") ? exchanged(plan, "gather") : plan;
}
