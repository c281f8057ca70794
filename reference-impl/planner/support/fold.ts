/** Constant folding. Whatever could fail or round is left for the engine to evaluate. */
import { literal, type Call, type Cast, type Expr, type Literal } from "../../../spec/model/expr.js";
import { compareValues, isPlainBound } from "../../../spec/model/order.js";
import {
  isComparison,
  type ComparisonFunction,
  type ScalarFunction,
} from "../../../spec/model/scalar-functions.js";
import { BOOLEAN, isNumeric, isReal, isUuid, type SqlType } from "../../../spec/model/types.js";
import { exactInteger, type Value } from "../../../spec/model/values.js";

const HOLDS: Readonly<Record<ComparisonFunction, (order: number) => boolean>> = {
  eq: (order) => order === 0,
  ne: (order) => order !== 0,
  lt: (order) => order < 0,
  le: (order) => order <= 0,
  gt: (order) => order > 0,
  ge: (order) => order >= 0,
};

const TESTS: Readonly<Partial<Record<ScalarFunction, (value: Value) => boolean | null>>> = {
  not: (value) => (value === null ? null : !value),
  is_null: (value) => value === null,
  is_not_null: (value) => value !== null,
  is_true: (value) => value === true,
  is_not_true: (value) => value !== true,
  is_false: (value) => value === false,
  is_not_false: (value) => value !== false,
};

const INTEGER_ARITHMETIC: Readonly<Partial<Record<ScalarFunction, (a: bigint, b: bigint) => bigint>>> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  negate: (a) => -a,
};

function integerLiteral(value: bigint, type: SqlType): Literal | undefined {
  return BigInt.asIntN(type.bits ?? 32, value) === value ? literal(exactInteger(value), type) : undefined;
}

function foldCall({ fn, args, type }: Call): Literal | undefined {
  const constants = args.filter((arg) => arg.kind === "literal");
  if (isComparison(fn) && constants.some(({ value }) => value === null)) return literal(null, BOOLEAN);
  if (constants.length < args.length) return undefined;
  const test = TESTS[fn];
  if (test) return literal(test(constants[0].value), BOOLEAN);

  const values = constants.flatMap(({ value }) => (value === null ? [] : [value]));
  if (values.length < args.length) return undefined;
  const [a, b] = constants.map((constant) => constant.type);
  // A double meets a large integer only after rounding it.
  const exact =
    (a.kind === b?.kind &&
      !constants.some(({ value }) => !isPlainBound(value, { ...a, fixed: a.fixed !== b.fixed }))) ||
    values.every((value) => typeof value === "number");
  if (isComparison(fn) && exact) return literal(HOLDS[fn](compareValues(values[0], values[1], a)), BOOLEAN);

  const compute = INTEGER_ARITHMETIC[fn];
  if (!compute || type.kind !== "integer") return undefined;
  return integerLiteral(compute(BigInt(values[0]), BigInt(values[1] ?? 0)), type);
}

function foldCast({ operand, type }: Cast): Literal | undefined {
  if (operand.kind !== "literal") return undefined;
  const { value } = operand;
  if (value === null) return literal(null, type);
  if (
    operand.type.kind === "text" &&
    type.kind === "text" &&
    type.length === undefined &&
    !type.fixed &&
    !isUuid(type)
  )
    return literal(value, type);
  if (operand.type.kind !== "integer" || !isNumeric(type)) return undefined;
  if (type.kind === "integer") return integerLiteral(BigInt(value), type);
  return type.kind === "double" && !type.forDecimal && !isReal(type) && typeof value === "number"
    ? literal(value, type)
    : undefined;
}

/** The value of an expression whose operands are already folded, if that is plain. */
export function foldConstant(expr: Expr): Literal | undefined {
  if (expr.kind === "call") return foldCall(expr);
  return expr.kind === "cast" ? foldCast(expr) : undefined;
}
