/**
 * The conversions that a plan leaves implicit. Where numbers of two kinds meet, or CHAR meets other text,
 * typing adds no cast, since plans print none. Every backend adds them here, as it compiles.
 */
import type { Dialect } from "./dialect.js";
import { toScaled, type Exact } from "./exact.js";
import type { Call, Expr } from "./expr.js";
import type { WindowCall } from "./plan.js";
import { isComparison } from "./scalar-functions.js";
import { DECIMAL, DOUBLE, isNumeric, isReal, REAL, TEXT, TIMESTAMP, type SqlType } from "./types.js";
import type { Value } from "./values.js";

/** CHAR of no declared length, as PostgreSQL's `bpchar`. */
export const ANY_CHAR: SqlType = { kind: "text", fixed: true };

/** The type that an implicit conversion must cast to, if a value of `from` is not already one of `to`. */
function implicitTarget(from: SqlType, to: SqlType, { values }: Dialect): SqlType | undefined {
  if (from.kind === "text") return values.blankPadded && to.fixed && !from.fixed ? ANY_CHAR : undefined;
  if (from.kind === "date" && to.kind === "timestamp") return TIMESTAMP;
  if (!isNumeric(from)) return undefined;
  if (to.kind === "double") {
    if (from.kind === "double") return undefined;
    return isReal(to) ? REAL : to.forDecimal ? to : DOUBLE;
  }
  if (to.kind !== "decimal") return undefined;
  if (from.kind === "decimal" && Boolean(from.zeros) === Boolean(to.zeros)) return undefined;
  return to.zeros ? { ...DECIMAL, zeros: to.zeros } : DECIMAL;
}

/** The expression as a value of `type`, which it meets in a CASE, a set operation or their like. */
export function convertedTo(expr: Expr, type: SqlType, dialect: Dialect): Expr {
  const target = implicitTarget(expr.type, type, dialect);
  return target ? { kind: "cast", operand: expr, type: target } : expr;
}

/** The type in which numbers are added or compared. Absent for integers, which need no conversion. */
export function operatingType(types: readonly SqlType[], { values }: Dialect): SqlType | undefined {
  const floats = types.filter(({ kind }) => kind === "double");
  if (floats.length === 0) return types.some(({ kind }) => kind === "decimal") ? DECIMAL : undefined;
  const mixed = types.some((type) => isNumeric(type) && type.kind !== "double");
  if (floats.every(isReal)) return mixed && values.realWithExact === "double" ? DOUBLE : REAL;
  return floats.every(({ forDecimal }) => forDecimal)
    ? (floats.find(({ coarse }) => coarse) ?? floats[0])
    : DOUBLE;
}

/** CHAR against VARCHAR or a literal is compared as CHAR, and against TEXT as TEXT. */
export function comparedType(args: readonly Expr[], dialect: Dialect): SqlType | undefined {
  const types = args.map(({ type }) => type);
  if (types.some(({ kind }) => kind === "timestamp")) return TIMESTAMP;
  if (!dialect.values.blankPadded || !types.some(({ fixed }) => fixed)) return operatingType(types, dialect);
  const isText = ({ kind, type }: Expr): boolean =>
    kind !== "literal" && !type.fixed && !type.varying && type.length === undefined;
  return args.some(isText) ? TEXT : ANY_CHAR;
}

/** Two values, converted so that they can be compared. */
export function compared(args: readonly Expr[], dialect: Dialect): readonly Expr[] {
  const type = comparedType(args, dialect);
  return type ? args.map((arg) => convertedTo(arg, type, dialect)) : args;
}

export function dividesToInfinity({ kind, forDecimal }: SqlType, { divisionByZero }: Dialect): boolean {
  return divisionByZero === "infinity" && kind === "double" && !forDecimal;
}

export function isCaseResult(index: number, args: readonly unknown[]): boolean {
  return index % 2 === 1 || index === args.length - 1;
}

/** A call's arguments, each of the type that the function computes in. NULLIF needs its first in two. */
export function operandsOf({ fn, args, type }: Call, dialect: Dialect): readonly Expr[] {
  if (isComparison(fn) || fn === "is_distinct" || fn === "is_not_distinct") return compared(args, dialect);
  const toResult = (arg: Expr): Expr => convertedTo(arg, type, dialect);
  switch (fn) {
    case "case":
      return args.map((arg, index) => (isCaseResult(index, args) ? toResult(arg) : arg));
    case "coalesce":
    case "greatest":
    case "least":
      return args.map(toResult);
    case "floor":
    case "ceil":
    case "round":
    case "sign":
    case "negate":
    case "abs":
      return [toResult(args[0]), ...args.slice(1)];
    case "add":
    case "subtract":
    case "multiply":
    case "divide":
    case "mod":
      // A decimal operand stays as it is, since its scale may decide the result's.
      return args.map((arg) =>
        arg.type.kind === "decimal" && type.kind === "decimal" ? arg : toResult(arg),
      );
    case "power":
    case "sqrt":
    case "ln":
    case "log10":
    case "exp":
      return args.map(toResult);
    case "sketch_percentile":
      return [args[0], toResult(args[1])];
    default:
      return args;
  }
}

/** LAG and LEAD return their argument or their default, so both are of the result's type. */
export function withPickedType(call: WindowCall, dialect: Dialect): WindowCall {
  if (call.fn !== "lag" && call.fn !== "lead") return call;
  return {
    ...call,
    args: call.args.map((arg, i) => (i === 1 ? arg : convertedTo(arg, call.column.type, dialect))),
  };
}

/** A literal's value as a cell of a column of Values. Undefined where only a cast would give it. */
export function constantOf(expr: Expr, column: SqlType, dialect: Dialect): Value | undefined {
  if (expr.kind !== "literal") return undefined;
  const { value, type } = expr;
  if (value === null) return null;
  if (column.kind === "double")
    return isReal(column) && !isReal(type)
      ? Math.fround(Number(value))
      : type.kind === "double"
        ? value
        : Number(value);
  if (column.fixed && dialect.values.blankPadded) return String(value).endsWith(" ") ? undefined : value;
  const isLoose = column.kind === "decimal" && column.scale === undefined && dialect.values.scalePerValue;
  return isLoose && toScaled(value as Exact).scale < (type.scale ?? 0) ? undefined : value;
}

/** Whether a scan must drop the trailing zeros that a column of this type may hold. */
export function dropsStoredZeros({ kind, scale, zeros }: SqlType): boolean {
  return kind === "decimal" && scale === undefined && zeros !== "kept";
}
