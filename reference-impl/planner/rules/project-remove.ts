import { outputIds } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";

/**
 * Project[every column, in order](x) => x
 *
 * Such a projection changes names at most.
 */
export const projectRemove = defineRule({
  name: "ProjectRemove",
  match: (plan) => {
    if (plan.kind !== "project") return undefined;
    const ids = outputIds(plan.input);
    const passesOn = plan.items.every(
      ({ column, expr }, index) =>
        column.id === ids[index] && expr.kind === "column" && expr.id === column.id,
    );
    return passesOn && plan.items.length === ids.length ? plan : undefined;
  },
  rewrite: (project) => project.input,
});
