/** CAST, as spec/model/casts.ts defines it. */
import type { Dialect } from "../../../spec/model/dialect.js";
import {
  compareExact,
  exactText,
  parseExact,
  parseScaled,
  tenTo,
  withoutZeros,
  type Exact,
} from "../../../spec/model/exact.js";
import { INFINITE_INSTANT, isInfinite, TIME_DIGITS } from "../../../spec/model/instants.js";
import { isSurelyInvalid, plainDigits, readText } from "../../../spec/model/text-forms.js";
import { isDatetime, BIGINT, DECIMAL, isReal, isUuid, type SqlType } from "../../../spec/model/types.js";
import { MS_PER_DAY, valueText, type Value } from "../../../spec/model/values.js";
import {
  BAD_CAST,
  OVERFLOW,
  TOO_CLOSE,
  TOO_MANY_DIGITS,
  UNSURE_ERROR,
} from "../../../spec/program/aborts.js";
import { isSurelyWhole } from "../../../spec/program/tolerance.js";
import { inCalendar, roundInstant, wholeMilliseconds } from "./datetime.js";
import { DECIMALS, LOST_ZEROS, roundDecimal, withZeros, type Rounding } from "./decimals.js";
import { noteDoubt } from "./doubts.js";
import { digitsOf, floatText, floatToDecimal, roundDouble, toFloat } from "./floats.js";
import { fitInteger, type Integer } from "./integers.js";

export type Conversion = (value: NonNullable<Value>) => NonNullable<Value>;

/** Undefined when every value stays as it is. */
export function conversion(from: SqlType, to: SqlType, dialect: Dialect): Conversion | undefined {
  const convert = finiteConversion(from, to, dialect);
  if (!convert || !(isDatetime(from) || isDatetime(to))) return convert;
  return (value) => {
    if (isInfinite(value, from) && isDatetime(to))
      return (Math.sign(Number(value)) * INFINITE_INSTANT) / (to.kind === "date" ? MS_PER_DAY : 1);
    const converted = convert(value);
    if (isInfinite(value, from) || isInfinite(converted, to)) throw TOO_MANY_DIGITS;
    return converted;
  };
}

function finiteConversion(from: SqlType, to: SqlType, dialect: Dialect): Conversion | undefined {
  if (from.kind === "null") return undefined;
  if (to.kind === "text" && !isUuid(to)) return toText(from, to, dialect);
  if (from.kind === "text") return fromText(to, dialect);
  switch (to.kind) {
    case "boolean":
      return from.kind === "boolean" ? undefined : (value) => value !== 0;
    case "integer":
      return toInteger(from, to.bits ?? 32, dialect);
    case "decimal":
      return toDecimal(from, to, dialect);
    case "double":
      return toDouble(from, to, dialect);
    case "date":
      return from.kind === "date"
        ? undefined
        : (value) => Math.floor(wholeMilliseconds(value as Exact) / MS_PER_DAY);
    case "time":
    case "timestamp":
      return toInstant(from, to, dialect);
    default:
      return undefined;
  }
}

function toInstant(from: SqlType, to: SqlType, { values }: Dialect): Conversion {
  if (from.kind === "date" || from.kind === "integer")
    return (value) => inCalendar(Number(value) * (from.kind === "date" ? MS_PER_DAY : 1));
  const digits = values.timeCast === "keep" ? TIME_DIGITS : (to.precision ?? TIME_DIGITS);
  if (to.kind === "timestamp") return (value) => roundInstant(value as Exact, digits);
  return (value) => {
    const midnight = Math.floor(wholeMilliseconds(value as Exact) / MS_PER_DAY) * MS_PER_DAY;
    const time = roundDecimal(DECIMALS.subtract(value as Exact, midnight), digits - 3, "halfAway");
    // PostgreSQL has a time of 24:00, which the model lacks.
    if (time === MS_PER_DAY) throw TOO_MANY_DIGITS;
    return time;
  };
}

function toDouble(from: SqlType, to: SqlType, dialect: Dialect): Conversion | undefined {
  const settle = toFloat(to, dialect) as Conversion;
  if (from.kind === "integer" && !isReal(to) && !to.forDecimal) return Number;
  if (from.kind !== "double" || !to.forDecimal || from.forDecimal || dialect.values.floatDigits !== "fixed")
    return settle;
  return (value) => settle(digitsOf(Number(settle(value)), from, dialect));
}

