/** The most rows that a plan can have, whatever the data. */
import { conjuncts, type Expr } from "../../../spec/model/expr.js";
import { groupingSetsOf, outputIds, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import { columnsOf } from "../../../spec/model/traverse.js";

/** The columns of `input` that the condition sets equal to something that does not vary with its rows. */
function pinnedBy(condition: Expr, input: Plan): ColumnId[] {
  const varying = outputIds(input);
  return conjuncts(condition).flatMap((test) => {
    if (test.kind !== "call" || test.fn !== "eq") return [];
    return test.args.flatMap((arg, at) =>
      arg.kind === "column" && !columnsOf(test.args[1 - at]).some((id) => varying.includes(id))
        ? [arg.id]
        : [],
    );
  });
}

/** Of its rows, those in which the `pinned` columns have one value each. It assumes one worker. */
export function mostRows(plan: Plan, pinned: readonly ColumnId[] = []): number {
  switch (plan.kind) {
    case "scan":
      return plan.table.keys.some((key) => key.every((at) => pinned.includes(plan.columns[at].id)))
        ? 1
        : Infinity;
    case "values":
      return plan.rows.length;
    case "filter":
      return mostRows(plan.input, [...pinned, ...pinnedBy(plan.predicate, plan.input)]);
    case "aggregate": {
      const groups = (set: readonly ColumnId[]): number =>
        set.every((id) => pinned.includes(id)) ? 1 : mostRows(plan.input, pinned);
      if (plan.phase === "leaf") return Infinity;
      return groupingSetsOf(plan).reduce((sum, set) => sum + groups(set), 0);
    }
    case "sort":
      return Math.min(plan.fetch ?? Infinity, mostRows(plan.input, pinned));
    case "setOp":
      return plan.op === "union"
        ? plan.inputs.reduce((sum, input) => sum + mostRows(input), 0)
        : mostRows(plan.inputs[0]);
    case "join": {
      if (plan.joinType === "right" || plan.joinType === "full") return Infinity;
      const keepsRight = plan.joinType === "inner" || plan.joinType === "left";
      const matches = keepsRight ? mostRows(plan.right, pinnedBy(plan.condition, plan.right)) : 1;
      const left = mostRows(plan.left, pinned);
      return left === 0 ? 0 : left * Math.max(1, matches);
    }
    case "project":
    case "window":
      return mostRows(plan.input, pinned);
    case "exchange":
      return plan.strategy === "broadcast" || plan.strategy === "lookup"
        ? Infinity
        : mostRows(plan.input, pinned);
  }
}

export function hasOneRowAtMost(plan: Plan): boolean {
  return mostRows(plan) <= 1;
}
