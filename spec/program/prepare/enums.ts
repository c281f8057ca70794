/** An enum is held as its label, and ordered by the label's position. This makes every use of that order explicit. */
import type { Enumeration } from "../../model/catalog.js";
import { UnsupportedError } from "../../model/errors.js";
import { literal, mapArgs, predicate, ref, type Expr } from "../../model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type Aggregate,
  type ColumnId,
  type Exchange,
  type Plan,
  type ProjectItem,
  type Sort,
  type SortKey,
  type Window,
} from "../../model/plan.js";
import { exprsOf, inputsOf, mapExprs, nodesOf, subplansOf, transformUp } from "../../model/traverse.js";
import { INTEGER, TEXT, type SqlType } from "../../model/types.js";

const ORDERING = ["lt", "le", "gt", "ge"];
/** These give one of their arguments. */
const CHOOSING = ["case", "coalesce", "nullif", "greatest", "least"];
const PICKING = /^(min|max|(any|single|first|last|nth)_value|lag|lead)$/;

function mapped(operand: Expr, pairs: readonly (readonly [from: Expr, to: Expr])[], type: SqlType): Expr {
  const branches = pairs.flatMap(([from, to]) => [predicate("eq", operand, from), to]);
  return { kind: "call", fn: "case", args: [...branches, literal(null, type)], type };
}

const positionOf = (label: Expr, { labels }: Enumeration): Expr =>
  mapped(
    label,
    labels.map((text, index) => [literal(text, TEXT), literal(index, INTEGER)]),
    INTEGER,
  );
const labelAt = (position: Expr, { labels }: Enumeration): Expr =>
  mapped(
    position,
    labels.map((text, index) => [literal(index, INTEGER), literal(text, TEXT)]),
    TEXT,
  );

/** Which columns and expressions of a plan hold an enum. A cast to text ends one. */
class Enums {
  private readonly columns = new Map<ColumnId, Enumeration | undefined>();

  constructor(root: Plan) {
    this.visit(root);
  }

  of(expr: Expr): Enumeration | undefined {
    if (expr.kind === "column") return this.columns.get(expr.id);
    if (expr.kind === "subquery")
      return expr.form === "scalar" ? this.among([ref(outputOf(expr.plan)[0])]) : undefined;
    return expr.kind === "call" && CHOOSING.includes(expr.fn) ? this.among(expr.args) : undefined;
  }

  /** That of an operation on these. */
  among(exprs: readonly Expr[]): Enumeration | undefined {
    return exprs.map((expr) => this.of(expr)).find((found) => found && !found.onlySorts);
  }

  private visit(node: Plan): void {
    for (const input of [...inputsOf(node), ...subplansOf(node)]) this.visit(input);
    const { columns } = this;
    if (node.kind === "scan")
      node.columns.forEach(({ id }, at) => columns.set(id, node.table.columns[at].enumeration));
    if (node.kind === "project")
      for (const { column, expr } of node.items) columns.set(column.id, this.of(expr));
    if (node.kind === "setOp")
      node.columns.forEach(({ id }, at) =>
        columns.set(id, this.among(node.inputs.map((input) => ref(outputOf(input)[at])))),
      );
    for (const { fn, column, args } of node.kind === "aggregate" || node.kind === "window" ? node.calls : [])
      if (PICKING.test(fn)) columns.set(column.id, this.among(args));
  }
}

function comparedByPosition(original: Expr, enums: Enums): Expr {
  const expr = mapArgs(original, (arg) => comparedByPosition(arg, enums));
  if (expr.kind === "subquery" && original.kind === "subquery" && ORDERING.includes(expr.comparison ?? "")) {
    const row = ref(outputOf(expr.plan)[0]);
    const found = enums.among([...original.operands, row]);
    if (!found) return expr;
    const items = [{ column: newColumn("position", INTEGER), expr: positionOf(row, found) }];
    return {
      ...expr,
      operands: [positionOf(expr.operands[0], found)],
      plan: { kind: "project", input: expr.plan, items },
    };
  }
  const found = original.kind === "call" ? enums.among(original.args) : undefined;
  if (expr.kind !== "call" || !found) return expr;
  if (expr.fn === "row" || expr.fn === "array")
    throw new UnsupportedError(
      "an enum in an array, a struct or an ordered aggregate",
      {},
      "Cast it to text",
    );
  const args = expr.args.map((arg) => positionOf(arg, found));
  if (ORDERING.includes(expr.fn)) return { ...expr, args };
  return expr.fn === "greatest" || expr.fn === "least"
    ? labelAt({ ...expr, args, type: INTEGER }, found)
    : expr;
}

/** Computes positions below the operator, and drops them, or turns them back into labels, above it. */
function orderedByPosition(node: Sort | Exchange | Window | Aggregate, enums: Enums): Plan {
  const positions: ProjectItem[] = [];
  const labels = new Map<ColumnId, Expr>();
  const computed = (expr: Expr, found: Enumeration): ProjectItem["column"] => {
    positions.push({ column: newColumn("position", INTEGER), expr: positionOf(expr, found) });
    return positions[positions.length - 1].column;
  };
  // The label stays a key, since a plan may return it only because it sorts by it.
  const keys = (order: readonly SortKey[]): SortKey[] =>
    order.flatMap((key) => {
      const label: Expr = { kind: "column", id: key.column, type: TEXT };
      const found = enums.of(label);
      return found ? [{ ...key, column: computed(label, found).id }, key] : [key];
    });
  const extreme = <Call extends (Window | Aggregate)["calls"][number]>(call: Call): Call => {
    const found = call.fn === "min" || call.fn === "max" ? enums.among(call.args) : undefined;
    if (!found) return call;
    const column = newColumn(call.column.name, INTEGER);
    labels.set(call.column.id, labelAt(ref(column), found));
    return { ...call, column, args: [ref(computed(call.args[0], found))] };
  };
  const changed = ((): typeof node => {
    if (node.kind === "sort") return { ...node, keys: keys(node.keys) };
    if (node.kind === "exchange") return node.order ? { ...node, order: keys(node.order) } : node;
    if (node.kind === "aggregate") return { ...node, calls: node.calls.map(extreme) };
    return { ...node, orderBy: keys(node.orderBy), calls: node.calls.map(extreme) };
  })();
  if (positions.length === 0) return node;
  const input: Plan = {
    kind: "project",
    input: node.input,
    items: [...outputOf(node.input).map(passThrough), ...positions],
  };
  const items = outputOf(node).map((column) => ({ column, expr: labels.get(column.id) ?? ref(column) }));
  return { kind: "project", input: { ...changed, input, origin: undefined }, items, origin: node.origin };
}

export function makeEnumOrderExplicit(root: Plan): Plan {
  if (
    !nodesOf(root).some(
      (node) => node.kind === "scan" && node.table.columns.some(({ enumeration }) => enumeration),
    )
  )
    return root;
  const enums = new Enums(root);
  return transformUp(root, (node) => {
    if (
      node.kind === "sort" ||
      node.kind === "exchange" ||
      node.kind === "window" ||
      node.kind === "aggregate"
    )
      return orderedByPosition(node, enums);
    return exprsOf(node).length === 0 ? node : mapExprs(node, (expr) => comparedByPosition(expr, enums));
  });
}
