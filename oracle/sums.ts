/** SUM, AVG and the variances, without SQLite's rounding and its overflow error. */
import { BIGINT, DECIMAL, DOUBLE, NEAR_DECIMAL, type SqlType } from "../spec/model/types.js";
import type { Bind } from "./bindings.js";
import { convert } from "./casts.js";
import { OWN_SCALE, type DecimalRounding } from "./decimal-library.js";
import { asType, callDecimal, decimalQuotient } from "./decimals.js";
import { floatFormula } from "./numbers.js";
import type { Operand, Tools } from "./operands.js";

/** The three places where the parts of an aggregate are computed. */
export interface Accumulator extends Omit<Tools, "bind"> {
  /** Names a value of each input row. */
  readonly before: Bind;
  /** Names the result of a native aggregate call. */
  readonly aggregate: Bind;
  /** Names a value of each group. */
  readonly after: Bind;
  /** Given where a list of each group's values would take too long. */
  readonly decimalSum?: (value: string) => string;
}

const perRow = (accumulator: Accumulator): Tools => ({ ...accumulator, bind: accumulator.before });
const perGroup = (accumulator: Accumulator): Tools => ({ ...accumulator, bind: accumulator.after });

/** The halves are added apart, so that no partial sum overflows. */
function longSum(value: string, asDouble: boolean, { aggregate }: Accumulator): string {
  const high = aggregate(`sum(${value} >> 32)`);
  const low = aggregate(`sum(${value} & 4294967295)`);
  const [carried, rest] = [`(${high} + (${low} >> 32))`, `(${low} & 4294967295)`];
  return asDouble ? `(${carried} * 4294967296.0 + ${rest})` : `((${carried} << 32) + ${rest})`;
}

/** The group's values, separated by commas. They are put in order, so that a recorded call is found again. */
export function listOf(value: string, { aggregate, after }: Accumulator): string {
  const json = after(`('[' || ${aggregate(`group_concat('"' || ${value} || '"')`)} || ']')`);
  return after(
    `(SELECT group_concat(value) FROM (SELECT value FROM json_each(${json}) ORDER BY value LIMIT -1))`,
  );
}

/** A result that is NaN if any value is, or if the formula makes NULL of values that are there. */
function orNaN(formula: string, value: string, { dialect, aggregate }: Accumulator): string {
  if (dialect.values.nonFinite === "absent") return formula;
  const greatest = aggregate(`max(${value})`);
  return `iif(${greatest} = 'NaN' OR ${greatest} IS NULL, ${greatest}, coalesce(${formula}, 'NaN'))`;
}

/** The operand is an atom. */
export function sum(operand: Operand, result: SqlType, accumulator: Accumulator): string {
  const { sql, type } = operand;
  const tools = perGroup(accumulator);
  const isLong = type.kind === "integer" && type.bits === 64;
  if (type.kind === "decimal" || (isLong && result.kind === "decimal")) {
    const total =
      accumulator.decimalSum?.(sql) ?? callDecimal(tools, "decimal_sum", listOf(sql, accumulator));
    return convert(
      { sql: total, type: { ...DECIMAL, zeros: "kept" } },
      result.kind === "decimal" ? { ...DECIMAL, zeros: result.zeros } : result,
      tools,
    );
  }
  if (isLong) return longSum(sql, result.kind === "double", accumulator);
  const total = accumulator.aggregate(`sum(1.0 * ${sql})`);
  if (type.kind !== "double")
    return convert({ sql: `CAST(${total} AS INTEGER)`, type: BIGINT }, result, tools);
  return convert({ sql: orNaN(total, sql, accumulator), type: NEAR_DECIMAL }, result, tools);
}

function roundingOf({ dialect }: Accumulator): DecimalRounding {
  return dialect.averageKeepsType && dialect.decimalCast === "truncate" ? "truncate" : "round";
}

export function average(operand: Operand, result: SqlType, accumulator: Accumulator): string {
  const tools = perGroup(accumulator);
  const count = accumulator.aggregate(`count(${operand.sql})`);
  if (result.kind === "integer") return `(${sum(operand, result, accumulator)} / ${count})`;
  if (result.kind !== "decimal")
    return floatFormula(
      [sum(operand, DOUBLE, accumulator)],
      result,
      tools,
      ([total]) => `(1.0 * ${total} / ${count})`,
    );
  const type: SqlType = { ...DECIMAL, scale: operand.type.scale, zeros: "kept" };
  const operands = [
    { sql: sum(operand, type, accumulator), type },
    { sql: `CAST(${count} AS TEXT)`, type: BIGINT },
  ];
  return decimalQuotient(operands, result, roundingOf(accumulator), tools);
}

/** `least` is the group's least value. Measuring from it changes no answer, and keeps rounding error small. */
export function variance(
  fn: "var_pop" | "var_samp" | "stddev_pop" | "stddev_samp",
  { sql, type }: Operand,
  least: () => string,
  result: SqlType,
  accumulator: Accumulator,
): string {
  const { before, aggregate, after } = accumulator;
  const tools = perGroup(accumulator);
  if (result.kind === "decimal") {
    const shape = [
      `'${fn}'`,
      String(type.scale ?? 0),
      `(${result.scale ?? OWN_SCALE})`,
      `'${roundingOf(accumulator)}'`,
    ];
    return asType(callDecimal(tools, "decimal_variance", listOf(sql, accumulator), ...shape), result);
  }
  const count = aggregate(`count(${sql})`);
  const divisor = fn.endsWith("pop") ? count : `(${count} - 1)`;
  const finish = (quotient: string): string => (fn.startsWith("stddev") ? `sqrt(${quotient})` : quotient);
  if (result.kind === "integer") {
    const total = after(longSum(sql, false, accumulator));
    const squares = after(longSum(before(`(${sql} * ${sql})`), false, accumulator));
    return `CAST(${finish(`((${squares} - ${total} * ${total} / ${count}) / ${divisor})`)} AS INTEGER)`;
  }
  const [value, origin] = [sql, least()].map((atom) =>
    convert({ sql: atom, type }, DOUBLE, perRow(accumulator)),
  );
  const offset = before(`(${value} - ${origin})`);
  const total = aggregate(`sum(1.0 * ${offset})`);
  const squares = aggregate(`sum(1.0 * ${offset} * ${offset})`);
  const spread = finish(`(max(${count} * ${squares} - ${total} * ${total}, 0.0) / (${count} * ${divisor}))`);
  const isFinite = `${aggregate(`count(${offset})`)} = ${count}`;
  const float = `iif(${divisor} > 0, ${orNaN(`iif(${isFinite}, ${spread}, NULL)`, sql, accumulator)}, NULL)`;
  return convert({ sql: float, type: NEAR_DECIMAL }, result, tools);
}
