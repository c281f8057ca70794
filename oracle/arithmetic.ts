/** The numeric functions. Their operands are already of the result's kind. */
import { dividesToInfinity } from "../spec/model/operands.js";
import { DECIMAL, DOUBLE, INTEGER, type SqlType } from "../spec/model/types.js";
import { roundsHalfEven } from "../spec/model/value-rules.js";
import { convert } from "./casts.js";
import { DECIMAL_ZERO, decimalArithmetic, decimalQuotient, roundDecimal } from "./decimals.js";
import { floatFormula, roundHalfAway, roundHalfEven } from "./numbers.js";
import type { Operand, Tools } from "./operands.js";

const OPERATORS = { add: "+", subtract: "-", multiply: "*", divide: "/", mod: "%" } as const;

export function arithmetic(
  fn: keyof typeof OPERATORS,
  operands: readonly Operand[],
  type: SqlType,
  tools: Tools,
): string {
  if (type.kind === "decimal")
    return fn === "divide"
      ? decimalQuotient(operands, type, "round", tools)
      : decimalArithmetic(fn, operands, type, tools);
  const args = operands.map(({ sql }) => sql);
  if (type.kind !== "double") return `(${args.join(` ${OPERATORS[fn]} `)})`;
  return floatFormula(args, type, tools, ([a, b]) => {
    if (fn === "divide" && dividesToInfinity(type, tools.dialect)) {
      const [left, right] = [tools.bind(a), tools.bind(b)];
      return `iif(${right} = 0, ${left} * 9e999, 1.0 * ${left} / ${right})`;
    }
    if (fn !== "mod") return `(1.0 * ${a} ${OPERATORS[fn]} ${b})`;
    const [left, right] = [tools.bind(a), tools.bind(b)];
    return `(${left} - ${right} * trunc(1.0 * ${left} / ${right}))`;
  });
}

export function negate(operand: Operand, tools: Tools): string {
  const { sql, type } = operand;
  if (type.kind === "decimal")
    return decimalArithmetic("subtract", [{ sql: DECIMAL_ZERO, type: DECIMAL }, operand], type, tools);
  // SQLite's own minus subtracts from 0, which never gives -0.
  return type.kind === "double" ? floatFormula([sql], DOUBLE, tools, ([a]) => `(-1.0 * ${a})`) : `(- ${sql})`;
}

/** SQLite's abs() raises an error for the least integer. */
export function abs({ sql, type }: Operand, tools: Tools): string {
  if (type.kind === "double") return floatFormula([sql], DOUBLE, tools, ([a]) => `(abs(1.0 * ${a}) + 0.0)`);
  const value = tools.bind(sql);
  return `max(${value}, ${negate({ sql: value, type }, tools)})`;
}

export function sign({ sql, type }: Operand, tools: Tools): string {
  const value = tools.bind(sql);
  if (type.kind !== "decimal") return `iif(${value} = 'NaN', 0, sign(${value}))`;
  const order = `((rtrim(${value}) > ${DECIMAL_ZERO}) - (${value} < ${DECIMAL_ZERO}))`;
  return convert({ sql: order, type: INTEGER }, DECIMAL, tools);
}

export function rounded(
  how: "floor" | "ceil" | "round",
  { sql, type }: Operand,
  digits: number,
  tools: Tools,
): string {
  if (type.kind === "decimal") return roundDecimal(sql, digits, how, tools);
  if (type.kind !== "double") {
    if (digits >= 0) return sql;
    return convert(
      { sql: roundDecimal(`CAST(${sql} AS TEXT)`, digits, how, tools), type: DECIMAL },
      type,
      tools,
    );
  }
  const toEven = !type.forDecimal && roundsHalfEven(tools.dialect.values, digits);
  return floatFormula([sql], type, tools, ([a]) => {
    if (how !== "round") return `${how}(1.0 * ${a})`;
    if (!toEven) return roundHalfAway(a, digits, tools.bind);
    const value = tools.bind(`(1.0 * ${a})`);
    return `iif(${value} = floor(${value}), ${value}, ${roundHalfEven(`(1e${digits} * ${value})`, tools.bind)} / 1e${digits})`;
  });
}

export function realFunction(name: string, args: readonly string[], type: SqlType, tools: Tools): string {
  return floatFormula(args, type, tools, (values) => {
    if (name !== "power") return `${name}(${values[0]})`;
    // These two hold even for NaN.
    const [base, exponent] = values.map(tools.bind);
    const hasNaN = tools.dialect.values.nonFinite !== "absent";
    return hasNaN
      ? `iif(${base} = 1 OR ${exponent} = 0, 1.0, power(${base}, ${exponent}))`
      : `power(${base}, ${exponent})`;
  });
}
