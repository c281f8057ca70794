/** Constants that tell the inputs of a union apart, as in `'web' AS channel`, and the tests above that ask for one. */
import { conjuncts, type Expr } from "../../../spec/model/expr.js";
import { outputIds, type ColumnId, type Plan, type SetOp } from "../../../spec/model/plan.js";
import type { Value } from "../../../spec/model/values.js";

const bare = (expr: Expr): Expr => (expr.kind === "cast" ? bare(expr.operand) : expr);

/** False only if the column is some other constant. */
function mayGive(plan: Plan, id: ColumnId, value: Value): boolean {
  if (plan.kind === "setOp") {
    const at = outputIds(plan).indexOf(id);
    return at < 0 || plan.inputs.some((input) => mayGive(input, outputIds(input)[at], value));
  }
  if (plan.kind !== "project") return !("input" in plan) || mayGive(plan.input, id, value);
  const item = plan.items.find(({ column }) => column.id === id);
  const expr = item && bare(item.expr);
  if (expr?.kind === "column") return mayGive(plan.input, expr.id, value);
  return expr?.kind !== "literal" || expr.value === value;
}

/** It is told of each operator from the top down. */
export class Tags {
  private readonly wanted = new Map<ColumnId, Value>();

  /** `isExempt` tells the tests that need not hold. */
  note(plan: Plan, isExempt: (test: Expr) => boolean): void {
    if (plan.kind === "project") {
      for (const { column, expr } of plan.items) {
        const source = bare(expr);
        if (source.kind === "column") this.pass(column.id, source.id);
      }
    } else if (plan.kind === "setOp") {
      for (const input of plan.inputs)
        outputIds(input).forEach((id, at) => this.pass(plan.columns[at].id, id));
    } else if (plan.kind === "filter" || plan.kind === "join") {
      for (const test of conjuncts(plan.kind === "filter" ? plan.predicate : plan.condition)) {
        if (test.kind !== "call" || test.fn !== "eq" || isExempt(test)) continue;
        const [a, b] = test.args.map(bare);
        const [column, constant] = a.kind === "column" ? [a, b] : [b, a];
        if (column.kind === "column" && constant.kind === "literal")
          this.wanted.set(column.id, constant.value);
      }
    }
  }

  /** The inputs whose rows those tests may keep. */
  fitting({ inputs }: SetOp): Plan[] {
    const { wanted } = this;
    return inputs.filter((input) =>
      outputIds(input).every((id) => !wanted.has(id) || mayGive(input, id, wanted.get(id) as Value)),
    );
  }

  private pass(above: ColumnId, below: ColumnId): void {
    if (this.wanted.has(above)) this.wanted.set(below, this.wanted.get(above) as Value);
  }
}
