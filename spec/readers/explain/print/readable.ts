/** Expressions in short infix form, for messages. Nothing reads it back. */
import type { Call, Expr, Range, Search, Subquery } from "../../../model/expr.js";
import type { ColumnId } from "../../../model/plan.js";
import { typeName } from "../../../model/types.js";
import { sqlLiteral } from "../../../model/values.js";
import { SCALAR_NAMES } from "../spelling/vocabulary.js";

type Namer = (id: ColumnId) => string;

const INFIX = /^([=<>+*/|-]+|AND|OR|LIKE|IS .*DISTINCT FROM)$/;

export function exprText(expr: Expr, name: Namer): string {
  switch (expr.kind) {
    case "column":
      return name(expr.id);
    case "literal":
      return sqlLiteral(expr.value, expr.type);
    case "cast":
      return `CAST(${exprText(expr.operand, name)} AS ${typeName(expr.type)})`;
    case "search":
      return searchText(expr, name);
    case "subquery":
      return subqueryText(expr, name);
    case "call":
      return callText(expr, name);
  }
}

function operandText(expr: Expr, name: Namer): string {
  const compound =
    expr.kind === "search" ||
    (expr.kind === "call" &&
      expr.fn !== "volatile" &&
      expr.fn !== "unknown" &&
      /^(\W+|AND|OR|NOT|LIKE|IS .*)$/.test(SCALAR_NAMES[expr.fn]));
  return compound ? `(${exprText(expr, name)})` : exprText(expr, name);
}

function callText({ fn, args, converts }: Call, name: Namer): string {
  const parts = args.map((arg) => exprText(arg, name));
  if (fn === "unknown" && converts) return parts[1];
  // A prepared volatile call also takes its row, which the user never wrote.
  if (fn === "volatile" || fn === "unknown")
    return `${parts[0].replaceAll("'", "").toUpperCase()}(${fn === "volatile" && args.length > 1 ? "…" : parts.slice(1).join(", ")})`;
  if (fn === "case") {
    const keyword = (index: number): string =>
      index % 2 ? "THEN" : index < args.length - 1 ? "WHEN" : "ELSE";
    return `CASE ${parts.map((part, index) => `${keyword(index)} ${part}`).join(" ")} END`;
  }
  const operator = SCALAR_NAMES[fn];
  const operands = args.map((arg) => operandText(arg, name));
  if (fn === "negate") return `-${operands[0]}`;
  if (fn === "not") return `NOT ${operands[0]}`;
  if (INFIX.test(operator)) return (fn === "like" ? operands.slice(0, 2) : operands).join(` ${operator} `);
  return operator.startsWith("IS ") ? `${operands[0]} ${operator}` : `${operator}(${parts.join(", ")})`;
}

function searchText({ operand, ranges, nullAs }: Search, name: Namer): string {
  const rangeText = ({ low, high }: Range): string => {
    const [from, to] = [low, high].map((bound) => bound && sqlLiteral(bound.value, operand.type));
    if (from !== undefined && from === to) return from;
    return `${low?.closed ? "[" : "("}${from ?? "-∞"}..${to ?? "+∞"}${high?.closed ? "]" : ")"}`;
  };
  const members = [...ranges.map(rangeText), ...(nullAs ? ["NULL"] : [])];
  return `${operandText(operand, name)} IN {${members.join(", ")}}`;
}

function subqueryText({ form, comparison = "eq", operands }: Subquery, name: Namer): string {
  if (form !== "some") return form === "scalar" ? "(subquery)" : `${form.toUpperCase()} (subquery)`;
  const list = operands.map((operand) => operandText(operand, name)).join(", ");
  const quantifier = comparison === "eq" ? "IN" : `${SCALAR_NAMES[comparison]} SOME`;
  return `${operands.length > 1 ? `(${list})` : list} ${quantifier} (subquery)`;
}
