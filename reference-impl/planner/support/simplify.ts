/** Expression simplification under three-valued logic. */
import {
  allOf,
  anyOf,
  exprKey,
  FALSE,
  literal,
  mapArgs,
  predicate,
  TRUE,
  type Call,
  type Expr,
} from "../../../spec/model/expr.js";
import { mayBeNull } from "../../../spec/model/nullability.js";
import {
  isComparison,
  NEGATED,
  type ComparisonFunction,
  type ScalarFunction,
} from "../../../spec/model/scalar-functions.js";
import { DOUBLE, sameType } from "../../../spec/model/types.js";
import { behavesAlike } from "./branches.js";
import { simplifyConnective, type Facts } from "./connectives.js";
import { isRepeatable, rejectsAll } from "./expressions.js";
import { foldConstant } from "./fold.js";

const OPPOSITE_TESTS: readonly (readonly [ScalarFunction, ScalarFunction])[] = [
  ["is_null", "is_not_null"],
  ["is_true", "is_not_true"],
  ["is_false", "is_not_false"],
  ["is_distinct", "is_not_distinct"],
];

const not = (expr: Expr): Expr => predicate("not", expr);

/** Returns the expression itself when there is nothing to do. */
export function simplify(expr: Expr, facts: Facts): Expr {
  const connective = expr.kind === "call" && (expr.fn === "and" || expr.fn === "or");
  const below = facts.asCondition && !connective ? { ...facts, asCondition: false } : facts;
  const current = mapArgs(expr, (arg) => simplify(arg, below));
  const next = foldConstant(current) ?? simplifyTop(current, facts);
  return next === current ? current : simplify(next, facts);
}

function simplifyTop(expr: Expr, facts: Facts): Expr {
  if (expr.kind === "literal") return facts.asCondition && expr.value === null ? FALSE : expr;
  if (expr.kind === "cast") {
    const dropsDigits = (expr.type.precision ?? Infinity) < (expr.operand.type.precision ?? Infinity);
    // A cast to bounded text may pad, and one to a decimal may round what a division left.
    const idle =
      expr.type.kind !== "decimal" && expr.type.length === undefined && !expr.type.forDecimal && !dropsDigits;
    return idle && sameType(expr.operand.type, expr.type) ? expr.operand : expr;
  }
  if (expr.kind !== "call") return expr;
  if (isComparison(expr.fn)) return simplifyComparison(expr, expr.fn, facts);
  const [operand] = expr.args;
  const neverNull = (): boolean => !mayBeNull(operand, facts.nullable);
  switch (expr.fn) {
    case "and":
    case "or":
      return simplifyConnective(expr, facts);
    case "not":
      return negation(operand) ?? expr;
    case "is_null":
      return neverNull() ? FALSE : expr;
    case "is_not_null":
      return neverNull() ? TRUE : expr;
    case "is_true":
      return facts.asCondition || neverNull() ? operand : expr;
    case "is_not_false":
      return neverNull() ? operand : expr;
    case "is_false":
    case "is_not_true":
      return neverNull() ? not(operand) : expr;
    case "coalesce":
      return neverNull() && behavesAlike(operand.type, expr.type) ? operand : expr;
    case "case":
      return simplifyCase(expr);
    default:
      return expr;
  }
}

/** NOT of the expression, if it can be said with the NOT gone or further in. */
function negation(expr: Expr): Expr | undefined {
  if (expr.kind !== "call") return undefined;
  if (expr.fn === "not") return expr.args[0];
  if (expr.fn === "and") return anyOf(expr.args.map(not));
  if (expr.fn === "or") return allOf(expr.args.map(not));
  if (isComparison(expr.fn)) return { ...expr, fn: NEGATED[expr.fn] };
  const opposite = OPPOSITE_TESTS.find((pair) => pair.includes(expr.fn))?.find((fn) => fn !== expr.fn);
  return opposite && { ...expr, fn: opposite };
}

function simplifyComparison(call: Call, fn: ComparisonFunction, facts: Facts): Expr {
  const [left, right] = call.args;
  if (right.kind === "literal") {
    if (typeof right.value === "boolean" && (fn === "eq" || fn === "ne"))
      return right.value === (fn === "eq") ? left : not(left);
    if (
      left.type.kind === "double" &&
      !left.type.forDecimal &&
      right.type.kind === "integer" &&
      typeof right.value === "number"
    )
      return { ...call, args: [left, literal(right.value, DOUBLE)] };
    return call;
  }
  if (left.kind !== right.kind || !isRepeatable(left) || exprKey(left) !== exprKey(right)) return call;
  const holds = fn === "eq" || fn === "le" || fn === "ge";
  if (!mayBeNull(left, facts.nullable)) return holds ? TRUE : FALSE;
  if (!facts.asCondition) return call;
  return holds ? predicate("is_not_null", left) : FALSE;
}

/** Drops the branches that a constant condition rules out. */
function simplifyCase(call: Call): Expr {
  const { args } = call;
  const at = args.findIndex(
    (arg, index) => index % 2 === 0 && index < args.length - 1 && arg.kind === "literal",
  );
  if (at < 0) return call;
  const kept = rejectsAll(args[at]) ? args.toSpliced(at, 2) : [...args.slice(0, at), args[at + 1]];
  if (kept.length > 1) return { ...call, args: kept };
  return behavesAlike(kept[0].type, call.type) ? kept[0] : call;
}
