/**
 * Follows the results of some calls through a plan, and writes a plan that can give every answer that the
 * real one can, whatever those calls return. In it, each condition on such a result is an unknown truth
 * value, and each value computed from one is an unknown value among three. Three reach every pattern of
 * equality and order among three evaluations, so trying them all covers every function.
 */
import {
  argsOf,
  exprKey,
  literal,
  mapArgs,
  ref,
  TRUE,
  type Call,
  type Expr,
  type Subquery,
} from "../../../spec/model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type Aggregate,
  type Column,
  type ColumnId,
  type Plan,
  type Project,
  type SetOp,
  type Window,
} from "../../../spec/model/plan.js";
import { freeColumnsOf, keyColumnsOf, mapExprs, mapInputs, nodesOf } from "../../../spec/model/traverse.js";
import { TEXT, typeName, type SqlType } from "../../../spec/model/types.js";
import { nameOfCall } from "../../../spec/model/unknown-functions.js";
import { isForeign } from "../../../spec/program/functions/calls.js";
import { samplesOf } from "../../../spec/program/functions/results.js";

/** These see only which arguments are NULL, equal or greater. */
const COUNTING = [
  "count",
  "distinct_count",
  "grouping",
  "row_number",
  "rank",
  "dense_rank",
  "percent_rank",
  "cume_dist",
  "ntile",
];

function anyValue(name: string, args: readonly Expr[], type: SqlType): Call {
  const draw = { results: [null, ...samplesOf(type)] };
  return { kind: "call", fn: "unknown", args: [literal(name, TEXT), ...args], type, draw };
}

export class Influence {
  readonly plan: Plan;
  /** The columns of `plan` whose values stand for others. */
  readonly loose = new Set<ColumnId>();
  /** How the results are used, as the shapes of the expressions over them. */
  readonly uses = new Set<string>();
  /** Two results may be compared with each other, as by GROUP BY. */
  compared = false;
  private subqueries = 0;
  /** The calls that stand for an expression, with its shape. */
  private readonly made = new WeakMap<Expr, string>();
  private readonly columns: ReadonlyMap<ColumnId, Column>;

  /** `side` keeps apart what has no counterpart in the other side's plan. */
  constructor(
    plan: Plan,
    private readonly follows: (call: Pick<Call, "arbitrary"> & { fn: string }) => boolean,
    private readonly side: string,
  ) {
    this.columns = new Map(
      nodesOf(plan)
        .flatMap(outputOf)
        .map((column) => [column.id, column]),
    );
    this.plan = this.node(plan);
  }

  private node(original: Plan): Plan {
    const below = mapInputs(original, (input) => this.node(input));
    if (below.kind === "setOp") return this.setOp(below);
    if (below.kind !== "sort" && keyColumnsOf(below).some((id) => this.loose.has(id))) this.compared = true;
    if (below.kind === "aggregate" || below.kind === "window") return this.summary(below);
    const node = mapExprs(below, (expr) => this.expr(expr));
    if (node.kind === "project")
      for (const { column, expr } of node.items) if (this.isLoose(expr)) this.loose.add(column.id);
    return node;
  }

  /** Of a rewritten expression. */
  private isLoose(expr: Expr): boolean {
    if (expr.kind === "column") return this.loose.has(expr.id);
    if (expr.kind === "subquery") return expr.form === "scalar" && this.loose.has(outputOf(expr.plan)[0].id);
    return this.made.has(expr) && expr.type.kind !== "boolean";
  }

