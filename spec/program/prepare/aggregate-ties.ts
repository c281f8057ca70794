/** Where nothing orders the rows that a rewrite aggregates, any order of them is one of its answers. */
import { mapArgs, type Expr } from "../../model/expr.js";
import { ARBITRARY_TIES } from "../../model/ordered-aggregates.js";
import type { Plan } from "../../model/plan.js";
import { mapExprs, nodesOf, transformUp } from "../../model/traverse.js";

function mayGiveOrder(node: Plan): boolean {
  if (node.kind === "values") return node.rows.length > 1;
  if (node.kind === "exchange") return Boolean(node.order?.length);
  return node.kind === "sort" || node.kind === "window";
}

function arbitrary(expr: Expr): Expr {
  const mapped = mapArgs(expr, arbitrary);
  const sorts = mapped.kind === "call" && (mapped.fn === "in_order" || mapped.fn === "first_in_order");
  return sorts ? { ...mapped, args: mapped.args.with(2, ARBITRARY_TIES) } : mapped;
}

/** For the right side. On the left, one order is not all the answers that are right. */
export function withArbitraryTies(plan: Plan): Plan {
  const collecting = nodesOf(plan).filter(
    (node) => node.kind === "aggregate" && node.calls.some(({ fn }) => fn === "collect"),
  );
  if (collecting.length === 0 || collecting.some((node) => nodesOf(node).some(mayGiveOrder))) return plan;
  return transformUp(plan, (node) => mapExprs(node, arbitrary));
}
