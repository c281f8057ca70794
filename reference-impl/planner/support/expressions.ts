/** Questions that rules ask of an expression before they move it. */
import { conjuncts, subexpressions, type Expr } from "../../../spec/model/expr.js";
import { outputIds, type ColumnId, type Plan, type Project } from "../../../spec/model/plan.js";
import { columnsOf, exprsOf, nodesOf } from "../../../spec/model/traverse.js";

/** It calls nothing volatile, so it may be evaluated more or less often than written. */
export function isDeterministic(expr: Expr): boolean {
  return subexpressions(expr).every((part) => {
    if (part.kind === "subquery") return nodesOf(part.plan).flatMap(exprsOf).every(isDeterministic);
    return part.kind !== "call" || part.fn !== "volatile";
  });
}

export function hasSubquery(expr: Expr): boolean {
  return subexpressions(expr).some((part) => part.kind === "subquery");
}

/** Two copies of it agree. Two copies of a subquery need not: each may break its ties its own way. */
export function isRepeatable(expr: Expr): boolean {
  return !hasSubquery(expr) && isDeterministic(expr);
}

export function readsOnly(expr: Expr, plan: Plan): boolean {
  const available = outputIds(plan);
  return columnsOf(expr).every((id) => available.includes(id));
}

/** One conjunct of a condition, and the others. */
export interface Conjunct {
  readonly conjunct: Expr;
  readonly rest: readonly Expr[];
}

export function eachConjunct(condition: Expr): Conjunct[] {
  const all = conjuncts(condition);
  return all.map((conjunct, index) => ({ conjunct, rest: all.toSpliced(index, 1) }));
}

/** The conjuncts that pushdown considers. One that runs a subquery is costly, and stays where it is. */
export function movableConjuncts(condition: Expr): Conjunct[] {
  return eachConjunct(condition).filter(({ conjunct }) => !hasSubquery(conjunct));
}

export function definitionsOf(project: Project): Map<ColumnId, Expr> {
  return new Map(project.items.map(({ column, expr }) => [column.id, expr]));
}

/** Whether the condition is a constant that no row passes. */
export function rejectsAll(condition: Expr): boolean {
  return condition.kind === "literal" && condition.value !== true;
}
