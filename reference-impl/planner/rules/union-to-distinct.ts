import { outputIds, type Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";

/**
 * Union(a, b) => Distinct(UnionAll(a, b))
 *
 * This is the definition of UNION. Grouping, like UNION, takes NULLs to be equal.
 */
export const unionToDistinct = defineRule({
  name: "UnionToDistinct",
  match: (plan) => (plan.kind === "setOp" && plan.op === "union" && !plan.all ? plan : undefined),
  rewrite: (union): Plan => ({
    kind: "aggregate",
    input: { ...union, all: true },
    keys: outputIds(union),
    calls: [],
  }),
});
