/** Finds and rewrites the calls of unknown and volatile functions. */
import { allSubexpressions, mapArgs, type Call, type Expr } from "../../model/expr.js";
import type { AggregateCall, Plan } from "../../model/plan.js";
import { exprsOf, mapExprs, nodesOf, transformUp } from "../../model/traverse.js";

export const isForeign = (expr: Expr): expr is Call & { fn: "unknown" | "volatile" } =>
  expr.kind === "call" && (expr.fn === "unknown" || expr.fn === "volatile");

export function foreignCallsOf(plan: Plan): (Call | AggregateCall)[] {
  const calls: (Call | AggregateCall)[] = [];
  for (const node of nodesOf(plan)) {
    for (const expr of allSubexpressions(exprsOf(node))) if (isForeign(expr)) calls.push(expr);
    if (node.kind === "aggregate") for (const call of node.calls) if (call.fn === "unknown") calls.push(call);
  }
  return calls;
}

/** Innermost first. A node without such a call is returned as it is. */
export function mapForeignCalls(node: Plan, change: (call: Call) => Expr): Plan {
  const visit = (original: Expr): Expr => {
    const expr = mapArgs(original, visit);
    return isForeign(expr) ? change(expr) : expr;
  };
  return mapExprs(node, visit);
}

const isVolatileCall = (expr: Expr): expr is Call => expr.kind === "call" && expr.fn === "volatile";

function mapVolatileCalls(whole: Expr, change: (call: Call) => Call): Expr {
  const visit = (original: Expr): Expr => {
    const expr = mapArgs(original, visit);
    return isVolatileCall(expr) ? change(expr) : expr;
  };
  return visit(whole);
}

/** Keeps a call one evaluation, though the reader copies it to spell out an IN, a CASE or a function. */
export function writtenAt(site: number | undefined, expr: Expr): Expr {
  return mapVolatileCalls(expr, (call) => ({ site, ...call }));
}

/** Makes each copy an evaluation of its own. */
export function withoutSites(expr: Expr): Expr {
  return mapVolatileCalls(expr, (call) => ({ ...call, site: undefined }));
}

let lastSalt = 0;

/** Marks the plan's volatile calls, so that all its copies draw the same values. Only the marks' equality matters. */
export function evaluatedOnce(plan: Plan): Plan {
  const mark = (call: Call): Call =>
    call.fn === "volatile" && !call.draw ? { ...call, draw: { salt: ++lastSalt } } : call;
  return foreignCallsOf(plan).length === 0 ? plan : transformUp(plan, (node) => mapForeignCalls(node, mark));
}
