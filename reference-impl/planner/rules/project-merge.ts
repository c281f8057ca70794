import { subexpressions } from "../../../spec/model/expr.js";
import type { ColumnId, Project } from "../../../spec/model/plan.js";
import { columnsOf, exprsOf, mapExprs, substitute } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { definitionsOf, hasSubquery, isRepeatable } from "../support/expressions.js";

/** Inlining a definition at each use can grow an expression exponentially. */
const MOST_ADDED_TERMS = 100;

/**
 * Project(Project(x)) => Project(x)
 *
 * Both work row by row, so the upper one may compute the lower one's columns where it reads them.
 */
export const projectMerge = defineRule({
  name: "ProjectMerge",
  match: (plan) =>
    plan.kind === "project" && plan.input.kind === "project" ? { upper: plan, lower: plan.input } : undefined,
  requires: {
    // r - r is 0, but RAND() - RAND() is not.
    repeatsNothingVolatile: ({ upper, lower }) =>
      lower.items.every(({ column, expr }) => isRepeatable(expr) || readCount(upper, column.id) <= 1),
  },
  when: {
    // Subqueries are left as written.
    subqueriesReadNothingComputed: ({ upper, lower }) => {
      const read = exprsOf(upper).filter(hasSubquery).flatMap(columnsOf);
      return lower.items.every(
        ({ column, expr }) => !read.includes(column.id) || (expr.kind === "column" && expr.id === column.id),
      );
    },
    staysSmall: ({ upper, lower }) => {
      const added = lower.items.map(({ column, expr }) =>
        expr.kind === "column" ? 0 : (subexpressions(expr).length - 1) * (readCount(upper, column.id) - 1),
      );
      return added.reduce((sum, terms) => sum + terms, 0) <= MOST_ADDED_TERMS;
    },
  },
  rewrite: ({ upper, lower }) => {
    const definitions = definitionsOf(lower);
    return mapExprs({ ...upper, input: lower.input }, (expr) => substitute(expr, definitions));
  },
});

function readCount(project: Project, id: ColumnId): number {
  return exprsOf(project)
    .flatMap((expr) => subexpressions(expr))
    .filter((part) => part.kind === "column" && part.id === id).length;
}
