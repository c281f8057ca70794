import { newColumn, outputOf, type Plan } from "../../../spec/model/plan.js";
import { exprsOf, substitute } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { branchDefinitions } from "../support/branches.js";
import { projected } from "../support/build.js";
import { isRepeatable } from "../support/expressions.js";

/**
 * Project(UnionAll(a, b)) => UnionAll(Project(a), Project(b))
 *
 * Each row is projected once either way. This brings an aggregate next to the union beneath it.
 */
export const projectSetOpTranspose = defineRule({
  name: "ProjectSetOpTranspose",
  match: (plan) =>
    plan.kind === "project" && plan.input.kind === "setOp" && plan.input.op === "union"
      ? { project: plan, union: plan.input }
      : undefined,
  requires: {
    // Rows that differ may project to the same row.
    keepsDuplicates: ({ union }) => union.all,
  },
  when: {
    isRepeatable: ({ project }) => exprsOf(project).every(isRepeatable),
  },
  rewrite: ({ project, union }): Plan => {
    const projectBranch = (branch: Plan): Plan => {
      const definitions = branchDefinitions(union, branch);
      return projected(
        branch,
        outputOf(project).map(({ name, type }) => newColumn(name, type)),
        exprsOf(project).map((expr) => substitute(expr, definitions)),
      );
    };
    return { ...union, inputs: union.inputs.map(projectBranch), columns: outputOf(project) };
  },
});
