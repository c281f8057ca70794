/** Decimal arithmetic, as calls of the functions of decimal-library.ts. */
import type { SqlType } from "../spec/model/types.js";
import { decimalOf, OWN_SCALE, type DecimalRounding } from "./decimal-library.js";
import type { HostFunction } from "./host-functions.js";
import type { Operand, Tools } from "./operands.js";
import { textLiteral } from "./sql-text.js";

export const DECIMAL_ZERO = textLiteral(decimalOf("0"));

export function callDecimal({ callHost, bind }: Tools, fn: HostFunction, ...args: readonly string[]): string {
  return callHost(fn, ...args.map(bind));
}

/** A result of the library's, without the zeros that its type does not keep. */
export function asType(sql: string, { zeros }: SqlType): string {
  return zeros ? sql : `rtrim(${sql})`;
}

/** The operand with all the zeros of its type's scale. */
export function padded({ sql, type }: Operand, tools: Tools): string {
  return type.scale ? callDecimal(tools, "decimal_pad", sql, String(type.scale)) : sql;
}

export function decimalOfInteger(sql: string, tools: Tools): string {
  const value = tools.bind(sql);
  const negative = callDecimal(tools, "decimal_of", `iif(${value} < 0, CAST(${value} AS TEXT), NULL)`);
  return `iif(${value} >= 0, printf('P%04d~%d', length(${value}), ${value}), ${negative})`;
}

export function decimalArithmetic(
  fn: "add" | "subtract" | "multiply" | "mod",
  operands: readonly Operand[],
  type: SqlType,
  tools: Tools,
): string {
  const args = operands.map((operand) => (type.zeros ? padded(operand, tools) : operand.sql));
  return asType(callDecimal(tools, `decimal_${fn}`, ...args), type);
}

export function decimalQuotient(
  operands: readonly Operand[],
  type: SqlType,
  rounding: DecimalRounding,
  tools: Tools,
): string {
  const args = operands.map((operand) => (type.scale === undefined ? padded(operand, tools) : operand.sql));
  const scale = `(${type.scale ?? OWN_SCALE})`;
  return asType(callDecimal(tools, "decimal_divide", ...args, scale, `'${rounding}'`), type);
}

export function roundDecimal(sql: string, scale: number, rounding: DecimalRounding, tools: Tools): string {
  return callDecimal(tools, "decimal_round", sql, `(${scale})`, `'${rounding}'`);
}
