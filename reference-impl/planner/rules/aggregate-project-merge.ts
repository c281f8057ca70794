import type { Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";

/**
 * Aggregate(Project[columns only](x)) => Aggregate(x)
 *
 * The aggregate reads the same columns of the same rows.
 */
export const aggregateProjectMerge = defineRule({
  name: "AggregateProjectMerge",
  match: (plan) =>
    plan.kind === "aggregate" &&
    plan.input.kind === "project" &&
    plan.input.items.every(({ column, expr }) => expr.kind === "column" && expr.id === column.id)
      ? { aggregate: plan, project: plan.input }
      : undefined,
  rewrite: ({ aggregate, project }): Plan => ({ ...aggregate, input: project.input }),
});
