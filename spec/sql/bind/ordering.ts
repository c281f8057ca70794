/** Binds ORDER BY, LIMIT, OFFSET and FETCH. */
import type { Node, SelectStmt } from "libpg-query";
import { InputError, UnsupportedError } from "../../model/errors.js";
import type { Expr } from "../../model/expr.js";
import { onlyValue } from "./columns.js";
import { bindExpr, locationOf } from "./expression.js";
import { integerConstant } from "./literals.js";
import { errorAt, fieldsNamed, type Field, type Scope } from "./scope.js";
import { bareName } from "./select-list.js";

export interface Limit {
  readonly offset?: number;
  readonly fetch?: number;
}

/** A key of ORDER BY or DISTINCT ON: a position in the select list, one of its names, or an expression. */
export function bindOutputKey(node: Node | undefined, items: readonly Field[], scope: Scope): Expr {
  const { context } = scope;
  const position = node && integerConstant(node);
  if (position !== undefined) {
    if (position >= 1 && position <= items.length) return items[position - 1].expr;
    throw errorAt(
      context,
      locationOf(node),
      `${scope.clause} position ${position} is not in the select list`,
    );
  }
  const name = bareName(node, context);
  const named = name ? fieldsNamed(items, name, context) : [];
  if (name && named.length > 0) return onlyValue(named, name, scope);
  const aliases = context.conventions.aliasesInExpressions ? { fields: items, first: true } : undefined;
  return bindExpr(node, { ...scope, aliases });
}

function constantCount(expr: Expr): number | null {
  if (expr.kind === "literal") return expr.value === null ? null : Number(expr.value);
  if (expr.kind === "cast" && expr.type.kind === "integer") return constantCount(expr.operand);
  if (expr.kind === "call" && ["add", "subtract", "multiply"].includes(expr.fn)) {
    const [a, b] = expr.args.map(constantCount);
    if (a === null || b === null) return null;
    return expr.fn === "add" ? a + b : expr.fn === "subtract" ? a - b : a * b;
  }
  throw new UnsupportedError("a LIMIT or OFFSET that is not a constant");
}

function bindCount(node: Node | undefined, scope: Scope): number | undefined {
  if (node === undefined) return undefined;
  return scope.context.source.at(locationOf(node), () => {
    const clause = "LIMIT or OFFSET";
    const count = constantCount(
      bindExpr(node, { ...scope, aggregates: undefined, windows: undefined, clause }),
    );
    if (count === null) return undefined;
    if (!Number.isInteger(count) || count < 0)
      throw new InputError(`${clause} must be an integer of at least 0`);
    return Math.min(count, Number.MAX_SAFE_INTEGER);
  });
}

export function bindLimit(select: SelectStmt, scope: Scope): Limit {
  const offset = bindCount(select.limitOffset, scope);
  const fetch = bindCount(select.limitCount, scope);
  return { ...(offset !== undefined && offset > 0 && { offset }), ...(fetch !== undefined && { fetch }) };
}
