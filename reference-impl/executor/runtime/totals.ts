/** SUM of floats and AVG, from a few numbers that can be kept up value by value, and merged. */
import type { Dialect } from "../../../spec/model/dialect.js";
import type { Exact } from "../../../spec/model/exact.js";
import { BIGINT, DOUBLE, isReal, type SqlType } from "../../../spec/model/types.js";
import { NAN } from "../../../spec/model/values.js";
import { TOO_CLOSE } from "../../../spec/program/aborts.js";
import { TOLERANCE } from "../../../spec/program/tolerance.js";
import { DECIMALS, quotientOf, scaleOf, withZeros } from "./decimals.js";
import { settling } from "./floats.js";
import { INTEGERS, type Integer } from "./integers.js";
import { roundingOf } from "./statistics.js";

/** PostgreSQL's average also sums the squares, which overflow beyond this. */
const LARGEST_AVERAGED = 1e150;
/** The most rounding error that a sum may have, in any order, and still be compared. */
const NEGLIGIBLE_ERROR = TOLERANCE / 10;

export class Total {
  count = 0;
  exact: Exact = 0;
  widestScale = 0;
  float = -0;
  /** The sum and the greatest of the finite values' magnitudes. */
  bound = 0;
  largest = 0;
  /** Every finite value is a multiple of 2 to this power. */
  lowestBit = Infinity;
}

/** One way to total values. It keeps up only the parts of a total that it needs. */
export interface Totalling {
  add(total: Total, value: Exact): void;
  readonly addExact: (a: Exact, b: Exact) => Exact;
  finish(total: Total): Exact;
}

export function mergedTotal(a: Total, b: Total, { addExact }: Totalling): Total {
  const total = new Total();
  total.count = a.count + b.count;
  total.exact = addExact(a.exact, b.exact);
  total.widestScale = Math.max(a.widestScale, b.widestScale);
  total.float = a.float + b.float;
  total.bound = a.bound + b.bound;
  total.largest = Math.max(a.largest, b.largest);
  total.lowestBit = Math.min(a.lowestBit, b.lowestBit);
  return total;
}

const BITS = new DataView(new ArrayBuffer(8));
const trailingZeros = (word: number): number => 31 - Math.clz32(word & -word);

function lowestBitOf(double: number): number {
  BITS.setFloat64(0, double);
  const [high, low] = [BITS.getUint32(0), BITS.getUint32(4)];
  const lastPlace = Math.max((high >>> 20) & 0x7ff, 1) - 1075;
  return lastPlace + (low !== 0 ? trailingZeros(low) : 32 + trailingZeros(high | (1 << 20)));
}

function addFloat(total: Total, value: Exact): void {
  const double = Number(value);
  total.float += double;
  if (double === 0 || !Number.isFinite(double)) return;
  total.bound += Math.abs(double);
  total.largest = Math.max(total.largest, Math.abs(double));
  total.lowestBit = Math.min(total.lowestBit, lowestBitOf(double));
}

/** A sum that every order of addition agrees on, exactly or but for a negligible error. */
function agreedSum({ float, bound, count, lowestBit }: Total, type: SqlType): Exact {
  if (!Number.isFinite(float) || !Number.isFinite(bound)) {
    if (!Number.isFinite(isReal(type) ? Math.fround(bound) : bound)) throw TOO_CLOSE;
    return Number.isNaN(float) ? NAN : float;
  }
  const lastBit = isReal(type) ? 2 ** -24 : 2 ** -53;
  if (bound * lastBit * (count - 1) <= NEGLIGIBLE_ERROR)
    return (isReal(type) ? Math.fround(float) : float) + 0;
  // Multiples of this unit add up exactly.
  const unit = 2 ** (Math.floor(Math.log2(bound)) + 1) * lastBit;
  if (2 ** lowestBit < unit || (isReal(type) && Math.fround(bound) !== bound)) throw TOO_CLOSE;
  return float + 0;
}

export function floatSumOf(type: SqlType): Totalling {
  return { add: addFloat, addExact: DECIMALS.add, finish: (total) => agreedSum(total, type) };
}

function exactly(addExact: Totalling["addExact"], finish: Totalling["finish"]): Totalling {
  return { add: (total, value) => void (total.exact = addExact(total.exact, value)), addExact, finish };
}

function decimalAverage(arg: SqlType, type: SqlType, dialect: Dialect): Totalling {
  const divide = quotientOf(type, [arg, BIGINT], roundingOf(dialect));
  if (arg.kind !== "decimal" || arg.scale !== undefined)
    return exactly(DECIMALS.add, ({ exact, count }) => divide(exact, count));
  return {
    add(total, value) {
      total.exact = DECIMALS.add(total.exact, value);
      total.widestScale = scaleOf(value, total.widestScale);
    },
    addExact: DECIMALS.add,
    finish: ({ exact, widestScale, count }) => divide(withZeros(exact, widestScale), count),
  };
}

export function averageOf(arg: SqlType, type: SqlType, dialect: Dialect): Totalling {
  if (type.kind === "integer") {
    const { add, divide } = INTEGERS[64];
    return exactly(add as Totalling["addExact"], ({ exact, count }) => divide(exact as Integer, count));
  }
  if (type.kind === "decimal") return decimalAverage(arg, type, dialect);
  const settle = settling(type, dialect);
  const divided = (sum: number, count: number): Exact => settle(sum / count, sum);
  if (arg.kind !== "double")
    return exactly(DECIMALS.add, ({ exact, count }) => divided(Number(exact), count));
  return {
    ...floatSumOf(DOUBLE),
    finish(total) {
      if (total.largest > LARGEST_AVERAGED) throw TOO_CLOSE;
      return divided(Number(agreedSum(total, DOUBLE)), total.count);
    },
  };
}
