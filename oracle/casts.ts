/** The conversions of spec/model/casts.ts. SQLite's own CAST agrees with almost none of them. */
import type { Dialect } from "../spec/model/dialect.js";
import { UnsupportedError } from "../spec/model/errors.js";
import { typeName, type SqlType } from "../spec/model/types.js";
import { DECIMAL_DIGITS, MS_PER_DAY } from "../spec/model/values.js";
import type { Bind } from "./bindings.js";
import { datetimeText, readDate, readTime } from "./dates.js";
import {
  floorDivide,
  floorMod,
  fractionOf,
  nearestDecimal,
  rescale,
  roundHalfEven,
  type Operand,
} from "./numbers.js";
import { pad } from "./texts.js";

const SPACES = "char(9, 10, 11, 12, 13, 32, 160)";

function decimalText({ sql, type }: Operand, bind: Bind): string {
  const value = bind(sql);
  const whole = `iif(${value} < 0, '-', '') || CAST(abs(1.0 * ${value}) AS INTEGER)`;
  const zeros = "0".repeat(Math.max((type.scale ?? 0) - DECIMAL_DIGITS, 0));
  const digits = bind(`printf('%0${DECIMAL_DIGITS}d${zeros}', abs(${bind(fractionOf(value, bind))}))`);
  // Where a cast keeps all digits, a value may have more than its scale.
  const shown = `substr(${digits}, 1, max(${type.scale ?? 0}, length(rtrim(${digits}, '0'))))`;
  return `(${whole} || rtrim('.' || ${shown}, '.'))`;
}

function plainText(operand: Operand, dialect: Dialect, bind: Bind): string {
  switch (operand.type.kind) {
    case "text":
      return operand.sql;
    case "boolean": {
      const [yes, no] = dialect.padsChar ? ["TRUE", "FALSE"] : ["true", "false"];
      return `(CASE ${operand.sql} WHEN 1 THEN '${yes}' WHEN 0 THEN '${no}' END)`;
    }
    case "decimal":
      return decimalText(operand, bind);
    case "date":
    case "time":
    case "timestamp":
      return datetimeText(operand, bind);
    default:
      return `CAST(${operand.sql} AS TEXT)`;
  }
}

function toText(operand: Operand, { length, fixed }: SqlType, dialect: Dialect, bind: Bind): string {
  const text = plainText(operand, dialect, bind);
  if (length === undefined) return text;
  return fixed && dialect.padsChar
    ? pad("right", [text, String(length), "' '"], bind)
    : `substr(${text}, 1, ${Math.min(length, 2 ** 31 - 1)})`;
}

function toInteger({ sql, type }: Operand, dialect: Dialect, bind: Bind): string {
  if (type.kind !== "decimal" && type.kind !== "double") return sql;
  if (dialect.integerCast === "truncate") return `CAST(${sql} AS INTEGER)`;
  return `CAST(${type.kind === "double" ? roundHalfEven(sql, bind) : `round(${sql})`} AS INTEGER)`;
}

function toDecimal({ sql, type }: Operand, { scale }: SqlType, dialect: Dialect, bind: Bind): string {
  if (type.kind === "integer") return sql;
  if (scale !== undefined && dialect.decimalCast !== "keep")
    return rescale(sql, scale, dialect.decimalCast, bind);
  return type.kind === "double" ? nearestDecimal(sql, bind) : sql;
}

function fromText(sql: string, target: SqlType, dialect: Dialect, bind: Bind): string | undefined {
  const text = `trim(${sql}, ${SPACES})`;
  switch (target.kind) {
    case "boolean":
      return `(lower(${text}) = 'true')`;
    case "integer":
      return `CAST(${text} AS INTEGER)`;
    case "double":
      return `CAST(${text} AS REAL)`;
    case "decimal":
      return toDecimal({ sql: `CAST(${text} AS REAL)`, type: { kind: "double" } }, target, dialect, bind);
    case "time":
      return readTime(text, bind);
    case "date":
    case "timestamp":
      return readDate(text, target.kind === "timestamp", bind);
    default:
      return undefined;
  }
}

function conversion(operand: Operand, target: SqlType, dialect: Dialect, bind: Bind): string | undefined {
  const { sql, type } = operand;
  if (type.kind === "null") return "NULL";
  if (target.kind === "text") return toText(operand, target, dialect, bind);
  if (type.kind === "text") return fromText(sql, target, dialect, bind);
  if (target.kind === "decimal") return toDecimal(operand, target, dialect, bind);
  if (target.kind === type.kind) return sql;
  switch (target.kind) {
    case "boolean":
      return `(${sql} <> 0)`;
    case "integer":
      return toInteger(operand, dialect, bind);
    case "double":
      return `(1.0 * ${sql})`;
    case "date":
      return floorDivide(sql, MS_PER_DAY, bind);
    case "time":
      return floorMod(sql, MS_PER_DAY);
    case "timestamp":
      return type.kind === "date" ? `(${sql} * ${MS_PER_DAY})` : sql;
    default:
      return undefined;
  }
}

export function convert(operand: Operand, target: SqlType, dialect: Dialect, bind: Bind): string {
  const sql = conversion(operand, target, dialect, bind);
  if (sql === undefined)
    throw new UnsupportedError(`CAST from ${typeName(operand.type)} to ${typeName(target)}`);
  return sql;
}
