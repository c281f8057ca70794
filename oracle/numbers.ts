/** Formulas on SQLite's own integers and doubles. */
import { isReal, type SqlType } from "../spec/model/types.js";
import type { Bind } from "./bindings.js";
import type { Tools } from "./operands.js";

/** As many as a double holds for sure. */
const SAFE_DIGITS = 15;

/** Drops a double's fraction digits past `scale`, counting it as the decimal of its first 15 digits. */
export function roundHalfAway(sql: string, scale: number, bind: Bind): string {
  const value = bind(sql);
  const units = bind(`power(10, max(0, ${SAFE_DIGITS} - length(CAST(abs(1.0 * ${value}) AS INTEGER))))`);
  const kept = bind(`min(${units}, 1e${scale})`);
  const rounded = `round(round(${value} * ${units}) / (${units} / ${kept})) / ${kept}`;
  return `iif(${value} = floor(${value}), ${value}, ${rounded})`;
}

export function roundHalfEven(sql: string, bind: Bind): string {
  const value = bind(sql);
  const low = bind(`floor(${value})`);
  return `iif(${value} - ${low} > 0.5 OR (${value} - ${low} = 0.5 AND mod(${low}, 2) <> 0), ceil(${value}), ${low})`;
}

/** The nearest number of 24 significant bits. */
function nearestReal(sql: string, bind: Bind): string {
  const value = bind(sql);
  const lastBit = bind(`power(2, max(floor(log2(abs(${value}))) - 23, -149))`);
  const rounded = `${roundHalfEven(`(${value} / ${lastBit})`, bind)} * ${lastBit}`;
  return `iif(${value} = 0 OR abs(${value}) = 9e999, ${value}, ${rounded})`;
}

/**
 * A float of this type, from a formula over floats. SQLite makes NULL of NaN, so where the dialect has one,
 * NaN goes in as NULL, and a NULL that no argument explains comes out as NaN.
 */
export function floatFormula(
  args: readonly string[],
  type: SqlType,
  { dialect, bind }: Tools,
  formula: (args: readonly string[]) => string,
): string {
  const rounded = (sql: string): string => (isReal(type) ? nearestReal(sql, bind) : sql);
  if (dialect.values.nonFinite === "absent") return rounded(formula(args));
  const atoms = args.map(bind);
  const result = rounded(
    formula(atoms.map((atom) => (/^[a-z']/i.test(atom) ? `nullif(${atom}, 'NaN')` : atom))),
  );
  return `(CASE WHEN ${atoms.map((atom) => `${atom} IS NOT NULL`).join(" AND ")} THEN coalesce(${result}, 'NaN') END)`;
}

/** The remainder with the sign of the divisor, which is a positive constant. */
export function floorMod(sql: string, divisor: number): string {
  return `((${sql} % ${divisor} + ${divisor}) % ${divisor})`;
}

export function floorDivide(sql: string, divisor: number, bind: Bind): string {
  const value = bind(sql);
  return `(${value} / ${divisor} - (${value} % ${divisor} < 0))`;
}

/** An integer's nearest multiple of `unit`, half away from zero. */
export function nearestMultiple(sql: string, unit: number, bind: Bind): string {
  const value = bind(sql);
  return `((${value} + sign(${value}) * ${unit / 2}) / ${unit} * ${unit})`;
}
