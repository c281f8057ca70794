/** Intervals that have months and days at once. No value holds both, so they can only be added to an instant. */
import type { A_Expr, Node } from "libpg-query";
import type { Expr } from "../../../model/expr.js";
import { textOf } from "../../../model/text-functions.js";
import { call } from "../../../model/typing.js";
import { bindExpr } from "./expression.js";
import { intervalSteps } from "../../../model/interval-literals.js";
import type { Scope } from "./scope.js";
import { INTERVAL_MARKER } from "../text/expression-syntax.js";
import { markerOf } from "./shorthands.js";

/** The terms of an interval that is written as literals, their sums and their multiples. Undefined for anything else. */
function termsOf(node: Node | undefined, scope: Scope): Expr[] | undefined {
  const { source, dialect } = scope.context;
  if (node === undefined) return undefined;
  if (markerOf(node) === INTERVAL_MARKER) return [bindExpr(node, scope)];
  if ("TypeCast" in node) {
    const { arg, typeName } = node.TypeCast;
    const isInterval = source.lastName(typeName?.names) === "interval" && !typeName?.typmods;
    const text = isInterval && arg && "A_Const" in arg ? textOf(bindExpr(arg, scope)) : undefined;
    return text === undefined ? undefined : source.at(typeName?.location, () => intervalSteps(text));
  }
  if (!("A_Expr" in node) || node.A_Expr.kind !== "AEXPR_OP") return undefined;
  const { name, lexpr, rexpr } = node.A_Expr;
  const operator = source.lastName(name);
  if (!/^[-+*]$/.test(operator)) return undefined;
  const right = termsOf(rexpr, scope);
  if (operator === "*") {
    const [terms, factor] = right ? [right, lexpr] : [termsOf(lexpr, scope), rexpr];
    const times = terms && bindExpr(factor, scope);
    if (!times || times.type.kind === "decimal" || times.type.kind === "double") return undefined;
    return terms.map((term) => call("multiply", [times, term], dialect));
  }
  const left = right && (lexpr ? termsOf(lexpr, scope) : []);
  const signed = (term: Expr): Expr => (operator === "-" ? call("negate", [term], dialect) : term);
  return left && right && [...left, ...right.map(signed)];
}

/** Adds the months to the instant, and then the rest. */
export function stepped(start: Expr, operator: string, terms: readonly Expr[], scope: Scope): Expr {
  const { dialect } = scope.context;
  return ["monthInterval", "dayInterval"].reduce((instant, kind) => {
    const alike = terms.filter(({ type }) => type.kind === kind);
    if (alike.length === 0) return instant;
    const step = alike.reduce((sum, term) => call("add", [sum, term], dialect));
    return call(operator === "+" ? "add" : "subtract", [instant, step], dialect);
  }, start);
}

/** As in `x + INTERVAL '1 month 2 days'`. Undefined for anything else. */
export function bindMixedInterval(
  { lexpr, rexpr }: A_Expr,
  operator: string,
  scope: Scope,
): Expr | undefined {
  if (!lexpr || !scope.context.conventions.postgresRules || !/^[+-]$/.test(operator)) return undefined;
  const mixed = (node: Node | undefined): Expr[] | undefined => {
    const terms = termsOf(node, scope);
    return terms?.some(({ type }) => type.kind !== terms[0].type.kind) ? terms : undefined;
  };
  const after = mixed(rexpr);
  if (after) return stepped(bindExpr(lexpr, scope), operator, after, scope);
  const before = operator === "+" ? mixed(lexpr) : undefined;
  return before && stepped(bindExpr(rexpr, scope), operator, before, scope);
}
