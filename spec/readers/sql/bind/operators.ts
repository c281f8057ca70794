/** Binds infix and prefix operators, IN lists, BETWEEN and LIKE. */
import type { A_Expr, Node } from "libpg-query";
import { quantifiedOverArray } from "../../../model/array-functions.js";
import type { Dialect } from "../../../model/dialect.js";
import { integerQuotient, likeIgnoringCase } from "../../../model/derived-functions.js";
import { InputError } from "../../../model/errors.js";
import { allOf, anyOf, predicate, type Expr } from "../../../model/expr.js";
import { libraryCall } from "../../../model/library-spellings.js";
import { convertedTo } from "../../../model/operands.js";
import { compareValues } from "../../../model/order.js";
import type { ComparisonFunction, ScalarFunction } from "../../../model/scalar-functions.js";
import { textOf } from "../../../model/text-functions.js";
import { columnsOf } from "../../../model/traverse.js";
import { BOOLEAN, isReal, REAL } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { orUnknown, unknownCall } from "../../../model/unknown-functions.js";
import { withoutSites } from "../../../program/functions/calls.js";
import { failureOf } from "./constants.js";
import { bindAll, bindCondition, bindExpr } from "./expression.js";
import { intervalSteps } from "../../../model/interval-literals.js";
import { bindCast } from "./literals.js";
import { bindMixedInterval, stepped } from "./mixed-intervals.js";
import { bindMarkedPrefix, regrouped } from "./mysql-operators.js";
import type { Scope } from "./scope.js";
import { bindRowSubquery, quantifiedOperator } from "./subqueries.js";

export const COMPARISON_OPERATORS: ReadonlyMap<string, ComparisonFunction> = new Map([
  ["=", "eq"],
  ["<>", "ne"],
  ["<", "lt"],
  ["<=", "le"],
  [">", "gt"],
  [">=", "ge"],
]);

const ARITHMETIC: ReadonlyMap<string, ScalarFunction> = new Map([
  ["+", "add"],
  ["-", "subtract"],
  ["*", "multiply"],
  ["/", "divide"],
  ["%", "mod"],
  ["||", "concat_operator"],
]);

/** A longer IN list of constants becomes one SEARCH, as in Calcite, and not a chain of ORs. */
const LONGEST_OR_LIST = 20;

const not = (expr: Expr): Expr => predicate("not", expr);
const listOf = (node: Node | undefined): Node[] => (node && "List" in node ? (node.List.items ?? []) : []);

/** The fields of `(a, b)`, or a lone value. */
export function bindRow(node: Node | undefined, scope: Scope): Expr[] {
  return node && "RowExpr" in node && node.RowExpr.args
    ? bindAll(node.RowExpr.args, scope)
    : [bindExpr(node, scope)];
}

function compareRows(
  fn: ScalarFunction,
  left: readonly Expr[],
  right: readonly Expr[],
  dialect: Dialect,
): Expr {
  if (left.length !== right.length) {
    const structs = [left, right].map((row) => (row.length === 1 ? row[0] : call("row", row, dialect)));
    if ([left, right].some((row) => row.length === 1 && row[0].type.kind === "struct"))
      return call(fn, structs, dialect);
    throw new InputError(`a row of ${left.length} values cannot be compared with one of ${right.length}`);
  }
  const compare = (by: ScalarFunction, index: number): Expr => call(by, [left[index], right[index]], dialect);
  const pairs = left.map((_, index) => compare(fn, index));
  if (fn === "eq" || fn === "is_not_distinct") return allOf(pairs);
  if (fn === "ne" || fn === "is_distinct") return anyOf(pairs);
  // The first unequal pair decides.
  const strict = fn === "lt" || fn === "le" ? "lt" : "gt";
  return pairs.reduceRight((rest, _, index) =>
    anyOf([compare(strict, index), allOf([compare("eq", index), rest])]),
  );
}

function asSearch(operand: Expr, tests: readonly Expr[]): Expr | undefined {
  const points = new Set<number | bigint | string>();
  for (const test of tests) {
    const [left, right] = test.kind === "call" && test.fn === "eq" ? test.args : [];
    if (left !== operand || right.kind !== "literal" || right.type.kind !== operand.type.kind)
      return undefined;
    if (right.value === null || typeof right.value === "boolean") return undefined;
    // A Search converts nothing, and a CHAR's trailing spaces may not count.
    if (
      isReal(operand.type) !== isReal(right.type) ||
      (operand.type.fixed && String(right.value).endsWith(" "))
    )
      return undefined;
    // Beyond the basic plane, JavaScript's order is not that of code points.
    if (/[\u{10000}-\u{10ffff}]/u.test(String(right.value))) return undefined;
    points.add(right.value);
  }
  const ascending = [...points].sort((a, b) => compareValues(a, b, operand.type));
  const ranges = ascending.map((value) => ({ low: { value, closed: true }, high: { value, closed: true } }));
  return { kind: "search", operand, ranges, nullAs: null, type: BOOLEAN };
}

