/** Types, literals and search arguments, as Calcite writes them. */
import type { Bound, Literal, Range, Search } from "../../../model/expr.js";
import { isDatetime, isNumeric, typeName, type SqlType } from "../../../model/types.js";
import { quoteText, valueText, type Value } from "../../../model/values.js";
import type { PlanStyle } from "../spelling/vocabulary.js";

export function typeText(type: SqlType, style: PlanStyle): string {
  switch (type.kind) {
    case "text":
      return typeName(type) + (style === "calcite" ? "" : ' CHARACTER SET "UTF-8"');
    case "time":
    case "timestamp":
      return `${typeName(type)}(${type.precision ?? 3})`;
    default:
      return typeName(type);
  }
}

/** Java's spelling, with the exponent that Calcite adds. */
function doubleText(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  const plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7);
  const [digits, exponent = "0"] = (plain ? String(value) : value.toExponential()).split("e");
  return `${digits.includes(".") ? digits : `${digits}.0`}E${Number(exponent)}`;
}

function decimalText(value: NonNullable<Value>, type: SqlType): string {
  const [whole, fraction = ""] = valueText(value, type).split(".");
  const digits = fraction.padEnd(type.scale ?? 0, "0");
  return digits === "" ? whole : `${whole}.${digits}`;
}

/** A value without its type. */
export function bareText(value: Value, type: SqlType, style: PlanStyle): string {
  if (value === null) return "null";
  if (type.members) return quoteText(valueText(value, type));
  if (typeof value === "string" && !isNumeric(type) && !isDatetime(type))
    return (style === "calcite" ? "" : "_UTF-8") + quoteText(value);
  if (type.kind === "double") return doubleText(Number(value));
  return type.kind === "decimal" ? decimalText(value, type) : valueText(value, type);
}

function showsItsType({ value, type }: Literal, style: PlanStyle): boolean {
  if (value === null) return false;
  switch (type.kind) {
    case "boolean":
    case "date":
      return true;
    case "integer":
      return (type.bits ?? 32) === 32;
    case "text":
      return type.fixed === true && type.length === [...String(value)].length;
    case "time":
    case "timestamp":
      return (type.precision ?? (style === "calcite" ? Number(value) % 1000 : 3)) === 0;
    default:
      return false;
  }
}

export function literalText(expr: Literal, style: PlanStyle): string {
  const text = bareText(expr.value, expr.type, style);
  return showsItsType(expr, style) ? text : `${text}:${typeText(expr.type, style)}`;
}

const EVERYTHING = { true: "TRUE", false: "IS NOT NULL", null: "=" } as const;
const NOTHING = { true: "IS NULL", false: "FALSE", null: "<>" } as const;

export function sargText({ operand, ranges, nullAs }: Search, style: PlanStyle): string {
  if (ranges.length === 0) return `Sarg[${NOTHING[`${nullAs}`]}]`;
  if (!ranges[0].low && !ranges[0].high) return `Sarg[${EVERYTHING[`${nullAs}`]}]`;

  const { type } = operand;
  const typed = !showsItsType({ kind: "literal", value: 0, type }, style);
  const suffix = typed ? `:${typeText(type, style)}` : "";
  const end = ({ value }: Bound): string => bareText(value, type, style) + suffix;
  const rangeText = ({ low, high }: Range): string => {
    if (low && high && low.value === high.value) return end(low);
    const from = low ? (low.closed ? "[" : "(") + end(low) : "(-∞";
    return `${from}..${high ? end(high) + (high.closed ? "]" : ")") : "+∞)"}`;
  };
  const nulls = nullAs === null ? "" : `; NULL AS ${nullAs ? "TRUE" : "FALSE"}`;
  return `Sarg[${ranges.map(rangeText).join(", ")}${nulls}]${suffix}`;
}
