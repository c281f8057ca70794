/** Binds one expression of the syntax tree. */
import type { BooleanTest, CaseExpr, Node, NullTest } from "libpg-query";
import { coerce, unmodelledConversion } from "../../../model/casts.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { allOf, anyOf, literal, type Expr } from "../../../model/expr.js";
import { asGuess } from "../../../model/json-typing.js";
import type { ScalarFunction } from "../../../model/scalar-functions.js";
import { BOOLEAN, DOUBLE, INTEGER, isNumeric, typeName } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { bindGrouping } from "./aggregate-calls.js";
import { bindCall } from "./calls.js";
import { bindColumn } from "./columns.js";
import { bindDisjuncts, bindCollate } from "./library.js";
import { bindCast, bindConstant, NULL, sessionLiteral } from "./literals.js";
import { bindConstructor, bindIndirection, nullTest } from "./nested.js";
import { bindOperator, bindRow } from "./operators.js";
import { choiceAmong } from "./alternatives.js";
import type { Scope } from "./scope.js";
import { checkSize, deeper, exprSize } from "./shape.js";
import { bindSubquery } from "./subqueries.js";

const CONNECTIVES = { AND_EXPR: "and", OR_EXPR: "or", NOT_EXPR: "not" } as const;

const TRUTH_TESTS: Readonly<Record<NonNullable<BooleanTest["booltesttype"]>, ScalarFunction>> = {
  IS_TRUE: "is_true",
  IS_NOT_TRUE: "is_not_true",
  IS_FALSE: "is_false",
  IS_NOT_FALSE: "is_not_false",
  IS_UNKNOWN: "is_null",
  IS_NOT_UNKNOWN: "is_not_null",
};

const CONSTRUCT_NAMES: Readonly<Record<string, string>> = {
  RowExpr: "a ROW of no fields",
  NamedArgExpr: "a named argument",
  RangeFunction: "a table function",
  RangeTableSample: "TABLESAMPLE",
  RangeTableFunc: "XMLTABLE",
  JsonTable: "JSON_TABLE",
  JsonIsPredicate: "IS JSON",
  JsonFuncExpr: "JSON_VALUE, JSON_QUERY or JSON_EXISTS",
  JsonObjectConstructor: "JSON_OBJECT",
  JsonArrayConstructor: "JSON_ARRAY",
  JsonArrayQueryConstructor: "JSON_ARRAY",
  JsonObjectAgg: "JSON_OBJECTAGG",
  JsonArrayAgg: "JSON_ARRAYAGG",
  JsonParseExpr: "the function JSON",
  JsonScalarExpr: "JSON_SCALAR",
  JsonSerializeExpr: "JSON_SERIALIZE",
  XmlExpr: "an XML expression",
  XmlSerialize: "XMLSERIALIZE",
};

export function unsupportedNode(node: Node): UnsupportedError {
  const [kind] = Object.keys(node);
  return new UnsupportedError(CONSTRUCT_NAMES[kind] ?? `the construct ${kind}`);
}

/** Where a node stands or, if it does not say, where its first part that does. */
export function locationOf(node: object | undefined): number | undefined {
  const pending: unknown[] = [node];
  while (pending.length > 0) {
    const part = pending.pop();
    if (typeof part !== "object" || part === null) continue;
    if ("location" in part && typeof part.location === "number" && part.location >= 0) return part.location;
    const values: unknown[] = Object.values(part);
    while (values.length > 0) pending.push(values.pop());
  }
  return undefined;
}

export function bindExpr(node: Node | undefined, scope: Scope): Expr {
  if (node === undefined) throw new InputError("an expression is missing");
  const { context } = scope;
  return context.source.at(locationOf(node), () => {
    const expr = deeper(context, () => bindNode(node, scope));
    checkSize(exprSize(expr));
    return expr;
  });
}

export function bindAll(nodes: readonly Node[] | undefined, scope: Scope): Expr[] {
  return (nodes ?? []).map((node) => bindExpr(node, scope));
}

export function bindCondition(node: Node | undefined, scope: Scope): Expr {
  return asCondition(bindExpr(node, scope), node, scope);
}