/** PostgreSQL brings two or more constants to one type with the operand, so beside a REAL they are rounded. */
function asListOf(operand: Expr, rows: readonly Expr[][], dialect: Dialect): readonly Expr[][] {
  const constants = rows.flatMap(([item]) => (columnsOf(item).length === 0 ? [item] : []));
  const rounds =
    isReal(operand.type) && constants.every(({ type }) => type.kind !== "double" || isReal(type));
  if (!dialect.conventions.postgresRules || constants.length < 2 || !rounds) return rows;
  return rows.map((row) =>
    row.map((item) => (constants.includes(item) ? convertedTo(item, REAL, dialect) : item)),
  );
}

/** PostgreSQL evaluates the operand anew for each bound of BETWEEN, and for each item of an IN that is not a constant. */
function inEachTest(operand: Expr[], { conventions }: Dialect): Expr[] {
  return conventions.postgresRules ? operand.map(withoutSites) : operand;
}

function bindInList({ lexpr, rexpr }: A_Expr, negated: boolean, scope: Scope): Expr {
  const { dialect } = scope.context;
  const operand = bindRow(lexpr, scope);
  const written = listOf(rexpr).map((item) => bindRow(item, scope));
  const isOneTest = operand.length === 1 && written.flat().every((item) => columnsOf(item).length === 0);
  const left = isOneTest ? operand : inEachTest(operand, dialect);
  const rows = left.length === 1 ? asListOf(left[0], written, dialect) : written;
  const tests = (fn: "eq" | "ne"): Expr[] => rows.map((row) => compareRows(fn, left, row, dialect));
  const search =
    rows.length > LONGEST_OR_LIST && left.length === 1 ? asSearch(left[0], tests("eq")) : undefined;
  if (search) return negated ? not(search) : search;
  return negated ? allOf(tests("ne")) : anyOf(tests("eq"));
}

/** The elements of `ARRAY[…]`, which pg_dump may wrap in a cast. */
function bindElements(node: Node | undefined, scope: Scope): Expr[] | undefined {
  if (node && "A_ArrayExpr" in node) return bindAll(node.A_ArrayExpr.elements, scope);
  if (!node || !("TypeCast" in node)) return undefined;
  const { arg, typeName } = node.TypeCast;
  const element = { ...typeName, arrayBounds: undefined };
  return bindElements(arg, scope)?.map((each) => bindCast(each, element, scope.context));
}

function bindBetween({ kind = "AEXPR_BETWEEN", lexpr, rexpr }: A_Expr, scope: Scope): Expr {
  const { dialect } = scope.context;
  const value = inEachTest(bindRow(lexpr, scope), dialect);
  const [first, second] = listOf(rexpr).map((bound) => bindRow(bound, scope));
  const orders = [[first, second], ...(kind.endsWith("SYM") ? [[second, first]] : [])];
  const test = (fn: ComparisonFunction, bound: Expr[]): Expr => compareRows(fn, value, bound, dialect);
  return kind.includes("NOT")
    ? allOf(orders.map(([low, high]) => anyOf([test("lt", low), test("gt", high)])))
    : anyOf(orders.map(([low, high]) => allOf([test("ge", low), test("le", high)])));
}

/** `operator` is PostgreSQL's name for it: `~~`, with `!` before for NOT and `*` after for ILIKE. */
function bindLike({ lexpr, rexpr }: A_Expr, operator: string, scope: Scope): Expr {
  const { source, dialect } = scope.context;
  const escaped = rexpr && "FuncCall" in rexpr && source.lastName(rexpr.FuncCall.funcname) === "like_escape";
  const operands = [
    bindExpr(lexpr, scope),
    ...(escaped ? bindAll(rexpr.FuncCall.args, scope) : [bindExpr(rexpr, scope)]),
  ];
  const test = operator.endsWith("*") ? likeIgnoringCase(operands, dialect) : call("like", operands, dialect);
  return operator.startsWith("!") ? not(test) : test;
}

function bindSimilar({ lexpr, rexpr }: A_Expr, negated: boolean, scope: Scope): Expr {
  const pattern = rexpr && "FuncCall" in rexpr ? rexpr.FuncCall.args : [];
  const args = [bindExpr(lexpr, scope), ...bindAll(pattern, scope)];
  const test = libraryCall("similar to", args, scope.context.dialect) ?? unknownCall("similar to", args);
  return negated ? not(test) : test;
}