  private expr(original: Expr): Expr {
    const expr = mapArgs(original, (arg) => this.expr(arg));
    if (expr.kind === "subquery") return this.subquery(expr);
    const args = argsOf(expr);
    const isSource = isForeign(expr) && this.follows(expr);
    if (!isSource && !args.some((arg) => this.isLoose(arg))) return expr;
    if (args.filter((arg) => this.isLoose(arg)).length > 1 && expr.type.kind === "boolean")
      this.compared = true;

    // One evaluation stands for a whole expression, so that a witness has few to try.
    const leaves: Expr[] = [];
    const parts = (isForeign(expr) ? args.slice(1) : args).map((arg) => {
      const shape = this.isLoose(arg) ? this.made.get(arg) : undefined;
      if (arg.kind === "literal") return `'${String(arg.value)}'`;
      leaves.push(...(shape === undefined ? [arg] : argsOf(arg).slice(1)));
      return shape ?? (this.isLoose(arg) ? "result" : "value");
    });
    const name = isForeign(expr)
      ? nameOfCall(expr)
      : expr.kind === "call"
        ? expr.fn
        : expr.kind === "search"
          ? exprKey({ ...expr, operand: TRUE })
          : `${expr.kind} ${typeName(expr.type)}`;
    const shape = `${name}(${parts.join()})`;
    const call = anyValue(shape, leaves, expr.type);
    this.made.set(call, shape);
    this.uses.add(
      `${name}(${args.map((arg) => (this.isLoose(arg) ? "result" : arg.kind === "literal" ? `'${String(arg.value)}'` : "value")).join()})`,
    );
    return call;
  }

  private subquery(original: Subquery): Expr {
    const expr = { ...original, plan: this.node(original.plan) };
    if (expr.form === "scalar" || expr.form === "exists") return expr;
    const isLoose = [...expr.operands, ...outputOf(expr.plan).map(ref)].some((part) => this.isLoose(part));
    if (!isLoose) return expr;
    this.compared = true;
    this.uses.add(expr.form);
    const correlated = freeColumnsOf(original.plan)
      .flatMap((id) => this.columns.get(id) ?? [])
      .map(ref);
    return anyValue(`${this.side} ${++this.subqueries}`, [...expr.operands, ...correlated], expr.type);
  }

  /** Replaces each column by an unknown function of it, which may be related to other values in any way. */
  private loosened(input: Plan, columns: ReadonlyMap<ColumnId, Column>, name: string): Project {
    const items = outputOf(input).map((own) => {
      const column = columns.get(own.id);
      if (!column) return passThrough(own);
      this.loose.add(column.id);
      return { column, expr: anyValue(name, [ref(own)], column.type) };
    });
    return { kind: "project", input, items };
  }

  private setOp(node: SetOp): Plan {
    const isLooseAt = node.columns.map((_, at) =>
      node.inputs.some((input) => this.loose.has(outputOf(input)[at].id)),
    );
    if (!isLooseAt.includes(true)) return node;
    if (node.op !== "union" || !node.all) this.compared = true;
    const inputs = node.inputs.map((input) => {
      const plain = outputOf(input).filter(({ id }, at) => isLooseAt[at] && !this.loose.has(id));
      if (plain.length > 0) this.uses.add("a branch of other values");
      return this.loosened(
        input,
        new Map(plain.map(({ id, name, type }) => [id, newColumn(name, type)])),
        "branch",
      );
    });
    node.columns.forEach(({ id }, at) => isLooseAt[at] && this.loose.add(id));
    return { ...node, inputs };
  }

  private summary(node: Aggregate | Window): Plan {
    const results = new Map<ColumnId, Column>();
    // A frame that is measured in loose values may hold any rows.
    const framed =
      node.kind === "window" &&
      node.frame.unit === "range" &&
      [node.frame.start, node.frame.end].some((bound) => bound !== 0 && Number.isFinite(bound)) &&
      keyColumnsOf(node).some((id) => this.loose.has(id));
    const rewrite = <C extends Aggregate["calls"][number] | Window["calls"][number]>(call: C): C => {
      const takesLoose = call.args.some((arg) => this.isLoose(arg));
      if (takesLoose && (call.distinct || call.fn === "distinct_count")) this.compared = true;
      if (call.fn === "unknown" && this.follows(call)) {
        this.loose.add(call.column.id);
        return { ...call, draw: { results: [null, ...samplesOf(call.column.type)] } };
      }
      if (!framed && (!takesLoose || COUNTING.includes(call.fn))) return call;
      this.uses.add(call.fn);
      const column = newColumn(call.column.name, call.column.type);
      results.set(column.id, call.column);
      return { ...call, column };
    };
    const rewritten =
      node.kind === "window"
        ? { ...node, calls: node.calls.map(rewrite) }
        : { ...node, calls: node.calls.map(rewrite) };
    return results.size === 0 ? rewritten : this.loosened(rewritten, results, `${this.side} summary`);
  }
}
