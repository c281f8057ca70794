/** Text that a query makes from constants has no column's collation. It has the session's, which may ignore case. */
import type { Doubt } from "../../spec/model/doubt.js";
import { argsOf, subexpressions, type Expr } from "../../spec/model/expr.js";
import { outputIds, outputOf, type ColumnId, type Plan } from "../../spec/model/plan.js";
import { exprsOf, keyColumnsOf, nodesOf } from "../../spec/model/traverse.js";

export const SESSION_COLLATION: Doubt = {
  assumption: "text that comes from no column compares by code point, and not by the session's collation",
  reason: "the results differ only on constant texts that the session's collation may compare otherwise",
};

/** These give a text without comparing any. */
const BUILDING =
  /^(case|coalesce|concat.*|[lr]pad|upper|lower|substring|reverse|repeat|length|is_(not_)?null)$/;
/** The constant texts among their arguments are names, units or options, or go to a function that may do anything. */
const TAKES_WORDS = /^(unknown|volatile|doubts|(first_)?in_order|extract|date_trunc|timestamp_diff)$/;
const EQUATING = /^(eq|ne|is_(not_)?distinct|nullif)$/;

export interface MadeText {
  readonly constants: readonly string[];
  /** Whether such texts are ordered, and whether they are searched for parts. Both mean that they are equated too. */
  readonly orders: boolean;
  readonly takesApart: boolean;
}

const isText = ({ type }: Pick<Expr, "type">): boolean => type.kind === "text";

const operandsOf = (expr: Expr): readonly Expr[] =>
  expr.kind === "call" && TAKES_WORDS.test(expr.fn)
    ? expr.args.filter(({ kind }) => kind !== "literal")
    : argsOf(expr);

/** Whether an expression is text that some table's text takes part in. */
function storedTextTest(nodes: readonly Plan[]): (expr: Expr) => boolean {
  const stored = new Set<ColumnId>();
  const isStored = (expr: Expr): boolean => {
    if (!isText(expr)) return false;
    if (expr.kind === "column") return stored.has(expr.id);
    return expr.kind === "subquery" ? stored.has(outputIds(expr.plan)[0]) : argsOf(expr).some(isStored);
  };
  const storedIn = (node: Plan): ColumnId[] => {
    if (node.kind === "scan") return outputIds(node);
    if (node.kind === "project")
      return node.items.flatMap(({ column, expr }) => (isStored(expr) ? column.id : []));
    if (node.kind === "setOp")
      return outputIds(node).filter((_, at) => node.inputs.some((input) => stored.has(outputIds(input)[at])));
    const calls = node.kind === "aggregate" || node.kind === "window" ? node.calls : [];
    return calls.flatMap(({ column, args }) => (args.some(isStored) ? column.id : []));
  };
  // A subquery may read a column that a later node of the list defines.
  for (let known = -1; known < stored.size;) {
    known = stored.size;
    for (const node of nodes.toReversed()) storedIn(node).forEach((id) => stored.add(id));
  }
  return isStored;
}

const ordersRows = (node: Plan): boolean =>
  node.kind === "aggregate"
    ? node.calls.some(({ fn }) => fn === "min" || fn === "max")
    : node.kind !== "setOp";

/** Undefined unless the plan compares one such text with another. */
export function madeTextOf(plan: Plan): MadeText | undefined {
  const nodes = nodesOf(plan);
  const isStored = storedTextTest(nodes);
  const isMade = (expr: Expr): boolean => isText(expr) && !isStored(expr);
  const madeIds = nodes
    .flatMap(outputOf)
    .flatMap(({ id, type }) => (isMade({ kind: "column", id, type }) ? id : []));
  const constantsOf = (expr: Expr, adopted: boolean): unknown[] => {
    if (expr.kind === "literal") return isText(expr) && !adopted ? [expr.value] : [];
    const hasColumn = adopted || argsOf(expr).some(isStored);
    return operandsOf(expr).flatMap((arg) => constantsOf(arg, hasColumn && isText(arg)));
  };
  const exprs = nodes.flatMap(exprsOf);
  const comparing = exprs
    .flatMap((whole) => subexpressions(whole))
    .flatMap((expr): string[] => {
      if (expr.kind === "subquery") return expr.operands.some(isMade) ? [expr.comparison ?? "eq"] : [];
      // An ordered aggregate collects a row of its keys and its value, which it may take only once.
      if (expr.kind === "call" && expr.fn === "row")
        return expr.args.flatMap((arg, at) => (!isMade(arg) ? [] : at < expr.args.length - 1 ? "lt" : "eq"));
      const texts = operandsOf(expr).filter(isText);
      const compares = expr.kind === "call" && texts.length > 1 && !BUILDING.test(expr.fn);
      return compares && texts.every(isMade) ? [expr.fn] : [];
    });
  const keyed = nodes.filter(
    (node) =>
      (node.kind === "setOp" && !(node.op === "union" && node.all)
        ? outputIds(node)
        : keyColumnsOf(node)
      ).some((id) => madeIds.includes(id)) ||
      ((node.kind === "aggregate" || node.kind === "window") &&
        node.calls.some(
          ({ fn, distinct, args }) => (distinct || /^m(in|ax)$/.test(fn)) && args.some(isMade),
        )),
  );
  if (comparing.length + keyed.length === 0) return undefined;
  const isOrdering = (fn: string): boolean => /^([lg][te]|greatest|least)$/.test(fn);
  const constants = [
    ...exprs.flatMap((expr) => constantsOf(expr, false)),
    ...nodes.flatMap((node) =>
      node.kind === "values"
        ? node.rows.flatMap((row) => row.filter((_, at) => isText(node.columns[at])))
        : [],
    ),
  ];
  return {
    constants: [...new Set(constants.filter((value) => typeof value === "string"))],
    orders: comparing.some(isOrdering) || keyed.some(ordersRows),
    takesApart: comparing.some((fn) => !isOrdering(fn) && !EQUATING.test(fn)),
  };
}
