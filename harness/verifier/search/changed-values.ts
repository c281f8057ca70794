/** The values that one side computes and the other does not: what lies behind them, and what reads them. */
import { ref, subexpressions, type Expr } from "../../../spec/model/expr.js";
import { outputIds, outputOf, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import { callExprs, nodesOf } from "../../../spec/model/traverse.js";

interface Definition {
  readonly id: ColumnId;
  readonly operands: readonly Expr[];
  /** What it does with them. Absent where it only passes one on. */
  readonly operation?: string;
}

function definitionsIn(node: Plan): Definition[] {
  switch (node.kind) {
    case "project":
      return node.items.map(({ column, expr }) => ({
        id: column.id,
        operands: [expr],
        operation: expr.kind === "column" ? undefined : "value",
      }));
    case "aggregate":
    case "window":
      return node.calls.map((call) => ({
        id: call.column.id,
        operands: callExprs(call),
        operation: `${call.fn} ${call.distinct === true}`,
      }));
    case "setOp":
      return node.columns.map(({ id }, at) => ({
        id,
        operands: node.inputs.map((input) => ref(outputOf(input)[at])),
      }));
    default:
      return [];
  }
}

export interface ChangedValues {
  readonly operands: readonly Expr[];
  /** Every expression that goes into them. */
  readonly behind: ReadonlySet<Expr>;
  areReadBy(expr: Expr): boolean;
}

/** `shapeOf` is equal for expressions that read alike. */
export function changedValues(plans: readonly Plan[], shapeOf: (expr: Expr) => string): ChangedValues {
  const sides = plans.map((plan) => nodesOf(plan).flatMap(definitionsIn));
  const reading = ({ operation, operands }: Definition): string =>
    `${operation}(${operands.map(shapeOf).join()})`;
  const computed = sides.map(
    (side) => new Map(side.flatMap((each) => (each.operation ? [[each, reading(each)]] : []))),
  );
  const known = computed.map((side) => new Set(side.values()));
  const reached = new Set(
    computed.flatMap((side) =>
      [...side].flatMap(([each, text]) => (known.every((texts) => texts.has(text)) ? [] : [each])),
    ),
  );
  const changed = [...reached];
  const byId = new Map(sides.flat().flatMap((each) => (passesItself(each) ? [] : [[each.id, each]])));
  const behind = new Set<Expr>();
  for (const { operands } of reached) {
    for (const expr of operands.flatMap((operand) => subexpressions(operand))) {
      behind.add(expr);
      const source = expr.kind === "column" && byId.get(expr.id);
      if (source) reached.add(source);
    }
  }
  return {
    operands: changed.flatMap(({ operands }) => operands),
    behind,
    areReadBy: readerOf(changed, sides.flat()),
  };
}

function readerOf(changed: readonly Definition[], all: readonly Definition[]): (expr: Expr) => boolean {
  const ids = new Set(changed.map(({ id }) => id));
  const reads = (expr: Expr): boolean =>
    subexpressions(expr).some((part) =>
      part.kind === "subquery"
        ? outputIds(part.plan).some((id) => ids.has(id))
        : part.kind === "column" && ids.has(part.id),
    );
  for (let known = 0; known < ids.size;) {
    known = ids.size;
    for (const { id, operands } of all) if (!ids.has(id) && operands.some(reads)) ids.add(id);
  }
  return reads;
}

const passesItself = ({ id, operands: [first] }: Definition): boolean =>
  first?.kind === "column" && first.id === id;
