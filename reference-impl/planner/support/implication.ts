/** What is already known of a plan's rows, so that a rule does not add a filter that is there. */
import { conjuncts, disjuncts, exprKey, type Expr } from "../../../spec/model/expr.js";
import type { Plan } from "../../../spec/model/plan.js";
import { substitute } from "../../../spec/model/traverse.js";
import { branchDefinitions } from "./branches.js";
import { definitionsOf, isRepeatable, readsOnly } from "./expressions.js";
import { asRangeTest, complement, intersectionOf } from "./ranges.js";
import { simplify } from "./simplify.js";
import { nullableColumns } from "../../../spec/model/nullability.js";

function implies(known: Expr, wanted: Expr): boolean {
  if (exprKey(known) === exprKey(wanted)) return true;
  if (disjuncts(known).length > 1) return disjuncts(known).every((term) => implies(term, wanted));
  if (conjuncts(wanted).length > 1) return conjuncts(wanted).every((term) => implies(known, term));
  if (conjuncts(known).length > 1 && conjuncts(known).some((term) => implies(term, wanted))) return true;
  if (disjuncts(wanted).length > 1) return disjuncts(wanted).some((term) => implies(known, term));
  const [narrow, wide] = [asRangeTest(known), asRangeTest(wanted)];
  if (!narrow || !wide || exprKey(narrow.operand) !== exprKey(wide.operand)) return false;
  return intersectionOf([narrow.ranges, complement(wide.ranges)]).length === 0;
}

/** Whether the condition is TRUE of every row of the plan, by the filters in it. False when in doubt. */
export function holdsOfEveryRow(condition: Expr, plan: Plan): boolean {
  if (plan.kind === "filter" && exprKey(plan.predicate) === exprKey(condition)) return true;
  if (!isRepeatable(condition)) return false;
  const wanted = simplify(condition, { nullable: nullableColumns(plan), asCondition: true });
  return conjuncts(wanted).every((conjunct) => isEnforced(conjunct, plan));
}

function isEnforced(wanted: Expr, plan: Plan): boolean {
  const holdsIn = (input: Plan): boolean => readsOnly(wanted, input) && holdsOfEveryRow(wanted, input);
  switch (plan.kind) {
    case "filter":
      return implies(plan.predicate, wanted) || holdsIn(plan.input);
    case "project":
      return holdsOfEveryRow(substitute(wanted, definitionsOf(plan)), plan.input);
    case "join":
      if (plan.joinType === "full") return false;
      if (plan.joinType === "right") return holdsIn(plan.right);
      if (plan.joinType !== "inner") return holdsIn(plan.left);
      return implies(plan.condition, wanted) || holdsIn(plan.left) || holdsIn(plan.right);
    case "setOp":
      return plan.inputs.every((input) =>
        holdsOfEveryRow(substitute(wanted, branchDefinitions(plan, input)), input),
      );
    default:
      return false;
  }
}
