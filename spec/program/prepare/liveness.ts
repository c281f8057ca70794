/** Which columns of each operator can affect the answer. */
import { allSubexpressions, type Expr } from "../../model/expr.js";
import {
  hasLimit,
  outputIds,
  type AggregateCall,
  type ColumnId,
  type Plan,
  type WindowCall,
} from "../../model/plan.js";
import {
  addColumns,
  callExprs,
  exprsOf,
  freeColumnsOf,
  inputsOf,
  keyColumnsOf,
} from "../../model/traverse.js";
import type { Program } from "../program.js";
import { flatMap } from "../../model/lists.js";

export type Liveness = ReadonlyMap<Plan, ReadonlySet<ColumnId>>;

/** The live output columns of every node that runs. A subquery that only dead columns need has no entry. */
export function liveColumns(root: Plan, wanted: readonly ColumnId[]): Liveness {
  const liveness = new Map<Plan, Set<ColumnId>>();
  const visit = (plan: Plan, needed: ReadonlySet<ColumnId>): void => {
    const live = new Set(outputIds(plan).filter((id) => needed.has(id)));
    liveness.set(plan, live);
    if (plan.kind === "setOp") {
      const comparesRows = plan.op !== "union" || !plan.all;
      if (comparesRows) for (const column of plan.columns) live.add(column.id);
      for (const input of plan.inputs) {
        visit(input, new Set(outputIds(input).filter((_, index) => live.has(plan.columns[index].id))));
      }
      return;
    }
    const exprs = liveExprs(plan, live);
    for (const expr of allSubexpressions(exprs)) {
      if (expr.kind === "subquery")
        visit(expr.plan, new Set(expr.form === "exists" ? [] : outputIds(expr.plan)));
    }
    const keys =
      plan.kind === "sort" && !hasLimit(plan)
        ? []
        : plan.kind === "exchange"
          ? plan.keys
          : keyColumnsOf(plan);
    const correlated = plan.kind === "join" ? freeColumnsOf(plan.right) : [];
    const below = new Set(live);
    for (const id of keys.concat(correlated)) below.add(id);
    for (const expr of exprs) addColumns(expr, below);
    for (const input of inputsOf(plan)) visit(input, below);
  };
  visit(root, new Set(wanted));
  return liveness;
}

/** The node's own expressions, less those that only feed dead columns. */
export function liveExprs(plan: Plan, live: ReadonlySet<ColumnId>): Expr[] {
  switch (plan.kind) {
    case "project":
      return plan.items.filter((item) => live.has(item.column.id)).map((item) => item.expr);
    case "aggregate":
    case "window":
      return flatMap<AggregateCall | WindowCall, Expr>(plan.calls, (call) =>
        live.has(call.column.id) ? callExprs(call) : [],
      );
    default:
      return exprsOf(plan);
  }
}

/** The columns of a program's answer: its output, then its order. */
export function answerIds({ output, order }: Program): number[] {
  return [...output.map(({ id }) => id), ...order.map((key) => key.column)];
}

const livenesses = new WeakMap<Program, Liveness>();

export function livenessOf(program: Program): Liveness {
  let liveness = livenesses.get(program);
  if (!liveness) livenesses.set(program, (liveness = liveColumns(program.plan, answerIds(program))));
  return liveness;
}
