/** One way for a row to reach the top of a plan: a row for each scan on the way, and what those rows must satisfy. */
import {
  argsOf,
  literal,
  mapArgs,
  predicate,
  ref,
  type Expr,
  type Subquery,
} from "../../../spec/model/expr.js";
import { outputOf, type ColumnId, type Plan, type Scan } from "../../../spec/model/plan.js";
import type { Random } from "./random.js";
import type { Workspace } from "./workspace.js";

export interface Path {
  readonly scans: readonly Scan[];
  /** Over the scans' columns alone. What cannot be said of single rows, such as a COUNT, is left out. */
  readonly conditions: readonly Expr[];
  /** The branches that it took. Equal for equal paths. */
  readonly turns: string;
}

/** Over a group of one row, these give their argument. */
const OF_ONE_ROW = ["sum", "sum0", "min", "max", "avg", "any_value", "single_value"];
/** Projections that each use a column twice would double an inlined expression at every level. */
const LARGEST_EXPRESSION = 300;

class Walk {
  readonly scans: Scan[] = [];
  readonly conditions: Expr[] = [];
  turns = "";
  private readonly definitions = new Map<ColumnId, Expr | undefined>();
  private readonly sizes = new Map<Expr, number>();

  constructor(
    private readonly workspace: Workspace,
    private readonly random: Random,
  ) {}

  private turn<T>(options: readonly T[]): T {
    const taken = this.random.below(options.length);
    this.turns += `${taken},`;
    return options[taken];
  }

  through(plan: Plan): void {
    const { definitions } = this;
    switch (plan.kind) {
      case "scan": {
        const data = this.workspace.dataOf(plan.table);
        if (!data) return;
        this.scans.push(plan);
        for (const { position } of data.fields)
          definitions.set(plan.columns[position].id, ref(plan.columns[position]));
        return;
      }
      case "values": {
        const row = plan.rows.length > 0 ? this.turn(plan.rows) : [];
        return row.forEach((value, at) =>
          definitions.set(plan.columns[at].id, literal(value, plan.columns[at].type)),
        );
      }
      case "join":
        this.through(plan.left);
        if (plan.joinType === "anti") return;
        if (plan.joinType === "left" && this.turn([false, false, true])) return;
        this.through(plan.right);
        return this.demand(plan.condition, true);
      case "setOp": {
        const taken = plan.op === "union" ? this.turn(plan.inputs) : plan.inputs[0];
        this.through(taken);
        outputOf(taken).forEach(({ id }, at) => definitions.set(plan.columns[at].id, definitions.get(id)));
        for (const other of plan.op === "intersect" ? plan.inputs.slice(1) : [])
          this.meet(plan.columns.map(ref), other);
        return;
      }
    }
    this.through(plan.input);
    if (plan.kind === "filter") this.demand(plan.predicate, true);
    if (plan.kind === "project")
      for (const { column, expr } of plan.items) definitions.set(column.id, this.inlined(expr));
    if (plan.kind === "aggregate" || plan.kind === "window")
      for (const { column, fn, args } of plan.calls)
        if (OF_ONE_ROW.includes(fn)) definitions.set(column.id, this.inlined(args[0]));
  }

  private meet(operands: readonly Expr[], plan: Plan, comparison: Subquery["comparison"] = "eq"): void {
    this.through(plan);
    const columns = outputOf(plan);
    operands.forEach((operand, at) => this.demand(predicate(comparison, operand, ref(columns[at])), true));
  }

  private demand(expr: Expr, outcome: boolean): void {
    if (expr.kind === "subquery" && expr.form !== "scalar") {
      // Rows that are not built match nothing.
      if (outcome) this.meet(expr.operands, expr.plan, expr.comparison);
    } else if (expr.kind === "call" && expr.fn === "not") {
      this.demand(expr.args[0], !outcome);
    } else if (expr.kind === "call" && (expr.fn === "and" || expr.fn === "or")) {
      const needsAll = (expr.fn === "and") === outcome;
      for (const arg of needsAll ? expr.args : [this.turn(expr.args)]) this.demand(arg, outcome);
    } else {
      const condition = this.inlined(expr);
      if (condition) this.conditions.push(outcome ? condition : predicate("not", condition));
    }
  }

  private inlined(expr: Expr): Expr | undefined {
    if (expr.kind === "column") return this.definitions.get(expr.id);
    if (expr.kind === "subquery") {
      if (expr.form !== "scalar") return undefined;
      this.through(expr.plan);
      return this.definitions.get(outputOf(expr.plan)[0].id);
    }
    if (expr.kind === "call" && expr.draw) return undefined;
    let size = 1;
    const whole = mapArgs(expr, (arg) => {
      const part = this.inlined(arg);
      size += part ? (this.sizes.get(part) ?? 1) : Infinity;
      return part ?? arg;
    });
    if (argsOf(whole).length > 0) this.sizes.set(whole, size);
    return size <= LARGEST_EXPRESSION ? whole : undefined;
  }
}

export function drawPath(plan: Plan, workspace: Workspace, random: Random): Path {
  const walk = new Walk(workspace, random);
  walk.through(plan);
  return walk;
}
