/** CAST, as spec/model/casts.ts defines it. */
import type { Dialect } from "../../../spec/model/dialect.js";
import { DECIMAL, type SqlType } from "../../../spec/model/types.js";
import { MS_PER_DAY, parseValue, valueText, type Value } from "../../../spec/model/values.js";
import { BAD_CAST, OVERFLOW, TOO_MANY_DIGITS } from "../../../spec/program/aborts.js";
import { inCalendar } from "./datetime.js";
import { fitDecimal, fitInteger, roundDecimal, roundDouble, type Numeric } from "./numbers.js";

export type Conversion = (value: NonNullable<Value>) => NonNullable<Value>;

/** Undefined when every value stays as it is. */
export function conversion(from: SqlType, to: SqlType, dialect: Dialect): Conversion | undefined {
  if (from.kind === "null") return undefined;
  if (to.kind === "text") return toText(from, to, dialect);
  if (from.kind === "text") return fromText(to, dialect);
  switch (to.kind) {
    case "boolean":
      return from.kind === "boolean" ? undefined : (value) => value !== 0;
    case "integer":
      return toInteger(from, to.bits ?? 32, dialect);
    case "decimal":
      return toDecimal(from, to, dialect);
    case "double":
      return Number;
    case "date":
      return from.kind === "date" ? undefined : (value) => Math.floor(Number(value) / MS_PER_DAY);
    case "time":
      return (value) => ((Number(value) % MS_PER_DAY) + MS_PER_DAY) % MS_PER_DAY;
    case "timestamp":
      return (value) => inCalendar(Number(value) * (from.kind === "date" ? MS_PER_DAY : 1));
    default:
      return undefined;
  }
}

function toInteger(from: SqlType, bits: number, dialect: Dialect): Conversion | undefined {
  if (from.kind === "boolean") return Number;
  if (from.kind === "integer" && (from.bits ?? 32) <= bits) return undefined;
  const most = Math.min(2 ** (bits - 1) - 1, Number.MAX_SAFE_INTEGER);
  const fit = (value: Numeric): Numeric =>
    value <= most && value >= -most ? value : fitInteger(value, bits);
  const truncates = dialect.integerCast === "truncate";
  if (from.kind === "decimal")
    return (value) => fit(roundDecimal(fitDecimal(value as Numeric), 0, truncates ? "truncate" : "halfAway"));
  if (from.kind === "double")
    return (value) => fit(roundDouble(Number(value), 0, truncates ? "truncate" : "halfEven"));
  return (value) => fit(value as Numeric);
}

function toDecimal(from: SqlType, to: SqlType, dialect: Dialect): Conversion {
  const { precision, scale = 0 } = to;
  if (precision === undefined || dialect.decimalCast === "keep")
    return (value) => fitDecimal(value as Numeric);
  const round = from.kind === "double" ? roundDouble : roundDecimal;
  const rounding = dialect.decimalCast === "round" ? "halfAway" : "truncate";
  const limit = 10 ** (precision - scale);
  return (value) => {
    const rounded = round(Number(value), scale, rounding);
    if (Math.abs(rounded) >= limit) throw OVERFLOW;
    return fitDecimal(rounded);
  };
}

function fromText(to: SqlType, dialect: Dialect): Conversion {
  const refine = conversion(to.kind === "integer" ? { kind: "integer", bits: 64 } : to, to, dialect);
  const dropsFraction = to.kind === "integer" && dialect.integerCast === "truncate";
  return (value) => {
    const text = String(value);
    let parsed = parseValue(text, to);
    const decimal = parsed === undefined && dropsFraction ? parseValue(text, DECIMAL) : undefined;
    if (typeof decimal === "number") parsed = Math.trunc(decimal) + 0;
    if (parsed === undefined || parsed === null) {
      throw to.kind === "decimal" && Number.isFinite(parseFloat(text)) ? TOO_MANY_DIGITS : BAD_CAST;
    }
    if (typeof parsed === "bigint") fitInteger(parsed, 64);
    return refine ? refine(parsed) : parsed;
  };
}

const MOST_PRINTED_DIGITS = 20;

function toText(from: SqlType, to: SqlType, dialect: Dialect): Conversion | undefined {
  const { length } = to;
  const pads = to.fixed === true && dialect.padsChar;
  if (from.kind === "text" && length === undefined) return undefined;
  return (value) => {
    let text = valueText(value, from);
    if (from.kind === "boolean" && dialect.padsChar) text = text.toUpperCase();
    if (from.kind === "decimal" && from.scale) {
      if (from.scale > MOST_PRINTED_DIGITS) throw TOO_MANY_DIGITS;
      const [whole, fraction = ""] = text.split(".");
      text = `${whole}.${fraction.padEnd(from.scale, "0")}`;
    }
    if (length === undefined || (text.length <= length && !pads)) return text;
    const kept = [...text].slice(0, length);
    return kept.join("") + (pads ? " ".repeat(length - kept.length) : "");
  };
}
