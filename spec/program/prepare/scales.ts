/**
 * A decimal without a declared scale has one of its own, so 1.50 equals 1.5 but is written otherwise and
 * may give a longer quotient. Backends drop those zeros, which keeps equal values `===`. This marks, as
 * `zeros`, the types on the way to a text or a quotient, where they must be kept. A double's -0 goes alike.
 */
import type { Dialect } from "../../model/dialect.js";
import { allSubexpressions, argsOf, mapArgs, type Expr } from "../../model/expr.js";
import { convertedTo, isCaseResult } from "../../model/operands.js";
import {
  newColumn,
  outputIds,
  outputOf,
  type AggregateCall,
  type Column,
  type ColumnId,
  type Plan,
  type Project,
  type SortKey,
  type WindowCall,
} from "../../model/plan.js";
import {
  columnsOf,
  exprsOf,
  freeColumnsOf,
  keyColumnsOf,
  mapExprs,
  mapInputs,
  nodesOf,
  transformUp,
  withColumnIds,
} from "../../model/traverse.js";
import type { SqlType } from "../../model/types.js";

type Zeros = SqlType["zeros"];
type Call = AggregateCall | WindowCall;

const hidesZeros = ({ kind, scale }: SqlType): boolean =>
  kind === "double" || (kind === "decimal" && scale === undefined);
const isLoose = (type: SqlType): boolean => type.kind === "decimal" && hidesZeros(type);

/** These pass on their argument's zeros, or derive the result's from them. */
const KEEPING_CALL = /^(sum0?|avg|var_.*|stddev_.*|lag|lead|(first|last|nth|single)_value)$/;
const DIVIDING_CALL = /^(avg|var_|stddev_)/;

/** DISTINCT drops the zeros that the quotient depends on. */
const dividesDistinct = ({ fn, distinct }: Call, { type }: Expr): boolean =>
  distinct === true && DIVIDING_CALL.test(fn) && isLoose(type);

/** Whether the value of `expr`, given that its own zeros are `wanted` or not, depends on those of an operand. */
function needsZerosOf(expr: Expr, operand: Expr, index: number, wanted: boolean): boolean {
  if (!hidesZeros(operand.type)) return false;
  if (expr.kind === "cast" && expr.type.kind === "text") return true;
  if (expr.kind === "call" && expr.fn === "divide" && isLoose(expr.type)) return true;
  if (!wanted || !hidesZeros(expr.type) || (isLoose(operand.type) && !isLoose(expr.type))) return false;
  if (expr.kind !== "call") return true;
  return expr.fn === "case" ? isCaseResult(index, expr.args) : expr.fn !== "nullif" || index === 0;
}

class Scales {
  /** Some text or quotient depends on zeros. */
  isNeeded = false;
  /** Some decimal has lost zeros that are wanted. */
  losesZeros = false;
  /** Columns whose values are told apart by an operator, which keeps any one of those that are equal. */
  private readonly keyed = new Set<ColumnId>();
  private readonly wanted = new Set<ColumnId>();
  /** Columns of Values, and perhaps of tables, whose decimals have no trailing zeros to lose. */
  private readonly stored = new Set<ColumnId>();
  private readonly marks = new Map<ColumnId, Zeros>();

  constructor(
    root: Plan,
    order: readonly SortKey[],
    private readonly dialect: Dialect,
    /** Whether a table's own decimals may have trailing zeros. */
    private readonly storesZeros: boolean,
  ) {
    for (const { column } of order) this.keyed.add(column);
    const nodes = nodesOf(root);
    for (const node of nodes) this.noteKeys(node);
    for (let known = -1; known < this.wanted.size;) {
      known = this.wanted.size;
      for (const node of nodes) this.noteWants(node);
    }
  }

  private noteKeys(node: Plan): void {
    const keys = keyColumnsOf(node);
    if (node.kind === "setOp" && !(node.op === "union" && node.all)) keys.push(...outputIds(node));
    if (node.kind === "aggregate")
      for (const { withinDistinct } of node.calls)
        if (withinDistinct) keys.push(...withinDistinct.flatMap(columnsOf));
    if (node.kind === "join" && node.lateral) keys.push(...doublesAmong(node.right, node.left));
    for (const expr of allSubexpressions(exprsOf(node))) {
      if (expr.kind !== "subquery") continue;
      if (expr.form === "unique") keys.push(...outputIds(expr.plan));
      if ("input" in node) keys.push(...doublesAmong(expr.plan, node.input));
    }
    for (const id of keys) this.keyed.add(id);
  }

