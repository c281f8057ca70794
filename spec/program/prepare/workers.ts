/** Which workers run each operator. */
import { placementOf } from "../../model/placement.js";
import type { Plan } from "../../model/plan.js";
import { inputsOf, mapInputs, mapSubplans } from "../../model/traverse.js";

/** A copy for every receiver runs wherever the operator that it feeds does. */
type Spread = "one" | "all" | "asNeeded";

/** The inputs that run beside this operator. A lateral input sees whole tables instead. */
export function clusterInputsOf(plan: Plan): readonly Plan[] {
  return plan.kind === "join" && plan.lateral ? [plan.left] : inputsOf(plan);
}

function spreadOf(plan: Plan): Spread {
  if (plan.kind === "values") return "one";
  if (plan.kind === "scan") {
    const placement = placementOf(plan);
    return placement.kind === "hash" && placement.buckets === 1 ? "one" : "all";
  }
  if (plan.kind === "exchange" && plan.strategy !== "identity") {
    if (plan.strategy === "broadcast" || plan.strategy === "lookup") return "asNeeded";
    return plan.strategy === "gather" ? "one" : "all";
  }
  const spreads = clusterInputsOf(plan).map(spreadOf);
  return spreads.includes("all") ? "all" : spreads.includes("one") ? "one" : "asNeeded";
}

export function runsOnOneWorker(plan: Plan): boolean {
  return spreadOf(plan) === "one";
}

export function singleWorkerNodes(root: Plan): Set<Plan> {
  const single = new Set<Plan>();
  const visit = (plan: Plan, consumerIsSingle: boolean): void => {
    const spread = spreadOf(plan);
    const isSingle = spread === "one" || (spread === "asNeeded" && consumerIsSingle);
    if (isSingle) single.add(plan);
    const startsStage = plan.kind === "exchange" && plan.strategy !== "identity";
    for (const input of clusterInputsOf(plan)) visit(input, isSingle && !startsStage);
  };
  visit(root, false);
  return single;
}

/** Removes the exchanges of the parts that run on one node. */
export function withoutIdleExchanges(plan: Plan, distributed: boolean): Plan {
  if (plan.kind === "exchange" && !distributed) return withoutIdleExchanges(plan.input, false);
  const onCluster = clusterInputsOf(plan).length;
  const below = mapInputs(plan, (input, index) =>
    withoutIdleExchanges(input, distributed && index < onCluster),
  );
  return mapSubplans(below, (subplan) => withoutIdleExchanges(subplan, false));
}
