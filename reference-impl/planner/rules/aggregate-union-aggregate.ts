import { outputOf, type Plan } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { isUnionAll } from "../support/branches.js";
import { narrowed } from "../support/build.js";
import { isSimpleGrouping } from "../support/grouping.js";

/**
 * Distinct(UnionAll(a, Distinct(b))) => Distinct(UnionAll(a, b))
 *
 * An aggregate without calls sees only which rows occur, not how often, so the duplicates that a
 * branch removes would be removed anyway. It is off by default, since the union then ships more rows.
 */
export const aggregateUnionAggregate = defineRule({
  name: "AggregateUnionAggregate",
  match: (plan) => {
    if (plan.kind !== "aggregate" || !isUnionAll(plan.input)) return undefined;
    const union = plan.input;
    return union.inputs
      .flatMap((branch, index) => (branch.kind === "aggregate" ? [{ top: plan, union, branch, index }] : []))
      .reverse();
  },
  requires: {
    // COUNT(*) would count the duplicates.
    topHasNoCalls: ({ top }) => top.calls.length === 0,
    // Their results are columns of the union.
    branchHasNoCalls: ({ branch }) => branch.calls.length === 0,
    // ROLLUP adds rows that its input lacks.
    branchGroupsSimply: ({ branch }) => isSimpleGrouping(branch),
  },
  when: {
    topGroupsSimply: ({ top }) => isSimpleGrouping(top),
    unionIsBinary: ({ union }) => union.inputs.length === 2,
  },
  rewrite: ({ top, union, branch, index }): Plan => ({
    ...top,
    input: { ...union, inputs: union.inputs.with(index, narrowed(branch.input, outputOf(branch))) },
  }),
});
