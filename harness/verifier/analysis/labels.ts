/** Names the operators of a query as its own EXPLAIN text would. */
import { operatorLabels } from "../../../spec/readers/explain/index.js";
import type { Plan } from "../../../spec/model/plan.js";
import type { Query } from "../../../spec/model/query.js";
import { nodesOf } from "../../../spec/model/traverse.js";

/** By `origin`. */
export function labelsOf({ plan, distributed }: Query): string[] {
  const nodes = nodesOf(plan);
  const [root] = nodes;
  // Only Pinot's physical form prints the last hop to the client.
  const physical = root.kind === "exchange" && root.strategy === "gather";
  const labels: ReadonlyMap<Plan, string> = operatorLabels(
    plan,
    !distributed ? "calcite" : physical ? "pinot-physical" : "pinot-logical",
  );
  return nodes.map((node) => labels.get(node) ?? node.kind);
}