  private keeps(id: ColumnId): boolean {
    return this.wanted.has(id) && !this.keyed.has(id);
  }

  private want(expr: Expr, wanted: boolean): void {
    this.isNeeded ||= wanted;
    if (expr.kind === "column" && wanted) this.wanted.add(expr.id);
    if (expr.kind === "subquery" && wanted) this.wanted.add(outputIds(expr.plan)[0]);
    argsOf(expr).forEach((operand, index) => this.want(operand, needsZerosOf(expr, operand, index, wanted)));
  }

  private needsZerosOfArgument(call: Call, { type }: Expr): boolean {
    if (!isLoose(type) || call.distinct || !KEEPING_CALL.test(call.fn)) return false;
    return DIVIDING_CALL.test(call.fn) || this.keeps(call.column.id);
  }

  private noteWants(node: Plan): void {
    for (const expr of exprsOf(node)) this.want(expr, false);
    if (node.kind === "project")
      for (const { column, expr } of node.items)
        this.want(expr, this.keeps(column.id) && hidesZeros(expr.type));
    if (node.kind === "aggregate" || node.kind === "window")
      for (const call of node.calls)
        for (const arg of call.args) {
          this.want(arg, this.needsZerosOfArgument(call, arg));
          this.isNeeded ||= dividesDistinct(call, arg);
        }
    if (node.kind === "setOp")
      node.columns.forEach(({ id }, position) => {
        if (!this.keeps(id)) return;
        for (const input of node.inputs) this.wanted.add(outputIds(input)[position]);
      });
  }

  /** What a reader gets from a column: its zeros, or a value that has `lost` them, or one that has none. */
  private read(id: ColumnId, type: SqlType, wanted: boolean): SqlType {
    const mark = this.marks.get(id);
    const lost = wanted && !mark && !this.stored.has(id) && hidesZeros(type);
    this.losesZeros ||= lost && isLoose(type);
    return marked(type, lost ? "lost" : mark);
  }

  private expr(expr: Expr, wanted: boolean): Expr {
    if (expr.kind === "column") return { ...expr, type: this.read(expr.id, expr.type, wanted) };
    if (expr.kind === "literal") return expr;
    // An array or a struct keeps no zeros.
    let [index, lost] = [0, expr.kind === "call" && expr.args[0]?.type.members !== undefined];
    const mapped = mapArgs(expr, (operand) => {
      const needed = needsZerosOf(expr, operand, index++, wanted);
      const result = this.expr(operand, needed);
      lost ||= needed && result.type.zeros === "lost";
      return result;
    });
    if (mapped.kind !== "subquery")
      return wanted ? { ...mapped, type: marked(mapped.type, lost ? "lost" : "kept") } : mapped;
    const plan = this.plan(mapped.plan);
    const type = mapped.form === "scalar" ? this.read(outputIds(plan)[0], mapped.type, wanted) : mapped.type;
    return { ...mapped, plan, type };
  }

  private define(column: Column, zeros: Zeros): Column {
    const type = marked(column.type, zeros);
    this.marks.set(column.id, type.zeros);
    return { ...column, type };
  }

  private call<C extends Call>(call: C): C {
    const args = call.args.map((arg) => {
      const needed = this.needsZerosOfArgument(call, arg);
      const result = needed
        ? this.expr(arg, true)
        : convertedTo(this.expr(arg, false), arg.type, this.dialect);
      return dividesDistinct(call, arg) && !this.isStored(arg)
        ? { kind: "cast" as const, operand: result, type: marked(result.type, "lost") }
        : result;
    });
    const { column } = call;
    const filter = call.filter && { filter: this.expr(call.filter, false) };
    const picks = call.distinct || !KEEPING_CALL.test(call.fn);
    const lost =
      column.type.kind === "double" ||
      args.some(({ type }) => type.zeros === "lost") ||
      (picks && call.args.some((arg) => isLoose(arg.type) && (call.distinct || !this.isStored(arg))));
    this.losesZeros ||=
      (lost && this.keeps(column.id) && isLoose(column.type)) ||
      args.some(({ type }) => isLoose(type) && type.zeros === "lost");
    const zeros = this.keeps(column.id) ? (lost ? "lost" : "kept") : undefined;
    return { ...call, args, ...filter, column: this.define(column, zeros) };
  }

