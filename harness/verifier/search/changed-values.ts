/** The expressions behind the values that one side computes and the other does not. */
import { ref, subexpressions, type Expr } from "../../../spec/model/expr.js";
import { outputOf, type ColumnId, type Plan } from "../../../spec/model/plan.js";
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

/** `shapeOf` is equal for expressions that read alike. */
export function behindChangedValues(plans: readonly Plan[], shapeOf: (expr: Expr) => string): Set<Expr> {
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
  const byId = new Map(sides.flat().flatMap((each) => (passesItself(each) ? [] : [[each.id, each]])));
  const behind = new Set<Expr>();
  for (const { operands } of reached) {
    for (const expr of operands.flatMap((operand) => subexpressions(operand))) {
      behind.add(expr);
      const source = expr.kind === "column" && byId.get(expr.id);
      if (source) reached.add(source);
    }
  }
  return behind;
}

const passesItself = ({ id, operands: [first] }: Definition): boolean =>
  first?.kind === "column" && first.id === id;
