import { outputIds, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import { inputsOf, withColumnIds } from "../../../spec/model/traverse.js";
import { sameType } from "../../../spec/model/types.js";

/**
 * Gives each column that a projection merely passes on the id of its source, so that rules see it
 * as one column. It changes no operator, and returns the plan itself when there is none.
 */
export function withSourceIds(root: Plan): Plan {
  const sources = new Map<ColumnId, ColumnId>();
  const sourceOf = (id: ColumnId): ColumnId => sources.get(id) ?? id;
  const visit = (plan: Plan): void => {
    inputsOf(plan).forEach(visit);
    if (plan.kind !== "project") return;
    if (!plan.items.some(({ column, expr }) => expr.kind === "column" && expr.id !== column.id)) return;
    const available = new Set(outputIds(plan.input));
    const taken = new Set(outputIds(plan).map(sourceOf));
    for (const { column, expr } of plan.items) {
      if (expr.kind !== "column" || !available.has(expr.id) || available.has(column.id)) continue;
      if (taken.has(sourceOf(expr.id)) || !sameType(column.type, expr.type)) continue;
      sources.set(column.id, sourceOf(expr.id));
      taken.add(sourceOf(expr.id));
    }
  };
  visit(root);
  return sources.size === 0 ? root : withColumnIds(root, sources);
}