function toInteger(from: SqlType, bits: number, dialect: Dialect): Conversion | undefined {
  if (from.kind === "boolean") return Number;
  if (from.kind === "integer" && (from.bits ?? 32) <= bits) return undefined;
  const most = Math.min(2 ** (bits - 1) - 1, Number.MAX_SAFE_INTEGER);
  const fit = (value: Integer): Integer =>
    value <= most && value >= -most ? value : fitInteger(value, bits);
  const truncates = dialect.integerCast === "truncate";
  if (from.kind === "decimal")
    return (value) => fit(roundDecimal(value as Exact, 0, truncates ? "truncate" : "halfAway") as Integer);
  if (from.kind === "timestamp") return (value) => fit(wholeMilliseconds(value as Exact));
  if (from.kind !== "double") return (value) => fit(value as Integer);
  const rounding = truncates ? "truncate" : from.forDecimal ? "halfAway" : "halfEven";
  return (value) => {
    if (!Number.isFinite(value)) throw OVERFLOW;
    const whole = fit(roundDouble(Number(value), 0, rounding) + 0);
    if (!isReal(from) && !isSurelyWhole(Number(whole))) throw TOO_CLOSE;
    return whole;
  };
}

export function decimalRounding({ decimalCast }: Dialect): Rounding {
  return decimalCast === "truncate" ? "truncate" : "halfAway";
}

function toDecimal(from: SqlType, to: SqlType, dialect: Dialect): Conversion | undefined {
  const { precision, scale = 0 } = to;
  if (from.kind !== "double" && (precision === undefined || dialect.decimalCast === "keep")) {
    if (to.zeros) return (value) => withZeros(value as Exact, from.scale ?? 0);
    return from.zeros && ((value) => withoutZeros(value as Exact));
  }
  const rounding = decimalRounding(dialect);
  const limit = tenTo(Math.max((precision ?? 0) - scale, 0));
  const [above, below] = [Number(limit), -Number(limit)];
  return (value) => {
    if (precision !== undefined && Math.abs(Number(value)) > 2 * above) throw OVERFLOW;
    const rounded =
      from.kind === "double"
        ? floatToDecimal(Number(value), from, scale, rounding, dialect)
        : roundDecimal(value as Exact, scale, rounding);
    if (precision === undefined || (Number(rounded) < above && Number(rounded) > below)) return rounded;
    if (compareExact(rounded, limit) >= 0 || compareExact(rounded, -limit) <= 0) throw OVERFLOW;
    return rounded;
  };
}

function fromText(to: SqlType, dialect: Dialect): Conversion {
  const read = to.kind === "integer" ? BIGINT : to.kind === "decimal" ? DECIMAL : to;
  const refine = isUuid(to) ? undefined : conversion(read, to, dialect);
  const dropsFraction = to.kind === "integer" && dialect.integerCast === "truncate";
  return (value) => {
    const text = String(value);
    let parsed = readText(text, to, dialect.values);
    const decimal =
      parsed === undefined && dropsFraction && !/e/i.test(text) ? parseExact(text.trim()) : undefined;
    if (decimal !== undefined) parsed = roundDecimal(decimal, 0, "truncate");
    if (parsed === undefined || parsed === null) throw isSurelyInvalid(text, to) ? BAD_CAST : UNSURE_ERROR;
    if (to.kind === "integer") fitInteger(parsed as Integer, 64);
    if (to.kind === "decimal" && to.zeros)
      return withZeros(parsed as Exact, parseScaled(plainDigits(text.trim()))?.scale ?? 0);
    return refine ? refine(parsed) : parsed;
  };
}

function spelling(from: SqlType, dialect: Dialect): (value: NonNullable<Value>) => string {
  switch (from.kind) {
    case "boolean":
      return (value) => (dialect.padsChar ? String(value).toUpperCase() : String(value));
    case "decimal":
      return (value) => {
        if (from.zeros === "lost") noteDoubt(LOST_ZEROS);
        return exactText(value as Exact, from.scale);
      };
    case "double":
      return (value) => floatText(value as Exact, from);
    case "time":
    case "timestamp":
      if (dialect.values.textForms !== "postgres") break;
      return (value) => valueText(value, from).replace(/(\.\d*[1-9])0+$/, "$1") + (from.zoned ? "+00" : "");
  }
  return (value) => valueText(value, from);
}

function unpadded(text: string): string {
  return text.endsWith(" ") ? text.replace(/(?<! ) +$/, "") : text;
}

function toText(from: SqlType, to: SqlType, dialect: Dialect): Conversion | undefined {
  const { length = Infinity } = to;
  const pads = to.fixed === true && dialect.padsChar && length < Infinity;
  const trims = to.fixed === true && dialect.values.blankPadded;
  if (from.kind === "text" && length === Infinity && !trims) return undefined;
  const spell = spelling(from, dialect);
  return (value) => {
    let text = spell(value);
    if (text.length > length || pads) {
      const kept = [...text].slice(0, length);
      text = kept.join("") + (pads ? " ".repeat(length - kept.length) : "");
    }
    return trims ? unpadded(text) : text;
  };
}
