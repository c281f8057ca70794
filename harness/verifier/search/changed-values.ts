/** The values that one side computes and the other does not: what lies behind them, and what reads them. */
import { ref, subexpressions, type Expr } from "../../../spec/model/expr.js";
import { outputIds, outputOf, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import { callExprs, keyColumnsOf, nodesOf } from "../../../spec/model/traverse.js";

interface Definition {
  readonly id: ColumnId;
  readonly operands: readonly Expr[];
  /** What tells its groups apart, or orders them. */
  readonly keys?: readonly Expr[];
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
    case "window": {
      const keys = outputOf(node.input)
        .filter(({ id }) => keyColumnsOf(node).includes(id))
        .map(ref);
      return node.calls.map((call) => ({
        keys,
        id: call.column.id,
        operands: callExprs(call),
        operation: `${call.fn} ${call.distinct === true}`,
      }));
    }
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
  const reading = ({ operation, operands, keys = [] }: Definition): string =>
    `${operation}(${operands.map(shapeOf).join()}) by ${keys.map(shapeOf).sort().join()}`;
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
    operands: [...changed.flatMap(({ operands }) => operands), ...loneKeys(sides, shapeOf)],
    behind,
    areReadBy: readerOf(changed, sides.flat()),
  };
}

/** The keys that one side uses more often than the other. */
function loneKeys(sides: readonly Definition[][], shapeOf: (expr: Expr) => string): Expr[] {
  const keys = sides.map((side) => [...new Set(side.flatMap(({ keys = [] }) => keys))]);
  const shapes = keys.map((side) => side.map(shapeOf));
  const isLone = (shape: string): boolean =>
    new Set(shapes.map((side) => side.filter((each) => each === shape).length)).size > 1;
  return keys.flatMap((side, index) => side.filter((_, at) => isLone(shapes[index][at])));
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