function bindPlainOperator(node: A_Expr, operator: string, scope: Scope): Expr {
  const { dialect, conventions } = scope.context;
  const { lexpr, rexpr } = node;
  const moved = bindMixedInterval(node, operator, scope);
  if (moved) return moved;
  if (lexpr === undefined) {
    const marked = bindMarkedPrefix(node, scope);
    if (marked) return marked;
    const operand = bindExpr(rexpr, scope);
    if (operator !== "-" && operator !== "+")
      return libraryCall(operator, [operand], dialect) ?? unknownCall(operator, [operand]);
    const negated = call("negate", [operand], dialect);
    return operator === "-" ? negated : negated.args[0];
  }
  const isNullSafe = operator === "<=>" || scope.context.source.tokenAt(node.location).mark === "nullSafe";
  const comparison = isNullSafe ? "is_not_distinct" : COMPARISON_OPERATORS.get(operator);
  if (comparison) {
    const side = (own?: Node, other?: Node): Expr[] =>
      (other && "RowExpr" in other && bindRowSubquery(own, scope)) || bindRow(own, scope);
    return compareRows(comparison, side(lexpr, rexpr), side(rexpr, lexpr), dialect);
  }
  if (operator.includes("~~")) return bindLike(node, operator, scope);
  const fn = operator === "^" && conventions.postgresRules ? "power" : ARITHMETIC.get(operator);
  const args = [bindExpr(lexpr, scope), bindExpr(rexpr, scope)];
  // Beside a timestamp, PostgreSQL adds a bare text as an interval.
  const span =
    operator === "+" && conventions.postgresRules && args[0].type.kind === "timestamp" && textOf(args[1]);
  if (span) return stepped(args[0], operator, intervalSteps(span), scope);
  const fromLibrary = libraryCall(operator, args, dialect);
  if (fromLibrary) return fromLibrary;
  if (fn === undefined) return unknownCall(operator, args);
  if (scope.context.source.tokenAt(node.location).mark === "integerDivision")
    return integerQuotient(args, dialect);
  if (!conventions.postgresRules || fn === "concat_operator") return call(fn, args, dialect);
  const result = orUnknown(() => call(fn, args, dialect), operator, args);
  const cause = result.kind === "call" && result.fn === fn ? failureOf(result) : undefined;
  if (cause)
    scope.context.failures.set(result, { cause, position: scope.context.source.position(node.location) });
  return result;
}

export function bindOperator(written: A_Expr, scope: Scope): Expr {
  const { source, dialect, conventions } = scope.context;
  const node = conventions.mysqlText ? regrouped(written, scope.context) : written;
  const operator = source.lastName(node.name);
  const { kind = "AEXPR_OP", lexpr, rexpr } = node;
  switch (kind) {
    case "AEXPR_OP":
      return bindPlainOperator(node, operator, scope);
    case "AEXPR_OP_ANY":
    case "AEXPR_OP_ALL": {
      const fn = COMPARISON_OPERATORS.get(operator);
      if (fn === undefined) {
        if (!rexpr || !("A_ArrayExpr" in rexpr)) throw quantifiedOperator(operator);
        const tests = (rexpr.A_ArrayExpr.elements ?? []).map((element) =>
          bindCondition({ A_Expr: { ...node, kind: "AEXPR_OP", rexpr: element } }, scope),
        );
        return kind === "AEXPR_OP_ANY" ? anyOf(tests) : allOf(tests);
      }
      const left = bindExpr(lexpr, scope);
      const tests = bindElements(rexpr, scope)?.map((element) => call(fn, [left, element], dialect));
      if (!tests)
        return quantifiedOverArray(
          kind === "AEXPR_OP_ANY" ? "any" : "all",
          fn,
          [left, bindExpr(rexpr, scope)],
          dialect,
        );
      return kind === "AEXPR_OP_ANY" ? anyOf(tests) : allOf(tests);
    }
    case "AEXPR_DISTINCT":
    case "AEXPR_NOT_DISTINCT": {
      const fn = kind === "AEXPR_DISTINCT" ? "is_distinct" : "is_not_distinct";
      return compareRows(fn, bindRow(lexpr, scope), bindRow(rexpr, scope), dialect);
    }
    case "AEXPR_NULLIF":
      return call("nullif", [bindExpr(lexpr, scope), bindExpr(rexpr, scope)], dialect);
    case "AEXPR_IN":
      return bindInList(node, operator !== "=", scope);
    case "AEXPR_LIKE":
    case "AEXPR_ILIKE":
      return bindLike(node, operator, scope);
    case "AEXPR_SIMILAR":
      return bindSimilar(node, operator !== "~", scope);
    case "AEXPR_BETWEEN":
    case "AEXPR_NOT_BETWEEN":
    case "AEXPR_BETWEEN_SYM":
    case "AEXPR_NOT_BETWEEN_SYM":
      return bindBetween(node, scope);
  }
}
