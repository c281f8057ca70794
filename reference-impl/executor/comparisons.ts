/** The code that compares two values, and that converts them for it. */
import type { Expr } from "../../spec/model/expr.js";
import { compareValues, wideOrderOf } from "../../spec/model/order.js";
import type { ComparisonFunction } from "../../spec/model/scalar-functions.js";
import { DOUBLE, type SqlType } from "../../spec/model/types.js";
import { clearOf } from "../../spec/program/tolerance.js";
import type { ExprContext } from "./context.js";
import { conversion } from "./runtime/conversions.js";
import { doubtingOrder } from "./runtime/nested.js";
import type { Numeric } from "./runtime/numbers.js";

const OPERATORS: Readonly<Record<ComparisonFunction, string>> = {
  eq: "===",
  ne: "!==",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

function compareFloats(a: Numeric, b: Numeric): number {
  if (typeof a === "string" || typeof b === "string") return compareValues(a, b, DOUBLE);
  return clearOf(Number(b), Number(a)) < b ? -1 : a > b ? 1 : 0;
}

/** Compares two variables that are not NULL, and have been converted as `compared` says. */
export function compareCode(
  { code, dialect }: ExprContext,
  fn: ComparisonFunction,
  a: string,
  b: string,
  types: readonly SqlType[],
): string {
  const operator = OPERATORS[fn];
  if (types[0].members && !dialect.conventions.postgresRules)
    return `${code.constant(doubtingOrder(types))}(${a}, ${b}) ${operator} 0`;
  if (types.some((type) => type.kind === "double"))
    return `${code.constant(compareFloats)}(${a}, ${b}) ${operator} 0`;
  const order = fn === "eq" || fn === "ne" ? undefined : types.map(wideOrderOf).find(Boolean);
  if (!order) return `${a} ${operator} ${b}`;
  const isWide = `typeof ${a} === "string" || typeof ${b} === "string"`;
  return `(${isWide} ? ${code.constant(order)}(${a}, ${b}) ${operator} 0 : ${a} ${operator} ${b})`;
}

/** The variable that holds `expr`, under the implicit conversion that made `converted` of it, if any. */
export function convertedCode(
  { code, dialect }: ExprContext,
  variable: string,
  expr: Expr,
  converted: Expr,
): string {
  const convert = converted === expr ? undefined : conversion(expr.type, converted.type, dialect);
  return convert ? `(${variable} === null ? null : ${code.constant(convert)}(${variable}))` : variable;
}
