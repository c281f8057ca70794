/** The conversions of spec/model/casts.ts. SQLite's own CAST agrees with almost none of them. */
import type { Bind } from "./bindings.js";
import { UnsupportedError } from "../spec/model/errors.js";
import { DECIMAL, isReal, isUuid, typeName, NEAR_DECIMAL, type SqlType } from "../spec/model/types.js";
import { datetimeText, DAY, readDate, readTime, roundTime } from "./dates.js";
import { asType, callDecimal, decimalOfInteger, padded, roundDecimal } from "./decimals.js";
import { floatFormula, floorDivide, floorMod, roundHalfEven } from "./numbers.js";
import { exactDigits, type Operand, type Tools } from "./operands.js";
import { pad } from "./texts.js";

const SPACES = "char(9, 10, 11, 12, 13, 32, 160)";

function floatText({ sql, type }: Operand, { bind, callHost }: Tools): string {
  const value = bind(sql);
  const special = `WHEN 'NaN' THEN 'NaN' WHEN 9e999 THEN 'Infinity' WHEN -9e999 THEN '-Infinity'`;
  const zero = `WHEN 0 THEN iif(atan2(${value}, -1) < 0, '-0', '0')`;
  return `(CASE ${value} ${special} ${zero} ELSE ${callHost("float_text", { sql: value, type }, String(Number(isReal(type))))} END)`;
}

function plainText(operand: Operand, tools: Tools): string {
  const { dialect, bind } = tools;
  const { sql, type } = operand;
  switch (type.kind) {
    case "text":
      return sql;
    case "boolean": {
      const [yes, no] = dialect.padsChar ? ["TRUE", "FALSE"] : ["true", "false"];
      return `(CASE ${sql} WHEN 1 THEN '${yes}' WHEN 0 THEN '${no}' END)`;
    }
    case "decimal":
      return callDecimal(tools, "decimal_text", sql, String(type.scale ?? 0));
    case "double":
      return floatText(operand, tools);
    case "date":
    case "time":
    case "timestamp": {
      const trims = dialect.values.textForms === "postgres";
      return `(${datetimeText(operand, bind, trims)}${trims && type.zoned ? " || '+00'" : ""})`;
    }
    default:
      return `CAST(${sql} AS TEXT)`;
  }
}

function toText(operand: Operand, { length, fixed }: SqlType, tools: Tools): string {
  const { dialect, bind } = tools;
  const text = plainText(operand, tools);
  if (length !== undefined && fixed && dialect.padsChar)
    return pad("right", [text, String(length), "' '"], bind);
  const cut = length === undefined ? text : `substr(${text}, 1, ${Math.min(length, 2 ** 31 - 1)})`;
  return fixed && dialect.values.blankPadded ? `rtrim(${cut}, ' ')` : cut;
}

function toInteger({ sql, type }: Operand, tools: Tools): string {
  const truncates = tools.dialect.integerCast === "truncate";
  if (type.kind === "timestamp") return floorDivide(sql, 1000, tools.bind);
  if (type.kind === "decimal") {
    // CAST stops reading at the point.
    const whole = truncates ? sql : roundDecimal(sql, 0, "round", tools);
    return `CAST(${exactDigits({ sql: whole, type }, tools)} AS INTEGER)`;
  }
  if (type.kind !== "double") return sql;
  return `CAST(${truncates ? sql : type.forDecimal ? `round(${sql})` : roundHalfEven(sql, tools.bind)} AS INTEGER)`;
}

function decimalOfFloat({ sql, type }: Operand, { dialect, bind, callHost }: Tools): string {
  const value = bind(sql);
  const fixed = isReal(type) ? "6" : "15";
  const digits =
    dialect.values.floatDigits === "fixed" ? fixed : bind(`iif(${value} = floor(${value}), 0, 15)`);
  return callHost("decimal_of_double", { sql: value, type }, digits);
}

function toDecimal(operand: Operand, target: SqlType, tools: Tools): string {
  const { sql, type } = operand;
  const { decimalCast } = tools.dialect;
  if (type.kind === "integer") return decimalOfInteger(sql, tools);
  const rounding = decimalCast === "truncate" ? "truncate" : "round";
  if (type.kind === "double")
    return roundDecimal(decimalOfFloat(operand, tools), target.scale ?? 0, rounding, tools);
  if (target.precision === undefined || decimalCast === "keep")
    return target.zeros ? padded(operand, tools) : type.zeros ? asType(sql, target) : sql;
  return roundDecimal(sql, target.scale ?? 0, rounding, tools);
}

function toDouble(operand: Operand, target: SqlType, tools: Tools): string {
  const { sql, type } = operand;
  if (type.kind === "decimal")
    return toDouble({ sql: callDecimal(tools, "decimal_to_double", sql), type: NEAR_DECIMAL }, target, tools);
  const keepsDigits = type.forDecimal || tools.dialect.values.floatDigits !== "fixed";
  if (type.kind === "double" && target.forDecimal && !keepsDigits)
    return callDecimal(tools, "decimal_to_double", decimalOfFloat(operand, tools));
  if (isReal(target)) return floatFormula([sql], target, tools, ([value]) => `(1.0 * ${value})`);
  return type.kind === "double" ? sql : `(1.0 * ${sql})`;
}

