/** Expressions in Calcite's prefix form. */
import { DIALECTS } from "../../../model/dialect.js";
import type { Call, Expr, Literal, Subquery } from "../../../model/expr.js";
import { mayBeNull } from "../../../model/nullability.js";
import type { ColumnId, Plan } from "../../../model/plan.js";
import { isComparison } from "../../../model/scalar-functions.js";
import { isInterval, sameType } from "../../../model/types.js";
import { SCALAR_NAMES, TRIM_SIDES, type PlanStyle } from "../spelling/vocabulary.js";
import { bareText, literalText, sargText, typeText } from "./literals.js";

/** What one operator's expressions can see. */
export interface PrintScope {
  readonly style: PlanStyle;
  readonly nullable: ReadonlySet<ColumnId>;
  /** `$3`, or `$cor0.NAME`. */
  column(id: ColumnId): string;
  /** What stands between a subquery's braces. */
  subplan(plan: Plan): string;
}

export function prefixText(expr: Expr, scope: PrintScope): string {
  switch (expr.kind) {
    case "column":
      return scope.column(expr.id);
    case "literal":
      return literalText(expr, scope.style);
    case "cast": {
      const claim = mayBeNull(expr.operand, scope.nullable) ? "" : " NOT NULL";
      return `CAST(${prefixText(expr.operand, scope)}):${typeText(expr.type, scope.style)}${claim}`;
    }
    case "search":
      return `SEARCH(${prefixText(expr.operand, scope)}, ${sargText(expr, scope.style)})`;
    case "subquery":
      return subqueryText(expr, scope);
    case "call":
      return callText(expr, scope);
  }
}

/** A function's argument. The length of a text literal means nothing there, so its type is left out. */
export function argumentText(arg: Expr, scope: PrintScope): string {
  const bare = arg.kind === "literal" && arg.type.kind === "text" && arg.value !== null;
  return bare ? bareText(arg.value, arg.type, scope.style) : prefixText(arg, scope);
}

const SUBQUERY_NAMES = { exists: "EXISTS", scalar: "$SCALAR_QUERY", unique: "UNIQUE" } as const;

function subqueryText({ form, comparison = "eq", operands, plan }: Subquery, scope: PrintScope): string {
  const quantifier = comparison === "eq" ? "IN" : `${SCALAR_NAMES[comparison]} SOME`;
  const parts = [...operands.map((operand) => prefixText(operand, scope)), `{${scope.subplan(plan)}}`];
  return `${form === "some" ? quantifier : SUBQUERY_NAMES[form]}(${parts.join(", ")})`;
}

function takesTypeFromCall(arg: Literal, { fn, args }: Call): boolean {
  if (fn === "and" || fn === "or") return true;
  const binary = isComparison(fn) || ["add", "subtract", "multiply", "divide"].includes(fn);
  const other = args.find((candidate) => candidate.kind !== "literal");
  if (!binary || other === undefined || isInterval(arg.type) || arg.type.kind === "opaque") return false;
  const decimals = arg.type.kind === "decimal" && other.type.kind === "decimal";
  return decimals ? arg.type.scale === other.type.scale : sameType(arg.type, other.type);
}

function callText(expr: Call, scope: PrintScope): string {
  const { style } = scope;
  const args = expr.args.map((arg) => {
    if (arg.kind === "literal" && takesTypeFromCall(arg, expr)) return bareText(arg.value, arg.type, style);
    return expr.fn === "case" ? prefixText(arg, scope) : argumentText(arg, scope);
  });
  const constant = (index: number): string | undefined => {
    const arg = expr.args[index];
    return arg?.kind === "literal" ? String(arg.value) : undefined;
  };
  const word = constant(0)?.toUpperCase() ?? "";
  const apply = (name: string, parts: readonly string[]): string => `${name}(${parts.join(", ")})`;

  switch (expr.fn) {
    case "unknown":
      if (expr.converts) return args[1];
      return word.startsWith("?") && args.length === 1 ? word : apply(word, args.slice(1));
    case "volatile":
      return apply(word, args.slice(1));
    case "length":
      return apply(style === "calcite" ? SCALAR_NAMES.length : "LENGTH", args);
    case "trim":
    case "ltrim":
    case "rtrim":
      return apply("TRIM", [`FLAG(${TRIM_SIDES[expr.fn]})`, args[1], args[0]]);
    case "like": {
      const implied = constant(2) === DIALECTS[style === "calcite" ? "calcite" : "pinot"].likeEscape;
      return apply("LIKE", implied ? args.slice(0, 2) : args);
    }
    case "round":
      return apply("ROUND", constant(1) === "0" ? args.slice(0, 1) : args);
    case "extract": {
      const text = apply("EXTRACT", [`FLAG(${word})`, args[1]]);
      // Calcite counts the days of the week from 1.
      return word === "DOW" ? apply("-", [text, "1"]) : text;
    }
    case "timestamp_diff":
      return apply(SCALAR_NAMES.timestamp_diff, [`FLAG(${word})`, ...args.slice(1)]);
    case "date_trunc":
      return apply(SCALAR_NAMES.date_trunc, [bareText(word, expr.args[0].type, style), args[1]]);
    default:
      return apply(SCALAR_NAMES[expr.fn], args);
  }
}
