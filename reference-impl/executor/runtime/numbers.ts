/** The arithmetic of each type. */
import type { Dialect } from "../../../spec/model/dialect.js";
import type { Exact } from "../../../spec/model/exact.js";
import type { SqlType } from "../../../spec/model/types.js";
import { OVERFLOW, TOO_MANY_DIGITS } from "../../../spec/program/aborts.js";
import { DECIMALS, quotientOf, scaleOf, withZeros } from "./decimals.js";
import { floatArithmetic } from "./floats.js";
import { INTEGERS } from "./integers.js";

export type Numeric = Exact;

export interface Arithmetic {
  add(a: Numeric, b: Numeric): Numeric;
  subtract(a: Numeric, b: Numeric): Numeric;
  multiply(a: Numeric, b: Numeric): Numeric;
  /** The divisor of these two is not zero. */
  divide(a: Numeric, b: Numeric): Numeric;
  mod(a: Numeric, b: Numeric): Numeric;
}

type Operation = Arithmetic["add"];

/** Well within the 64 bits of microseconds that engines have. */
const LONGEST_INTERVAL = 1e15;

function checked(operation: Operation, limit: number, abort: Error): Operation {
  return (a, b) => {
    const result = operation(a, b);
    if (Math.abs(Number(result)) >= limit) throw abort;
    return result;
  };
}

function decimalArithmetic(type: SqlType, dialect: Dialect, operands: readonly SqlType[]): Arithmetic {
  const [left = 0, right = 0] = operands.map(({ scale }) => scale ?? 0);
  const { wholeDigits } = dialect.values;
  const finished = (operation: Operation, scale: (a: number, b: number) => number): Operation => {
    if (type.kind === "dayInterval") return checked(operation, LONGEST_INTERVAL, TOO_MANY_DIGITS);
    if (type.zeros) return (a, b) => withZeros(operation(a, b), scale(scaleOf(a, left), scaleOf(b, right)));
    return wholeDigits === undefined ? operation : checked(operation, Number(`1e${wholeDigits}`), OVERFLOW);
  };
  return {
    add: finished(DECIMALS.add, Math.max),
    subtract: finished(DECIMALS.subtract, Math.max),
    multiply: finished(DECIMALS.multiply, (a, b) => a + b),
    mod: finished(DECIMALS.mod, Math.max),
    divide: quotientOf(type, operands, "halfAway"),
  };
}

/** For a result of this type. The operands' types matter where their scale decides the result's. */
export function arithmeticOf(type: SqlType, dialect: Dialect, operands: readonly SqlType[] = []): Arithmetic {
  if (type.kind === "double") return floatArithmetic(type, dialect);
  const isExact = type.kind === "decimal" || type.kind === "dayInterval";
  return isExact ? decimalArithmetic(type, dialect, operands) : INTEGERS[type.bits ?? 64];
}
