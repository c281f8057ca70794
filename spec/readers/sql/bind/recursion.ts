/** Binds a recursive CTE. */
import type { Node } from "libpg-query";
import { InputError } from "../../../model/errors.js";
import { outputOf, type Plan } from "../../../model/plan.js";
import { unrolled } from "../../../model/recursion.js";
import type { Name } from "../text/parser.js";
import { bindQuery } from "./query.js";
import type { BoundQuery, Cte, Scope } from "./scope.js";

/** Undefined if the query is not a UNION whose right side reads the CTE. `rename` applies the CTE's column names. */
export function bindRecursion(
  node: Node | undefined,
  name: Name,
  scope: Scope,
  rename: (query: BoundQuery) => BoundQuery,
): BoundQuery | undefined {
  const select = node && "SelectStmt" in node ? node.SelectStmt : {};
  if (
    select.op !== "SETOP_UNION" ||
    select.withClause ||
    select.sortClause ||
    select.limitCount ||
    select.limitOffset
  )
    return undefined;
  const { plan: start, names } = rename(bindQuery({ SelectStmt: select.larg ?? {} }, scope));
  const stepOver = (rows: Plan): Plan => {
    const cte: Cte = { name, query: { plan: rows, names }, uses: 0 };
    const step = bindQuery({ SelectStmt: select.rarg ?? {} }, { ...scope, ctes: [cte, ...scope.ctes] }).plan;
    if (outputOf(step).length === names.length) return step;
    throw new InputError(`the two parts of ${name.text} differ in their number of columns`);
  };
  const plan = unrolled(
    { name: name.text, start, all: select.all === true, stepOver },
    scope.context.dialect,
  );
  return plan && { plan, names };
}
