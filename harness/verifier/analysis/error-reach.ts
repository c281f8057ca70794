/**
 * Whether a program could raise an error on a database, in some order of evaluation.
 *
 * A filter, a join condition and an operand of AND guard nothing, since an engine may evaluate what they
 * protect first. So each expression is tried on every combination of the values that its columns could hold.
 * Only what is inside the expression protects it: CASE, NULLIF, COALESCE. When in doubt, the answer is yes.
 */
import { argsOf, subexpressions, type Expr } from "../../../spec/model/expr.js";
import { GUARDS, neverFailsItself } from "../../../spec/model/failures.js";
import { outputIds, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import { exprsOf, nodesOf } from "../../../spec/model/traverse.js";
import { isNumeric, type SqlType } from "../../../spec/model/types.js";
import type { Value } from "../../../spec/model/values.js";
import { FAILED_ASSERTION, OVERFLOW, RunAborted, SEVERAL_ROWS } from "../../../spec/program/aborts.js";
import type { Compiled, Executor } from "../../../spec/program/backend.js";
import type { Program } from "../../../spec/program/program.js";
import type { Workspace } from "../search/workspace.js";
import { ColumnSources } from "./column-sources.js";
import { LoneExpression } from "./lone-expression.js";
import { hasOneRowAtMost } from "./row-bounds.js";

const MOST_COMBINATIONS = 4096;
const MOST_STEPS = 2000;
const MOST_TRACED_WORK = 20_000;

/** Thrown to end the analysis. */
const MAY_RAISE = new RunAborted("an error cannot be ruled out", true);

/** The smallest parts that hold all that can fail, each with its guards. */
function risksOf(expr: Expr): Expr[] {
  if (subexpressions(expr).every(neverFailsItself)) return [];
  const isGuard = expr.kind === "call" && GUARDS.includes(expr.fn);
  return isGuard || !neverFailsItself(expr) ? [expr] : argsOf(expr).flatMap(risksOf);
}

/** What an aggregate over other rows might give, chosen to make an expression fail. */
function troubleOf(type: SqlType): Value[] {
  if (isNumeric(type)) return [0, 1, -1];
  if (type.kind === "boolean") return [true, false];
  return type.kind === "text" ? ["", "x"] : [];
}

function padsWithNulls(node: Plan): boolean {
  if (node.kind === "aggregate") return node.groupingSets !== undefined;
  return node.kind === "join" && ["left", "right", "full"].includes(node.joinType);
}

function needsOneValue(node: Plan): boolean {
  const asserts =
    node.kind === "aggregate" &&
    node.calls.some(
      ({ fn, withinDistinct }) => withinDistinct || (fn === "single_value" && !hasOneRowAtMost(node.input)),
    );
  return (
    asserts ||
    exprsOf(node)
      .flatMap((expr) => subexpressions(expr))
      .some((expr) => expr.kind === "subquery" && expr.form === "scalar" && !hasOneRowAtMost(expr.plan))
  );
}

export class ErrorReach {
  private readonly columns: ColumnSources;
  private readonly risks: readonly Expr[];
  private readonly padsWithNulls: boolean;
  private readonly lone = new Map<Expr, LoneExpression>();
  private tracer?: Compiled;
  private rewriteTracer?: Compiled;
  /** Of the database at hand. */
  private readonly traced = new Map<ColumnId, Set<Value>>();
  private rewriteSummaries: { readonly type: SqlType; readonly value: Value }[] = [];
  private readonly known = new Map<ColumnId, Value[]>();
  private readonly pending = new Set<ColumnId>();
  private steps = 0;

  constructor(
    private readonly executor: Executor,
    private readonly program: Program,
    private readonly workspace: Workspace,
    /** The program that raised the error. */
    private readonly rewrite?: Program,
  ) {
    this.columns = new ColumnSources(program.plan);
    this.padsWithNulls = nodesOf(program.plan).some(padsWithNulls);
    this.risks = this.columns.exprs.flatMap(risksOf);
  }

  /** On the workspace's database. Overflow does not count, and no other error is told from `abort`. */
  couldRaise(abort: RunAborted): boolean {
    const isAboutRows = abort === SEVERAL_ROWS || abort === FAILED_ASSERTION;
    if (isAboutRows && nodesOf(this.program.plan).some(needsOneValue)) return true;
    if (this.risks.length === 0) return false;
    for (const state of [this.traced, this.known, this.pending]) state.clear();
    this.steps = 0;
    try {
      this.trace();
      this.traceRewrite();
      for (const risk of this.risks) this.resultsOf(risk);
      return false;
    } catch (error) {
      if (error instanceof RunAborted) return true;
      throw error;
    }
  }

  private trace(): void {
    this.tracer ??= this.executor.compile(this.program, {
      tableRows: this.workspace.tableRows,
      workLimit: MOST_TRACED_WORK,
      trace: (node, row) =>
        outputIds(node).forEach((id, at) =>
          this.traced.set(id, (this.traced.get(id) ?? new Set()).add(row[at])),
        ),
    });
    this.tracer.run(this.workspace.trial);
  }

  /** In another order, this program's aggregates could see other rows, and give what those of the rewrite gave. */
  private traceRewrite(): void {
    if (!this.rewrite) return;
    this.rewriteSummaries = [];
    this.rewriteTracer ??= this.executor.compile(this.rewrite, {
      tableRows: this.workspace.tableRows,
      workLimit: MOST_TRACED_WORK,
      trace: (node, row) => {
        if (node.kind !== "aggregate" && node.kind !== "window") return;
        for (const {
          column: { id, type },
        } of node.calls)
          this.rewriteSummaries.push({ type, value: row[outputIds(node).indexOf(id)] });
      },
    });
    this.rewriteTracer.attempt(this.workspace.trial);
  }

  private summariesLike(type: SqlType): Value[] {
    const isWhole = (value: Value): boolean => Number.isSafeInteger(value);
    return this.rewriteSummaries
      .filter(
        (seen) =>
          seen.type.kind === type.kind || (isNumeric(seen.type) && isNumeric(type) && isWhole(seen.value)),
      )
      .map(({ value }) => value);
  }

  private valuesOf(id: ColumnId): Value[] {
    const known = this.known.get(id);
    if (known) return known;
    const own = this.ownValues(id);
    if (this.pending.has(id)) return own;
    this.pending.add(id);
    const source = this.columns.sources.get(id);
    const inputs = [...(source && source.kind !== "stored" ? source.exprs : []), ...this.columns.equalTo(id)];
    const values = [...new Set([...own, ...inputs.flatMap((expr) => this.resultsOf(expr))])];
    // What was found while another column was pending may lack that column's share.
    this.pending.delete(id);
    if (this.pending.size === 0) this.known.set(id, values);
    return values;
  }

  private ownValues(id: ColumnId): Value[] {
    const source = this.columns.sources.get(id);
    const padding = this.padsWithNulls ? [null] : [];
    if (source?.kind === "stored") {
      const rows = this.workspace.tableRows(source.scan.table).toList();
      return [...padding, ...rows.map((row) => row[source.position])];
    }
    const trouble =
      source?.kind === "summary"
        ? [null, ...troubleOf(source.type), ...this.summariesLike(source.type)]
        : padding;
    return [...trouble, ...(this.traced.get(id) ?? [])];
  }

  private resultsOf(expr: Expr): Value[] {
    if (++this.steps > MOST_STEPS) throw MAY_RAISE;
    if (expr.kind === "literal") return [expr.value];
    if (expr.kind === "column") return this.valuesOf(expr.id);
    const lone = this.lone.get(expr) ?? new LoneExpression(this.executor, expr, this.program.dialect);
    this.lone.set(expr, lone);
    let combinations: Value[][] = [[]];
    for (const values of lone.columns.map(({ id }) => this.valuesOf(id))) {
      if (combinations.length * values.length > MOST_COMBINATIONS) throw MAY_RAISE;
      combinations = combinations.flatMap((start) => values.map((value) => [...start, value]));
    }
    return combinations.flatMap((values) => {
      try {
        return [lone.valueOn(values)];
      } catch (error) {
        if (error === OVERFLOW) return [];
        throw error;
      }
    });
  }
}
