import { hasLimit, type Plan, type Sort } from "../../spec/model/plan.js";
import { inputsOf, mapInputs } from "../../spec/model/traverse.js";
import { defineRule } from "../planner/rule.js";

/**
 * Sort(x) => x, below the root
 *
 * SQL promises an order only through its outermost ORDER BY. The subject is the whole plan.
 */
export const sortRemove = defineRule({
  name: "SortRemove",
  match: (root) => {
    let outermost = root;
    while (outermost.kind === "project") outermost = outermost.input;
    return sortsIn(root)
      .filter((sort) => sort !== outermost)
      .map((sort) => ({ root, sort }));
  },
  requires: {
    // With LIMIT or OFFSET a sort chooses rows.
    hasNoLimit: ({ sort }) => !hasLimit(sort),
  },
  rewrite: ({ root, sort }) => {
    const remove = (plan: Plan): Plan => (plan === sort ? sort.input : mapInputs(plan, remove));
    return remove(root);
  },
});

function sortsIn(plan: Plan): Sort[] {
  return [...(plan.kind === "sort" ? [plan] : []), ...inputsOf(plan).flatMap(sortsIn)];
}