/** `written` was bound from `node`. */
export function asCondition(written: Expr, node: Node | undefined, scope: Scope): Expr {
  const { source, dialect } = scope.context;
  const expr = dialect.booleanIsInteger ? asGuess(written) : written;
  return source.at(locationOf(node), () => {
    const kinds = ["boolean", "null", "text", ...(dialect.booleanIsInteger ? ["integer"] : [])];
    // MySQL reads a text as a number. To Doris, 'true' is a BOOLEAN.
    if (expr.type.kind === "text" && dialect.name === "mysql")
      return call("ne", [expr, literal(0, DOUBLE)], dialect);
    if (kinds.includes(expr.type.kind) || expr.type.guessed) return coerce(expr, BOOLEAN, dialect);
    if (dialect.booleanIsInteger && isNumeric(expr.type))
      return call("ne", [expr, literal(0, INTEGER)], dialect);
    if (dialect.typing.convertsAnything) throw unmodelledConversion(expr.type, BOOLEAN);
    throw new InputError(`a condition must be BOOLEAN, not ${typeName(expr.type)}`, {}, "Add a comparison");
  });
}

function bindNode(node: Node, scope: Scope): Expr {
  const { context } = scope;
  const { dialect } = context;
  if ("ColumnRef" in node) return bindColumn(node.ColumnRef, scope);
  if ("A_Const" in node) return bindConstant(node.A_Const, context);
  if ("A_Expr" in node) return bindOperator(node.A_Expr, scope);
  if ("FuncCall" in node) return bindCall(node.FuncCall, scope);
  if ("GroupingFunc" in node) return bindGrouping(node.GroupingFunc.args, scope);
  if ("SubLink" in node) return bindSubquery(node.SubLink, scope);
  if ("CaseExpr" in node) return bindCase(node.CaseExpr, scope);
  if ("NullTest" in node) return bindNullTest(node.NullTest, scope);
  if ("TypeCast" in node)
    return bindCast(bindExpr(node.TypeCast.arg, scope), node.TypeCast.typeName ?? {}, context);
  if ("CoalesceExpr" in node) return choiceAmong("coalesce", bindAll(node.CoalesceExpr.args, scope), dialect);
  if ("BoolExpr" in node) {
    const { boolop = "AND_EXPR", args = [] } = node.BoolExpr;
    const operands =
      boolop === "OR_EXPR" ? bindDisjuncts(args, scope) : args.map((arg) => bindCondition(arg, scope));
    return call(CONNECTIVES[boolop], operands, dialect);
  }
  if ("BooleanTest" in node) {
    const { booltesttype = "IS_TRUE", arg } = node.BooleanTest;
    return call(TRUTH_TESTS[booltesttype], [bindCondition(arg, scope)], dialect);
  }
  if ("MinMaxExpr" in node) {
    const { op, args } = node.MinMaxExpr;
    return call(op === "IS_LEAST" ? "least" : "greatest", bindAll(args, scope), dialect);
  }
  if ("SQLValueFunction" in node) {
    return sessionLiteral((node.SQLValueFunction.op ?? "").replace(/^SVFOP_|_N$/g, ""), context);
  }
  if ("A_Indirection" in node) return bindIndirection(node.A_Indirection, scope);
  if ("CollateClause" in node) return bindCollate(node.CollateClause, scope);
  const constructed = bindConstructor(node, scope);
  if (constructed) return constructed;
  throw unsupportedNode(node);
}

/** A row IS NULL when all its fields are. It IS NOT NULL when none is or, in Calcite, when not all are. */
function bindNullTest({ arg, nulltesttype }: NullTest, scope: Scope): Expr {
  const fn = nulltesttype === "IS_NOT_NULL" ? "is_not_null" : "is_null";
  if (arg && !("RowExpr" in arg)) return nullTest(fn, bindExpr(arg, scope), scope.context.dialect);
  if (scope.context.conventions.mysqlText)
    throw new UnsupportedError("IS NULL of a row, which MySQL refuses");
  const tests = bindRow(arg, scope).map((field) => call(fn, [field], scope.context.dialect));
  return fn === "is_not_null" && scope.context.conventions.calciteShapes ? anyOf(tests) : allOf(tests);
}

function bindCase({ arg, args = [], defresult }: CaseExpr, scope: Scope): Expr {
  const { dialect } = scope.context;
  const written = arg && bindExpr(arg, scope);
  // Here MySQL does not compare JSON as `=` does.
  const subject = written && dialect.conventions.mysqlText ? asGuess(written) : written;
  const branches = args.flatMap((branch) => {
    const { expr, result } = "CaseWhen" in branch ? branch.CaseWhen : {};
    const condition = subject
      ? call("eq", [subject, bindExpr(expr, scope)], dialect)
      : bindCondition(expr, scope);
    return [condition, bindExpr(result, scope)];
  });
  return choiceAmong("case", [...branches, defresult ? bindExpr(defresult, scope) : NULL], dialect);
}
