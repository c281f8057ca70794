/** Turns the subquery of IN or EXISTS into the right side of a join. */
import { allOf, conjuncts, predicate, ref, type Expr, type Subquery } from "../../../spec/model/expr.js";
import { outputOf, type ColumnId, type Filter, type Plan } from "../../../spec/model/plan.js";
import { freeColumnsOf, substitute } from "../../../spec/model/traverse.js";
import { hasSubquery, isRepeatable } from "./expressions.js";

export interface SubqueryJoin {
  readonly filter: Filter;
  /** The filter's other conjuncts. */
  readonly rest: readonly Expr[];
  readonly right: Plan;
  /** The subquery's own filters that were lifted out of it, to read the outer row. */
  readonly correlation: readonly Expr[];
  /** How the operands of IN or SOME compare with a right row. TRUE for EXISTS. */
  readonly comparison: Expr;
}

interface Lifted {
  readonly right: Plan;
  readonly correlation: readonly Expr[];
  readonly definitions: ReadonlyMap<ColumnId, Expr>;
}

/** Lifts filters and projections off the top of a plan, for as long as it reads outer columns. */
function lift(plan: Plan): Lifted {
  if (freeColumnsOf(plan).length > 0) {
    if (plan.kind === "filter" && isRepeatable(plan.predicate)) {
      const below = lift(plan.input);
      const own = conjuncts(substitute(plan.predicate, below.definitions));
      return { ...below, correlation: [...below.correlation, ...own] };
    }
    if (plan.kind === "project" && plan.items.every(({ expr }) => isRepeatable(expr))) {
      const below = lift(plan.input);
      const definitions = new Map(
        plan.items.map(({ column, expr }) => [column.id, substitute(expr, below.definitions)]),
      );
      return { ...below, definitions };
    }
  }
  return { right: plan, correlation: [], definitions: new Map() };
}

export function isJoinable(expr: Expr): expr is Subquery {
  return (
    expr.kind === "subquery" &&
    (expr.form === "exists" || expr.form === "some") &&
    !expr.operands.some(hasSubquery)
  );
}

export function subqueryJoin(filter: Filter, subquery: Subquery, rest: readonly Expr[]): SubqueryJoin {
  const { right, correlation, definitions } = lift(subquery.plan);
  const row = outputOf(subquery.plan).map((column) => substitute(ref(column), definitions));
  const comparison = allOf(
    subquery.operands.map((operand, index) => predicate(subquery.comparison ?? "eq", operand, row[index])),
  );
  return { filter, rest, right, correlation, comparison };
}
