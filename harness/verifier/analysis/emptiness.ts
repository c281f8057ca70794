/** Tells a search that found nothing from plans that can return nothing. */
import { conjuncts, type Expr } from "../../../spec/model/expr.js";
import { groupingSetsOf, type Plan } from "../../../spec/model/plan.js";
import { columnsOf } from "../../../spec/model/traverse.js";
import { isContradictory } from "./contradictions.js";

type ConstantTest = (expr: Expr) => boolean;

/**
 * The operator whose rows show that a database exercised the plan. A grand total returns a row from
 * nothing, so for one of those it is the input.
 */
export function productiveNode(plan: Plan): Plan {
  let productive = plan;
  for (
    let node = plan;
    node.kind === "project" || node.kind === "exchange" || node.kind === "sort" || node.kind === "aggregate";
    node = node.input
  ) {
    if (node.kind === "aggregate" && groupingSetsOf(node).some((set) => set.length === 0))
      productive = node.input;
  }
  return productive;
}

/** Whether the plan's form alone leaves it without rows. `canHold` evaluates a condition that reads no column. */
export function isEmptyByConstruction(
  plan: Plan,
  canHold: ConstantTest,
  hasRows: (scan: Extract<Plan, { kind: "scan" }>) => boolean,
): boolean {
  const empty = (input: Plan): boolean => isEmptyByConstruction(input, canHold, hasRows);
  const never = (condition: Expr): boolean =>
    conjuncts(condition).some((part) => columnsOf(part).length === 0 && !canHold(part));
  if (isContradictory(plan)) return true;
  switch (plan.kind) {
    case "scan":
      return !hasRows(plan);
    case "values":
      return plan.rows.length === 0;
    case "filter":
      return never(plan.predicate) || empty(plan.input);
    case "sort":
      return plan.fetch === 0 || empty(plan.input);
    case "aggregate":
      return groupingSetsOf(plan).every((set) => set.length > 0) && empty(plan.input);
    case "setOp":
      if (plan.op === "except") return empty(plan.inputs[0]);
      return plan.op === "union" ? plan.inputs.every(empty) : plan.inputs.some(empty);
    case "join":
      if (plan.joinType === "inner" || plan.joinType === "semi")
        return never(plan.condition) || empty(plan.left) || empty(plan.right);
      if (plan.joinType === "right") return empty(plan.right);
      return empty(plan.left) && (plan.joinType !== "full" || empty(plan.right));
    default:
      return empty(plan.input);
  }
}