function readUuid(sql: string, { bind }: Tools): string {
  const digits = bind(`lower(replace(trim(${sql}, '{}'), '-', ''))`);
  const groups = [
    [1, 8],
    [9, 4],
    [13, 4],
    [17, 4],
    [21, 12],
  ];
  return `(${groups.map(([from, count]) => `substr(${digits}, ${from}, ${count})`).join(" || '-' || ")})`;
}

/** A sign, and then digits with at most `points` points among them. */
function isNumeral(sql: string, points: 0 | 1, bind: Bind): string {
  const text = bind(sql);
  const digits = bind(`substr(${text}, 1 + (${text} GLOB '[+-]*'))`);
  const stray =
    points === 0 ? `${digits} GLOB '*[^0-9]*'` : `${digits} GLOB '*[^0-9.]*' OR ${digits} GLOB '*.*.*'`;
  return `(${digits} GLOB '*[0-9]*' AND NOT (${stray}))`;
}

/** The text, or NULL if it cannot spell a value of this kind. */
export function readable(sql: string, kind: string, bind: Bind): string {
  const whole = bind(sql);
  const text = bind(`lower(trim(${whole}, ${SPACES}))`);
  const scientific = (): string => {
    const e = bind(`instr(${text} || 'e', 'e')`);
    const exponent = isNumeral(`substr(${text}, ${e} + 1)`, 0, bind);
    return `${isNumeral(`substr(${text}, 1, ${e} - 1)`, 1, bind)} AND (${e} > length(${text}) OR ${exponent})`;
  };
  const tests: Readonly<Record<string, (() => string) | undefined>> = {
    integer: () => isNumeral(text, 1, bind),
    decimal: scientific,
    double: () => `(${scientific()}) OR ${text} GLOB '*nan*' OR ${text} GLOB '*inf*'`,
    boolean: () => `${text} <> ''`,
  };
  return `iif(${tests[kind]?.() ?? `${text} GLOB '*[0-9]*'`}, ${whole}, NULL)`;
}

/** The executor has checked the text, so a formula need only tell the valid ones apart. */
function fromText(sql: string, target: SqlType, tools: Tools): string | undefined {
  const { bind, callHost } = tools;
  const text = bind(`trim(${sql}, ${SPACES})`);
  const digits = (): string => bind(`replace(${text}, '_', '')`);
  const plain = (): string =>
    bind(`iif(${digits()} GLOB '*0[xXoObB]*', ${callHost("radix_digits", digits())}, ${digits()})`);
  switch (target.kind) {
    case "text":
      return readUuid(text, tools);
    case "boolean":
      return `(lower(substr(${text}, 1, 1)) IN ('t', 'y', '1') OR lower(${text}) = 'on')`;
    case "integer":
      return `CAST(${plain()} AS INTEGER)`;
    case "double": {
      const infinity = `iif(${text} GLOB '-*', -9e999, 9e999)`;
      const number = `iif(${text} = '-0', -1.0 * 0.0, ${callDecimal(tools, "decimal_to_double", text)})`;
      const read = `(CASE WHEN lower(${text}) GLOB '*nan' THEN 'NaN' WHEN lower(${text}) GLOB '*inf*' THEN ${infinity} ELSE ${number} END)`;
      return toDouble({ sql: read, type: NEAR_DECIMAL }, target, tools);
    }
    case "decimal":
      return toDecimal(
        { sql: callDecimal(tools, "decimal_of", plain()), type: { ...DECIMAL, zeros: "kept" } },
        target,
        tools,
      );
    case "time":
      return roundTime(readTime(text, bind), target, tools);
    case "date":
      return readDate(text, target, bind);
    case "timestamp":
      return roundTime(readDate(text, target, bind), target, tools);
    default:
      return undefined;
  }
}

function conversion(operand: Operand, target: SqlType, tools: Tools): string | undefined {
  const { sql, type } = operand;
  if (type.kind === "null") return "NULL";
  if (target.kind === "text" && !isUuid(target)) return toText(operand, target, tools);
  if (type.kind === "text") return fromText(sql, target, tools);
  switch (target.kind) {
    case "decimal":
      return toDecimal(operand, target, tools);
    case "double":
      return toDouble(operand, target, tools);
    case "integer":
      return toInteger(operand, tools);
    case "boolean":
      return `(${sql} <> 0)`;
    case "date":
      return type.kind === "date" ? sql : floorDivide(sql, DAY, tools.bind);
    case "time":
      return roundTime(floorMod(sql, DAY), target, tools);
    case "timestamp":
      return type.kind === "timestamp"
        ? roundTime(sql, target, tools)
        : `(${sql} * ${type.kind === "date" ? DAY : 1000})`;
    default:
      return target.kind === type.kind ? sql : undefined;
  }
}

export function convert(operand: Operand, target: SqlType, tools: Tools): string {
  const sql = conversion(operand, target, tools);
  if (sql === undefined)
    throw new UnsupportedError(`CAST from ${typeName(operand.type)} to ${typeName(target)}`);
  return sql;
}
