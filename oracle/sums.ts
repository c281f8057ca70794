/** SUM, AVG and the variances, without SQLite's rounding and its overflow error. */
import type { Dialect } from "../spec/model/dialect.js";
import { DOUBLE, type SqlType } from "../spec/model/types.js";
import type { Bind } from "./bindings.js";
import { convert } from "./casts.js";
import { exactSum, FRACTION_UNITS, fractionOf, smallScale, type Operand } from "./numbers.js";

/** The three places where the parts of an aggregate are computed. */
export interface Accumulator {
  readonly dialect: Dialect;
  /** Names a value of each input row. */
  readonly before: Bind;
  /** Names the result of a native aggregate call. */
  readonly aggregate: Bind;
  /** Names a value of each group. */
  readonly after: Bind;
}

/** A thousand rows of the largest value still add up exactly. */
const DIGITS_FOR_CARRIES = 3;

/** The halves are added apart, so that no partial sum overflows. */
function longSum(value: string, asDouble: boolean, { aggregate }: Accumulator): string {
  const high = aggregate(`sum(${value} >> 32)`);
  const low = aggregate(`sum(${value} & 4294967295)`);
  const [carried, rest] = [`(${high} + (${low} >> 32))`, `(${low} & 4294967295)`];
  return asDouble ? `(${carried} * 4294967296.0 + ${rest})` : `((${carried} << 32) + ${rest})`;
}

function decimalSum({ sql, type }: Operand, { dialect, before, aggregate, after }: Accumulator): string {
  const scale = smallScale(type, dialect, DIGITS_FOR_CARRIES);
  if (scale !== undefined) return `(${aggregate(`sum(round(${sql} * 1e${scale}))`)} / 1e${scale})`;
  const wholes = aggregate(`sum(trunc(1.0 * ${sql}))`);
  const fractions = aggregate(`sum(${before(fractionOf(sql, before))})`);
  const carried = `(${wholes} + ${fractions} / ${FRACTION_UNITS})`;
  const rest = after(`(${fractions} % ${FRACTION_UNITS})`);
  return exactSum(carried, "+", `(1.0 * ${rest} / ${FRACTION_UNITS})`, after);
}

/** The operand is an atom. */
export function sum(operand: Operand, result: SqlType, accumulator: Accumulator): string {
  const { sql, type } = operand;
  if (type.kind === "decimal") return decimalSum(operand, accumulator);
  if (type.kind === "integer" && type.bits === 64) return longSum(sql, result.kind === "double", accumulator);
  const total = accumulator.aggregate(`sum(1.0 * ${sql})`);
  return type.kind === "integer" ? `CAST(${total} AS INTEGER)` : total;
}

export function average(operand: Operand, result: SqlType, accumulator: Accumulator): string {
  const { dialect, aggregate, after } = accumulator;
  const count = aggregate(`count(${operand.sql})`);
  const exact =
    operand.type.kind === "integer" && result.kind === "integer" && dialect.integerCast === "truncate";
  if (exact) return `(${sum(operand, result, accumulator)} / ${count})`;
  const quotient = `(1.0 * ${sum(operand, DOUBLE, accumulator)} / ${count})`;
  return convert({ sql: quotient, type: DOUBLE }, result, dialect, after);
}

/** `least` is the group's least value. Measuring from it changes no answer, and keeps rounding error small. */
export function variance(
  fn: "var_pop" | "var_samp" | "stddev_pop" | "stddev_samp",
  { sql, type }: Operand,
  least: string,
  result: SqlType,
  accumulator: Accumulator,
): string {
  const { dialect, before, aggregate, after } = accumulator;
  const count = aggregate(`count(${sql})`);
  const divisor = fn.endsWith("pop") ? count : `(${count} - 1)`;
  let quotient: string;
  if (result.kind === "integer") {
    const total = after(longSum(sql, false, accumulator));
    const squares = after(longSum(before(`(${sql} * ${sql})`), false, accumulator));
    quotient = `((${squares} - ${total} * ${total} / ${count}) / ${divisor})`;
  } else {
    const offset = before(
      type.kind === "decimal" ? exactSum(sql, "-", least, before) : `(${sql} - ${least})`,
    );
    const total = aggregate(`sum(1.0 * ${offset})`);
    const squares = aggregate(`sum(1.0 * ${offset} * ${offset})`);
    quotient = `(max(${count} * ${squares} - ${total} * ${total}, 0.0) / (${count} * ${divisor}))`;
  }
  const value = fn.startsWith("stddev") ? `sqrt(${quotient})` : quotient;
  return convert({ sql: value, type: DOUBLE }, result, dialect, after);
}