  /** A scan's mark tells the search whether to draw zeros, and the backends whether to keep them. */
  private scanned(column: Column): Column {
    if (!isLoose(column.type) || !this.dialect.values.scalePerValue) return column;
    if (!this.storesZeros) return { ...column, type: marked(column.type, "lost") };
    this.stored.delete(column.id);
    return this.define(column, this.keeps(column.id) ? "kept" : undefined);
  }

  private isStored(expr: Expr): boolean {
    return expr.kind === "column" && this.stored.has(expr.id);
  }

  plan(original: Plan): Plan {
    const node = mapInputs(original, (input) => this.plan(input));
    switch (node.kind) {
      case "scan":
      case "values":
        for (const { id, type } of node.columns)
          if (isLoose(type) || !this.keyed.has(id)) this.stored.add(id);
        return node.kind === "scan"
          ? { ...node, columns: node.columns.map((column) => this.scanned(column)) }
          : node;
      case "project":
        return {
          ...node,
          items: node.items.map(({ column, expr }) => {
            if (this.isStored(expr) && (isLoose(expr.type) || !this.keyed.has(column.id))) {
              this.stored.add(column.id);
              return { column, expr };
            }
            const keeps = this.keeps(column.id);
            const result = this.expr(expr, keeps && hidesZeros(expr.type));
            const defined = this.define(column, keeps ? (result.type.zeros ?? "kept") : undefined);
            return { column: defined, expr: convertedTo(result, defined.type, this.dialect) };
          }),
        };
      case "aggregate":
        return { ...node, calls: node.calls.map((call) => this.call(call)) };
      case "window":
        return { ...node, calls: node.calls.map((call) => this.call(call)) };
      case "setOp":
        return {
          ...node,
          columns: node.columns.map((column, position) => {
            const sources = node.inputs.map((input) => outputOf(input)[position]);
            if (isLoose(column.type) && sources.every(({ id }) => this.stored.has(id)))
              this.stored.add(column.id);
            const lost = sources.some(({ id, type }) => this.read(id, type, true).zeros === "lost");
            return this.define(column, this.keeps(column.id) ? (lost ? "lost" : "kept") : undefined);
          }),
        };
      default:
        return mapExprs(node, (expr) => this.expr(expr, false));
    }
  }
}

/** The doubles of `outer` that a correlated plan reads. A backend may run it once for both 0 and -0. */
function doublesAmong(correlated: Plan, outer: Plan): ColumnId[] {
  const free = freeColumnsOf(correlated);
  return outputOf(outer).flatMap(({ id, type }) => (type.kind === "double" && free.includes(id) ? [id] : []));
}

function marked(type: SqlType, zeros: Zeros): SqlType {
  return zeros && hidesZeros(type) ? { ...type, zeros } : type;
}

/** Gives a decimal another id below a projection that passes it on, so that it keeps its zeros there though it is a key above. */
function withOwnIdsBelow(node: Plan): Plan {
  if (node.kind !== "project") return node;
  const keys = nodesOf(node.input).flatMap(keyColumnsOf);
  const passed = outputOf(node.input).filter(
    ({ id, type }) => isLoose(type) && outputIds(node).includes(id) && !keys.includes(id),
  );
  if (passed.length === 0) return node;
  const ids = new Map(passed.map(({ id, name, type }) => [id, newColumn(name, type).id]));
  const { input, items } = withColumnIds(node, ids) as Project;
  return { ...node, input, items: items.map(({ expr }, at) => ({ column: node.items[at].column, expr })) };
}

/** `order` is that of the plan's answer. */
export function markZeros(plan: Plan, order: readonly SortKey[], dialect: Dialect): Plan {
  const scales = new Scales(plan, order, dialect, true);
  if (!scales.isNeeded) return plan;
  const result = scales.plan(plan);
  if (!scales.losesZeros) return result;
  // Rather than doubt every database, do without the zeros of stored values.
  const apart = transformUp(plan, withOwnIdsBelow);
  return new Scales(apart, order, dialect, false).plan(apart);
}
