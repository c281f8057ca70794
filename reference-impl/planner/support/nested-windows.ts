/**
 * In a distributed plan a window does not sort: it takes rows as they arrive. Most windows get their order
 * from an exchange. Subqueries and lateral inputs read whole tables and get no exchange, so theirs need a Sort.
 */
import type { Plan } from "../../../spec/model/plan.js";
import { mapInputs, mapSubplans, transformUp } from "../../../spec/model/traverse.js";
import { plannedInputs } from "../driver/driver.js";

function overSortedInput(plan: Plan): Plan {
  if (plan.kind !== "window" || plan.orderBy.length === 0) return plan;
  return { ...plan, input: { kind: "sort", input: plan.input, keys: plan.orderBy } };
}

export function sortNestedWindows(plan: Plan): Plan {
  const nested = (subplan: Plan): Plan => transformUp(subplan, overSortedInput);
  const planned = plannedInputs(plan).length;
  const below = mapInputs(plan, (input, at) => (at < planned ? sortNestedWindows(input) : nested(input)));
  return mapSubplans(below, nested);
}
