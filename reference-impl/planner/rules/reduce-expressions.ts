import { conjuncts } from "../../../spec/model/expr.js";
import { nullableOperands } from "../../../spec/model/nullability.js";
import type { ColumnId, Plan } from "../../../spec/model/plan.js";
import { mapExprs } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { simplify } from "../support/simplify.js";

/**
 * Folds constants, removes what NOT NULL makes redundant, and joins comparisons into SEARCH.
 *
 * Each step keeps the three-valued result, except that a filter or a join may see FALSE for NULL.
 */
export const reduceExpressions = defineRule({
  name: "ReduceExpressions",
  match: (plan) => reduced(plan, nullableOperands),
  rewrite: (result) => result,
});

/** The operator with its expressions simplified, or undefined if they are as simple as they get. */
export function reduced(plan: Plan, nullableIn: (plan: Plan) => ReadonlySet<ColumnId>): Plan | undefined {
  if (plan.kind !== "filter" && plan.kind !== "project" && plan.kind !== "join") return undefined;
  const facts = {
    nullable: nullableIn(plan),
    asCondition: plan.kind === "filter" || (plan.kind === "join" && !plan.mark),
  };
  const result = mapExprs(plan, (expr) => simplify(expr, facts));
  if (result.kind === "filter" && conjuncts(result.predicate).length === 0) return result.input;
  return result === plan ? undefined : result;
}
