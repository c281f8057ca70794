import { outputIds, outputOf, type Plan } from "../../../spec/model/plan.js";
import { columnsOf } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";

/**
 * Project[constants and columns](Values) => Values
 *
 * Every value is known at planning time.
 */
export const projectToValues = defineRule({
  name: "ProjectToValues",
  match: (plan) =>
    plan.kind === "project" &&
    plan.input.kind === "values" &&
    plan.items.every(({ expr }) => expr.kind === "literal" || expr.kind === "column")
      ? { project: plan, values: plan.input }
      : undefined,
  rewrite: ({ project, values }): Plan => {
    const ids = outputIds(values);
    const rows = values.rows.map((row) =>
      project.items.map(({ expr }) =>
        expr.kind === "literal" ? expr.value : row[ids.indexOf(columnsOf(expr)[0])],
      ),
    );
    return { kind: "values", columns: outputOf(project), rows };
  },
});
