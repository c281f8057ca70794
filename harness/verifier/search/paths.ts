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
import { exprsOf, inputsOf } from "../../../spec/model/traverse.js";
import { SAW_EQUAL, SAW_TRUE } from "../../../spec/program/probes.js";
import type { Aim } from "./aims.js";
import type { Random } from "./random.js";
import { Tags } from "./tags.js";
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

const LOGICAL = ["and", "or", "not"];

const negated = (test: Expr): Expr =>
  test.kind === "call" && test.fn === "ne" ? { ...test, fn: "eq" } : predicate("not", test);

/** The operators and expressions that are, or lie above, one of these tests. */
function waysTo(root: Plan, tests: readonly Expr[]): Set<Plan | Expr> {
  const ways = new Set<Plan | Expr>(tests);
  const mark = (above: Plan | Expr, below: readonly boolean[]): boolean =>
    (below.includes(true) ? ways.add(above) : ways).has(above);
  const inExpr = (expr: Expr): boolean =>
    mark(expr, [...argsOf(expr).map(inExpr), expr.kind === "subquery" && inPlan(expr.plan)]);
  const inPlan = (plan: Plan): boolean =>
    mark(plan, [...inputsOf(plan).map(inPlan), ...exprsOf(plan).map(inExpr)]);
  if (tests.length > 0) inPlan(root);
  return ways;
}

class Walk {
  readonly scans: Scan[] = [];
  readonly conditions: Expr[] = [];
  turns = "";
  private readonly definitions = new Map<ColumnId, Expr | undefined>();
  private readonly tags = new Tags();
  private readonly sizes = new Map<Expr, number>();

  constructor(
    private readonly workspace: Workspace,
    private readonly random: Random,
    private readonly ways: ReadonlySet<Plan | Expr>,
    private readonly aimed: readonly Expr[],
    private readonly outcome?: Aim["outcome"],
  ) {}

  private turn<T>(options: readonly T[]): T {
    const taken = this.random.below(options.length);
    this.turns += `${taken},`;
    return options[taken];
  }

  through(plan: Plan): void {
    const { definitions, ways } = this;
    this.tags.note(plan, (test) => ways.has(test));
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
        if (!ways.has(plan.right) && !ways.has(plan.condition)) {
          if (plan.joinType === "anti") return;
          if (plan.joinType === "left" && this.turn([false, false, true])) return;
        }
        this.through(plan.right);
        return this.demand(plan.condition, true);
      case "setOp": {
        const leading = plan.inputs.filter((input) => ways.has(input));
        const fitting = this.tags.fitting(plan);
        const options = [leading, fitting].find(({ length }) => length > 0) ?? plan.inputs;
        const taken = plan.op === "union" ? this.turn(options) : plan.inputs[0];
        this.through(taken);
        outputOf(taken).forEach(({ id }, at) => definitions.set(plan.columns[at].id, definitions.get(id)));
        for (const other of plan.op === "union" ? [] : plan.inputs.slice(1))
          if (plan.op === "intersect" || ways.has(other)) this.meet(plan.columns.map(ref), other);
        // What removes duplicates, or groups the rows, shows only where two inputs give the same.
        const others = plan.op === "union" ? fitting.filter((input) => input !== taken) : [];
        if (others.length > 0 && this.turn([false, false, true]))
          this.meet(plan.columns.map(ref), this.turn(others));
        return;
      }
    }
    this.through(plan.input);
    if (plan.kind === "filter") this.demand(plan.predicate, true);
    else if (ways.has(plan)) for (const expr of exprsOf(plan)) this.expose(expr);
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

  /** Has the aimed test within the expression take its outcome, and decide the expression's value. */
  private expose(expr: Expr): void {
    const { ways, outcome } = this;
    if (!ways.has(expr)) return;
    const args = argsOf(expr);
    if (this.aimed.includes(expr))
      return outcome === SAW_EQUAL
        ? this.require(predicate("eq", ...args), true)
        : this.require(expr, outcome === SAW_TRUE);
    if (expr.kind === "subquery" && expr.form !== "scalar") return this.require(expr, true);
    const fn = expr.kind === "call" && expr.fn;
    const first = args.findIndex((arg) => ways.has(arg));
    args.forEach((arg, at) => {
      if (fn === "case" ? at === first : ways.has(arg)) this.expose(arg);
      else if (fn === "and" || fn === "or") this.demand(arg, fn === "and");
      else if (fn === "case" && at < first && at % 2 === 0) this.demand(arg, at === first - 1);
    });
  }

  private demand(expr: Expr, outcome: boolean): void {
    const isLogical =
      expr.kind === "subquery" ? expr.form !== "scalar" : expr.kind === "call" && LOGICAL.includes(expr.fn);
    this.expose(expr);
    if (!this.ways.has(expr) || !(isLogical || this.aimed.includes(expr))) this.require(expr, outcome);
  }

  private require(expr: Expr, outcome: boolean): void {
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
      if (condition) this.conditions.push(outcome ? condition : negated(condition));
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

export function drawPath(plan: Plan, workspace: Workspace, random: Random, aim?: Aim): Path {
  const withLikes = aim !== undefined && aim.test.likes.length > 1 && random.percent(50);
  const aimed = aim ? (withLikes ? aim.test.likes : [aim.test.expr]) : [];
  const walk = new Walk(workspace, random, waysTo(plan, aimed), aimed, aim?.outcome);
  if (aim) walk.turns = `${aim.test.probe} ${aim.outcome} ${withLikes}:`;
  walk.through(plan);
  return walk;
}
