/** Where DuckDB means something else than PostgreSQL, by design, and no setting changes it. */
import { argsOf, subexpressions, type Expr } from "../../spec/model/expr.js";
import type { Plan } from "../../spec/model/plan.js";
import { exprsOf, nodesOf } from "../../spec/model/traverse.js";

const isCall = (expr: Expr, ...names: string[]): boolean => expr.kind === "call" && names.includes(expr.fn);
const constant = (expr: Expr): unknown => (expr.kind === "literal" ? expr.value : undefined);
const isUnscaled = ({ type }: Expr): boolean => type.kind === "decimal" && type.scale === undefined;

function castDifference({ type, operand }: Extract<Expr, { kind: "cast" }>): string | undefined {
  const fits = operand.type.kind === "text" && (operand.type.length ?? Infinity) <= (type.length ?? Infinity);
  if (type.kind === "text" && type.length !== undefined && !fits) {
    return "a cast to text of bounded length, which DuckDB does not cut short";
  }
  const hasOwnDigits = operand.type.kind === "double" || isUnscaled(operand);
  if (type.kind === "text" && hasOwnDigits) {
    return "the text of a float or of a decimal without a scale, which DuckDB writes in its own way";
  }
  const bare = type.kind === "decimal" && type.scale === undefined && operand.type.kind !== "integer";
  if (bare || type.forDecimal) {
    return "a cast to DECIMAL without a scale, which DuckDB rounds to three digits";
  }
  return undefined;
}

function callDifference({ fn, args }: Extract<Expr, { kind: "call" }>): string | undefined {
  const [first, second, third] = args.map(constant);
  if (fn === "like" && third === "\\" && (typeof second !== "string" || second.includes("\\"))) {
    return "a LIKE pattern that may hold a backslash, which is no escape in DuckDB";
  }
  if (fn === "substring" && !(typeof second === "number" && second >= 0)) {
    return "SUBSTRING from a position that may be negative, which DuckDB counts from the end";
  }
  if (fn === "round" && args[0].type.kind === "double" && !args[0].type.forDecimal) {
    return "ROUND of a float, whose ties DuckDB rounds away from zero";
  }
  if (fn.startsWith("regex_")) return "a regular expression, which DuckDB's ~ must match in full";
  if (fn === "extract" && first === "epoch") return "EXTRACT(EPOCH …), which has a fraction in DuckDB";
  return undefined;
}

/** Whether something that PostgreSQL types as a fraction is an integer in DuckDB. */
function holdsRetypedInteger(nodes: readonly Plan[], exprs: readonly Expr[]): boolean {
  const calls = nodes.flatMap((node) =>
    node.kind === "aggregate" || node.kind === "window" ? [...node.calls] : [],
  );
  const ofInteger = (args: readonly Expr[]): boolean => args[0]?.type.kind === "integer";
  return (
    calls.some(({ fn, args, column }) => fn === "sum" && ofInteger(args) && column.type.kind !== "integer") ||
    exprs.some((expr) => isCall(expr, "extract", "sign") && expr.type.kind !== "integer") ||
    exprs.some((expr) => expr.kind === "call" && expr.fn === "round" && ofInteger(expr.args))
  );
}

/** Whether the last digits of a decimal quotient, which DuckDB holds as a double, could decide something. */
function dependsOnQuotient(nodes: readonly Plan[], exprs: readonly Expr[]): boolean {
  const averages = nodes.some(
    (node) =>
      (node.kind === "aggregate" || node.kind === "window") &&
      node.calls.some(({ fn, column }) => /^(avg|var_|stddev_)/.test(fn) && column.type.kind === "decimal"),
  );
  if (!averages && !exprs.some((expr) => isCall(expr, "divide") && isUnscaled(expr))) return false;
  const isCombined = (expr: Expr): boolean => isCall(expr, "add", "subtract", "multiply") && isUnscaled(expr);
  return exprs.some((expr) => {
    const args = argsOf(expr);
    if ((expr.kind === "cast" && expr.type.kind !== "double") || isCall(expr, "round", "mod"))
      return args.some(isUnscaled);
    return (expr.type.kind === "boolean" || isCall(expr, "floor", "ceil")) && args.some(isCombined);
  });
}

/** Why DuckDB's answer to this plan may rightly differ from relcheck's, if it may. */
export function planDifference(plan: Plan): string | undefined {
  const nodes = nodesOf(plan);
  const exprs = nodes.flatMap(exprsOf).flatMap((expr) => subexpressions(expr));
  if (nodes.some((node) => node.kind === "scan" && node.table.view)) return "materialized views";
  if (
    nodes.some((node) => node.kind === "scan" && node.columns.some(({ type }) => type.members)) &&
    exprs.some(({ type }) => type.members)
  )
    return "columns of arrays or structs, which the adapter holds as text";
  const isPadded = ({ type }: Expr): boolean => type.kind === "text" && type.fixed === true;
  const seesPadding = (expr: Expr): boolean =>
    isCall(expr, "like", "concat") || (expr.kind === "literal" && String(expr.value).endsWith(" "));
  if (exprs.some(isPadded) && exprs.some(seesPadding)) {
    return "LIKE, CONCAT or a trailing space beside CHAR, which DuckDB does not pad";
  }
  for (const expr of exprs) {
    const found = expr.kind === "cast" ? castDifference(expr) : expr.kind === "call" && callDifference(expr);
    if (found) return found;
  }
  const showsType = (expr: Expr): boolean =>
    (isCall(expr, "divide") && expr.type.kind !== "integer") ||
    (expr.kind === "cast" && expr.type.kind === "text" && expr.operand.type.kind === "decimal");
  if (exprs.some(showsType) && holdsRetypedInteger(nodes, exprs)) {
    return "division or a cast to text beside SUM of BIGINT, EXTRACT, SIGN or ROUND, which are integers in DuckDB";
  }
  if (dependsOnQuotient(nodes, exprs)) {
    return "rounding a decimal quotient or testing arithmetic on one, which is a double in DuckDB";
  }
  const beyondAscii = (expr: Expr): boolean =>
    expr.kind === "literal" && /\P{ASCII}/u.test(String(expr.value));
  if (exprs.some((expr) => isCall(expr, "upper", "lower", "reverse")) && exprs.some(beyondAscii)) {
    return "UPPER, LOWER or REVERSE beside text that is not ASCII, which DuckDB maps in its own way";
  }
  return undefined;
}

/** Whether DuckDB's syntax tree has a row value, which it compares as a struct: a NULL in it is not unknown. */
export function comparesRows(tree: unknown, isSubqueryOperand = false): boolean {
  if (typeof tree !== "object" || tree === null) return false;
  const node = tree as Record<string, unknown>;
  if (node.function_name === "row" && !isSubqueryOperand) return true;
  return Object.entries(node).some(([key, child]) =>
    comparesRows(child, node.class === "SUBQUERY" && key === "child"),
  );
}
