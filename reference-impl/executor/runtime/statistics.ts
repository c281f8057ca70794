/** The variances of a list of numbers, which is not empty. */
import type { Dialect } from "../../../spec/model/dialect.js";
import { toScaled, type Exact } from "../../../spec/model/exact.js";
import { DOUBLE, type SqlType } from "../../../spec/model/types.js";
import { NAN } from "../../../spec/model/values.js";
import { TOO_CLOSE } from "../../../spec/program/aborts.js";
import { clearOf } from "../../../spec/program/tolerance.js";
import { conversion, decimalRounding } from "./conversions.js";
import {
  DECIMALS,
  LOST_ZEROS,
  quotientOf,
  rootOf,
  scaleOf,
  significantScale,
  withZeros,
  type Rounding,
} from "./decimals.js";
import { noteDoubt } from "./doubts.js";
import { settling } from "./floats.js";
import { fitInteger, INTEGERS, type Integer } from "./integers.js";

export type Statistic = (values: readonly Exact[]) => Exact;

/** Below this share of the squares, their excess over the squared sum is mostly rounding error. */
const LEAST_EXCESS = 1e-6;

function exactSum(values: readonly Exact[]): Exact {
  let sum: Exact = 0;
  for (let i = 0; i < values.length; i++) sum = DECIMALS.add(sum, values[i]);
  return sum;
}

function widestScale(values: readonly Exact[], { scale = 0 }: SqlType): number {
  return values.reduce<number>((widest, value) => scaleOf(value, widest), scale);
}

/** An average that keeps its argument's type is cut as a cast would cut it. */
export function roundingOf(dialect: Dialect): Rounding {
  return dialect.averageKeepsType ? decimalRounding(dialect) : "halfAway";
}

export interface Spread {
  /** What the count is lessened by: 1 for a sample. */
  readonly correction: 0 | 1;
  readonly deviation: boolean;
}

function integerSpread({ correction, deviation }: Spread, type: SqlType, dialect: Dialect): Statistic {
  const { add, subtract, multiply, divide } = INTEGERS[64];
  const truncate = conversion(DOUBLE, type, { ...dialect, integerCast: "truncate" });
  return (list) => {
    const values = list as Integer[];
    const sum = values.reduce(add, 0);
    const squares = values.reduce((total, value) => add(total, multiply(value, value)), 0);
    const variance = divide(
      subtract(squares, divide(multiply(sum, sum), values.length)),
      values.length - correction,
    );
    return deviation
      ? (truncate?.(Math.sqrt(Number(variance))) as Exact)
      : fitInteger(variance, type.bits ?? 32);
  };
}

function decimalSpread(
  { correction, deviation }: Spread,
  arg: SqlType,
  type: SqlType,
  dialect: Dialect,
): Statistic {
  const { subtract, multiply } = DECIMALS;
  const rounding = roundingOf(dialect);
  return (values) => {
    const sum = exactSum(values);
    const squares = exactSum(values.map((value) => multiply(value, value)));
    const excess = subtract(multiply(squares, values.length), multiply(sum, sum));
    if (excess === 0) return 0;
    const divisor = values.length * (values.length - correction);
    const scale =
      type.scale ?? significantScale(toScaled(excess), toScaled(divisor), 2 * widestScale(values, arg));
    if (deviation && type.scale !== undefined) return rootOf(excess, divisor, scale, rounding);
    const variance = quotientOf({ ...type, scale }, [], rounding)(excess, divisor);
    const result = deviation ? rootOf(variance, 1, scale, rounding) : variance;
    // An exact result is the same at any greater scale.
    if (arg.zeros === "lost" && multiply(deviation ? multiply(result, result) : result, divisor) !== excess)
      noteDoubt(LOST_ZEROS);
    return type.zeros ? withZeros(result, scale) : result;
  };
}

function floatSpread({ correction, deviation }: Spread, type: SqlType, dialect: Dialect): Statistic {
  const settle = settling(type, dialect);
  return (list) => {
    const values = list.map(Number);
    const squares = values.reduce((total, value) => total + (Number.isFinite(value) ? value * value : 0), 0);
    if (squares > Number.MAX_SAFE_INTEGER / values.length) throw TOO_CLOSE;
    if (!values.every(Number.isFinite)) return NAN;
    const sum = values.reduce((total, value) => total + value, 0);
    const excess = squares - (sum * sum) / values.length;
    const alike = values.every((value) => value === values[0]);
    if (!(alike && excess === 0) && excess < squares * LEAST_EXCESS) throw TOO_CLOSE;
    const variance = excess / (values.length - correction);
    return settle(deviation ? Math.sqrt(clearOf(0, variance)) : variance, 0);
  };
}

/** For a list longer than the correction. */
export function spreadOf(spread: Spread, arg: SqlType, type: SqlType, dialect: Dialect): Statistic {
  if (type.kind === "integer") return integerSpread(spread, type, dialect);
  return type.kind === "decimal"
    ? decimalSpread(spread, arg, type, dialect)
    : floatSpread(spread, type, dialect);
}
