/** Binds ORDER BY, LIMIT, OFFSET and FETCH. */
import type { Node, SelectStmt } from "libpg-query";
import { asCount, type Count } from "../../../model/computed-limit.js";
import { DIALECTS } from "../../../model/dialect.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { onlyValue } from "./columns.js";
import { constantNumber } from "./constants.js";
import { bindExpr, locationOf } from "./expression.js";
import { integerConstant } from "./literals.js";
import { errorAt, fieldsNamed, type Field, type Scope } from "./scope.js";
import { bareName } from "./select-list.js";

export interface Limit {
  readonly offset?: Count;
  readonly fetch?: Count;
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
  const withAliases = (): Expr => bindExpr(node, { ...scope, aliases: { fields: items, first: true } });
  if (context.conventions.aliasesInExpressions) return withAliases();
  try {
    return bindExpr(node, { ...scope, aliases: undefined });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // If this fails too, the fault is not the alias.
    withAliases();
    const takers = Object.values(DIALECTS).flatMap(({ name, conventions }) =>
      conventions.aliasesInExpressions ? [name] : [],
    );
    const remedy = `Repeat its expression, or use --dialect ${takers.slice(0, -1).join(", ")} or ${takers.at(-1)}`;
    throw new InputError(
      `an alias cannot stand inside an expression of ${scope.clause}`,
      error.position,
      remedy,
    );
  }
}

function bindCount(node: Node | undefined, outer: Scope): Count | undefined {
  if (node === undefined) return undefined;
  // A count may have more digits than any value.
  const digits = "A_Const" in node ? node.A_Const.fval?.fval : undefined;
  if (digits !== undefined && /^\d+$/.test(digits)) return Math.min(Number(digits), Number.MAX_SAFE_INTEGER);
  const scope = { ...outer, aggregates: undefined, windows: undefined, clause: "LIMIT or OFFSET" };
  return scope.context.source.at(locationOf(node), () => {
    const expr = bindExpr(node, scope);
    const count = constantNumber(expr);
    if (count === undefined) {
      const computed = asCount(expr, scope.context.dialect);
      if (computed) return computed;
      throw new UnsupportedError(
        "a LIMIT or OFFSET that is not a constant, nor a sum or product of parameters",
      );
    }
    if (count === null) return undefined;
    if (count > 0 && !Number.isInteger(count) && !scope.context.conventions.mysqlText)
      throw new UnsupportedError("a LIMIT or OFFSET with a fraction");
    if (!Number.isInteger(count) || count < 0)
      throw new InputError("LIMIT or OFFSET must be an integer of at least 0");
    return Math.min(count, Number.MAX_SAFE_INTEGER);
  });
}

export function bindLimit(select: SelectStmt, scope: Scope): Limit {
  const offset = bindCount(select.limitOffset, scope);
  const fetch = bindCount(select.limitCount, scope);
  return { ...(offset !== undefined && offset !== 0 && { offset }), ...(fetch !== undefined && { fetch }) };
}
