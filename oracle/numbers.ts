/**
 * Exact arithmetic on SQLite's doubles. A decimal is held as the double nearest to it, so each result
 * is worked out in whole units and divided once.
 */
import type { Dialect } from "../spec/model/dialect.js";
import { asDecimal, type SqlType } from "../spec/model/types.js";
import { DECIMAL_DIGITS } from "../spec/model/values.js";
import type { Bind } from "./bindings.js";

/** A value in SQL, with its type. */
export interface Operand {
  readonly sql: string;
  readonly type: SqlType;
}

export type Rounding = "round" | "truncate";

/** One more than a decimal may have, and few enough for a double to count exactly. */
const SAFE_DIGITS = DECIMAL_DIGITS + 1;
export const FRACTION_UNITS = `1${"0".repeat(DECIMAL_DIGITS)}`;

/** The scale of a type whose every value can be counted in units of it, with digits to spare. */
export function smallScale(type: SqlType, dialect: Dialect, spareDigits = 0): number | undefined {
  const { precision, scale } = asDecimal(type);
  // Where a cast keeps all digits, a type's scale promises nothing.
  if (dialect.decimalCast === "keep" || precision === undefined || scale === undefined) return undefined;
  return Math.max(precision, scale) + spareDigits <= SAFE_DIGITS ? scale : undefined;
}

/** How many units make 1, for the finest unit that decimals as large as these atoms can have. */
function unitsFor(atoms: readonly string[], bind: Bind): string {
  const sizes = atoms.map((atom) => `abs(1.0 * ${atom})`);
  return bind(`power(10, max(0, ${SAFE_DIGITS} - length(CAST(max(${sizes.join(", ")}, 0) AS INTEGER))))`);
}

/** The decimal that a double is a few bits away from. */
export function nearestDecimal(sql: string, bind: Bind): string {
  const value = bind(sql);
  const units = unitsFor([value], bind);
  return `(round(${value} * ${units}) / ${units})`;
}

/** The first 14 fraction digits of a decimal atom, as an integer with its sign. */
export function fractionOf(atom: string, bind: Bind): string {
  const units = bind(`CAST(${unitsFor([atom], bind)} AS INTEGER)`);
  return `(CAST(round(${atom} * ${units}) AS INTEGER) % ${units} * (${FRACTION_UNITS} / ${units}))`;
}

export function exactSum(a: string, operator: "+" | "-", b: string, bind: Bind): string {
  const [left, right] = [bind(a), bind(b)];
  const units = unitsFor([left, right], bind);
  return `((round(${left} * ${units}) ${operator} round(${right} * ${units})) / ${units})`;
}

export function arithmetic(
  operator: "+" | "-" | "*",
  [a, b]: readonly string[],
  type: SqlType,
  dialect: Dialect,
  bind: Bind,
): string {
  if (type.kind === "double") return `(1.0 * ${a} ${operator} ${b})`;
  const plain = `(${a} ${operator} ${b})`;
  if (type.kind !== "decimal") return plain;
  const scale = smallScale(type, dialect);
  if (scale !== undefined) return `(round(${plain} * 1e${scale}) / 1e${scale})`;
  return operator === "*" ? nearestDecimal(plain, bind) : exactSum(a, operator, b, bind);
}

export function remainder([a, b]: readonly string[], type: SqlType, bind: Bind): string {
  if (type.kind === "integer") return `(${a} % ${b})`;
  const [left, right] = [bind(a), bind(b)];
  if (type.kind === "double") return `(${left} - ${right} * trunc(1.0 * ${left} / ${right}))`;
  const units = unitsFor([left, right], bind);
  // A dividend below the divisor is the answer, and may be finer than the divisor's units.
  const reduced = `mod(round(${left} * ${units}), round(${right} * ${units})) / ${units}`;
  return `(CASE WHEN abs(1.0 * ${left}) < abs(1.0 * ${right}) THEN ${left} ELSE ${reduced} END)`;
}

/** Drops the fraction digits past `scale`. A double counts as the decimal of its first 15 digits. */
export function rescale(sql: string, scale: number, rounding: Rounding, bind: Bind): string {
  if (scale >= DECIMAL_DIGITS) return nearestDecimal(sql, bind);
  const value = bind(sql);
  const units = unitsFor([value], bind);
  const kept = bind(`min(${units}, 1e${scale})`);
  return `(${rounding === "round" ? "round" : "trunc"}(round(${value} * ${units}) / (${units} / ${kept})) / ${kept})`;
}

export function roundHalfEven(sql: string, bind: Bind): string {
  const value = bind(sql);
  const low = bind(`floor(${value})`);
  return `(${low} + (${value} - ${low} > 0.5 OR (${value} - ${low} = 0.5 AND mod(${low}, 2) <> 0)))`;
}

/** The remainder with the sign of the divisor, which is a positive constant. */
export function floorMod(sql: string, divisor: number): string {
  return `((${sql} % ${divisor} + ${divisor}) % ${divisor})`;
}

export function floorDivide(sql: string, divisor: number, bind: Bind): string {
  const value = bind(sql);
  return `(${value} / ${divisor} - (${value} % ${divisor} < 0))`;
}
