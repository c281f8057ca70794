/** Binds the library's constructs that are no plain calls or operators. */
import type { A_Expr, CollateClause, Node } from "libpg-query";
import { UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { call } from "../../../model/typing.js";
import { XOR_MARKER } from "../text/library-syntax.js";
import { bindCondition, bindExpr } from "./expression.js";
import { mixedInterval } from "./intervals.js";
import type { Scope } from "./scope.js";

const BY_CODE_POINT = /^(c|posix|ucs_basic|pg_c_utf8|binary)$/i;

export function bindCollate({ arg, collname }: CollateClause, scope: Scope): Expr {
  const { source, dialect } = scope.context;
  const name = source.lastName(collname);
  if (!BY_CODE_POINT.test(name) || !dialect.conventions.postgresRules)
    throw new UnsupportedError(`COLLATE ${name}`);
  return call("by_code_point", [bindExpr(arg, scope)], dialect);
}

/** `x + INTERVAL '1 month 2 days'` adds the months and then the rest. Undefined for anything else. */
export function bindMixedInterval(
  { lexpr, rexpr }: A_Expr,
  operator: string,
  scope: Scope,
): Expr | undefined {
  const { source, dialect, conventions } = scope.context;
  const { arg, typeName } = rexpr && "TypeCast" in rexpr ? rexpr.TypeCast : {};
  const text = arg && "A_Const" in arg ? arg.A_Const.sval?.sval : undefined;
  if (!lexpr || text === undefined || !conventions.postgresRules || !/^[+-]$/.test(operator))
    return undefined;
  const isInterval = source.lastName(typeName?.names) === "interval" && !typeName?.typmods;
  const steps = isInterval ? mixedInterval(source.name(text).text) : undefined;
  const fn = operator === "+" ? "add" : "subtract";
  return steps?.reduce((sum, step) => call(fn, [sum, step], dialect), bindExpr(lexpr, scope));
}

/** The operands of an OR, among which the pre-pass has marked each XOR. */
export function bindDisjuncts(nodes: readonly Node[], scope: Scope): Expr[] {
  const { source, dialect } = scope.context;
  const isXor = (node: Node | undefined): boolean =>
    node !== undefined && "ColumnRef" in node && source.lastName(node.ColumnRef.fields) === XOR_MARKER;
  const disjuncts: Expr[] = [];
  nodes.forEach((node, index) => {
    if (isXor(node)) return;
    const operand = bindCondition(node, scope);
    const earlier = isXor(nodes[index - 1]) ? disjuncts.pop() : undefined;
    disjuncts.push(earlier ? call("ne", [earlier, operand], dialect) : operand);
  });
  return disjuncts;
}
