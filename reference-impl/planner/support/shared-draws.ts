/** The planner's plans are trees, so it cannot evaluate a volatile call once for several readers. */
import { UnsupportedError } from "../../../spec/model/errors.js";
import { subexpressions } from "../../../spec/model/expr.js";
import type { Statement } from "../../../spec/model/query.js";
import { exprsOf, mapExprs, nodesOf, transformUp } from "../../../spec/model/traverse.js";
import { foreignCallsOf, isForeign, withoutSites } from "../../../spec/program/functions/calls.js";

const repeats = (marks: readonly number[]): boolean => new Set(marks).size < marks.length;

/** Every copy of a call is then an evaluation of its own, as in a plan's text. */
export function withSeparateDraws(statement: Statement): Statement {
  const { plan } = statement;
  const calls = foreignCallsOf(plan).filter(({ fn }) => fn === "volatile");
  if (calls.length === 0) return statement;
  if (repeats(calls.flatMap(({ draw }) => draw?.salt ?? [])))
    throw new UnsupportedError("a CTE that calls a volatile function once for several readers");
  for (const node of nodesOf(plan)) {
    const parts = exprsOf(node).flatMap((expr) => subexpressions(expr));
    if (repeats(parts.filter(isForeign).flatMap(({ site }) => site ?? [])))
      throw new UnsupportedError("a volatile operand that several tests or branches read");
  }
  return { ...statement, plan: transformUp(plan, (node) => mapExprs(node, withoutSites)) };
}
