/** Finding and removing the exchanges beneath an operator. */
import type { Plan } from "../../../../spec/model/plan.js";
import { inputsOf, mapInputs } from "../../../../spec/model/traverse.js";

/** What the operator's exchanges read, if it has one under every input. */
export function sourcesOf(plan: Plan): Plan[] | undefined {
  const sources = inputsOf(plan).flatMap((input) => (input.kind === "exchange" ? [input.input] : []));
  return plan.kind !== "exchange" && sources.length > 0 && sources.length === inputsOf(plan).length
    ? sources
    : undefined;
}

/** The exchange's rows, left on their workers but still in the order that it promised. */
export function inPlace(input: Plan): Plan {
  if (input.kind !== "exchange") return input;
  if (input.order === undefined) return input.input;
  if (input.input.kind === "sort") return { kind: "sort", input: input.input, keys: input.order };
  return { ...input, strategy: "identity", keys: [] };
}

export function withoutExchanges(plan: Plan): Plan {
  return mapInputs(plan, inPlace);
}

/** Maps the inputs that run on the cluster. A lateral input, like a subquery, sees whole tables. */
export function mapClusterInputs(plan: Plan, change: (input: Plan, index: number) => Plan): Plan {
  const lateral = plan.kind === "join" && plan.lateral === true;
  return mapInputs(plan, (input, index) => (lateral && index === 1 ? input : change(input, index)));
}
