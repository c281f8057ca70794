import { ref } from "../../../spec/model/expr.js";
import { newColumn, outputOf, type Aggregate, type Plan, type SetOp } from "../../../spec/model/plan.js";
import { mapExprs, substitute } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { rollUpOf } from "../../../spec/model/reaggregation.js";
import { branchColumn, branchDefinitions, widenedBranch } from "../support/branches.js";
import { isUniqueOn } from "../support/uniqueness.js";

export interface AggregateOverUnion {
  readonly aggregate: Aggregate;
  readonly union: SetOp;
}

/**
 * Aggregate(UnionAll(a, b)) => Aggregate(UnionAll(Aggregate(a), Aggregate(b)))
 *
 * The branches split each group into disjoint parts, and a function that rolls up can be computed
 * from its results over such parts. Every branch groups by all the keys, so that any grouping set
 * of the top aggregate is a union of its groups.
 */
export const aggregateUnionTranspose = defineRule({
  name: "AggregateUnionTranspose",
  match: (plan): AggregateOverUnion | undefined =>
    plan.kind === "aggregate" && plan.input.kind === "setOp"
      ? { aggregate: plan, union: plan.input }
      : undefined,
  requires: {
    // INTERSECT and EXCEPT would compare partial results instead of rows.
    isUnion: ({ union }) => union.op === "union",
    // Two branches that each count 1 would be merged into a single 1.
    keepsDuplicates: ({ union }) => union.all,
    // A value that is in two branches would be counted twice.
    noCallIsDistinct: ({ aggregate }) =>
      aggregate.calls.every((call) => !call.distinct && !call.withinDistinct),
    // The average of (1, 1) and (4) is 2, not 2.5.
    everyCallRollsUp: ({ aggregate }) => aggregate.calls.every((call) => rollUpOf(call.fn) !== undefined),
  },
  when: {
    // Afterwards every branch is unique on the keys, which ends the recursion.
    someBranchHasDuplicates: ({ aggregate, union }) =>
      union.inputs.some(
        (branch) =>
          !isUniqueOn(
            branch,
            aggregate.keys.map((key) => branchColumn(union, branch, key).id),
          ),
      ),
  },
  rewrite: ({ aggregate, union }): Aggregate => {
    const partials = aggregate.calls.map(({ column }) => newColumn(column.name, column.type));
    return {
      ...aggregate,
      input: {
        ...union,
        inputs: union.inputs.map((branch) => aggregateBranch(aggregate, union, widenedBranch(union, branch))),
        columns: [...outputOf(aggregate).slice(0, aggregate.keys.length), ...partials],
      },
      // A FILTER has done its work in the branches.
      calls: aggregate.calls.map(({ column, fn }, index) => ({
        column,
        fn: rollUpOf(fn) ?? fn,
        args: [ref(partials[index])],
      })),
    };
  },
});

function aggregateBranch(aggregate: Aggregate, union: SetOp, branch: Plan): Plan {
  const definitions = branchDefinitions(union, branch);
  const partial: Aggregate = {
    kind: "aggregate",
    input: branch,
    keys: aggregate.keys.map((key) => branchColumn(union, branch, key).id),
    calls: aggregate.calls.map((call) => ({
      ...call,
      column: newColumn(call.column.name, call.column.type),
    })),
    hints: aggregate.hints,
  };
  return mapExprs(partial, (expr) => substitute(expr, definitions));
}
