/** SQL types. Nullability is not part of a type: it depends on the operator (see nullability.ts). */

export type TypeKind =
  | "boolean"
  | "integer"
  | "decimal"
  | "double"
  | "text"
  | "date"
  | "time"
  | "timestamp"
  | "dayInterval"
  | "monthInterval"
  /** The type of a bare NULL, until context gives it another. */
  | "null"
  /** A mergeable aggregate state, held as canonical text (see spec/program/sketches). */
  | "sketch"
  /** Arrays, JSON and the like. Their values are carried as text tokens and never looked into. */
  | "opaque";

export interface SqlType {
  readonly kind: TypeKind;
  /** Integers only. */
  readonly bits?: 8 | 16 | 32 | 64;
  /** Total digits of a decimal, or fraction digits of a time or timestamp. */
  readonly precision?: number;
  /** Fraction digits of a decimal. Absent when unconstrained. */
  readonly scale?: number;
  /** Most characters of a text. Absent when unbounded. */
  readonly length?: number;
  /** CHAR rather than VARCHAR. */
  readonly fixed?: boolean;
  /** A double that engines hold to about six digits: REAL, or a decimal quotient. */
  readonly coarse?: boolean;
  /** How an opaque type was spelled. */
  readonly name?: string;
}

export const BOOLEAN: SqlType = { kind: "boolean" };
export const INTEGER: SqlType = { kind: "integer", bits: 32 };
export const BIGINT: SqlType = { kind: "integer", bits: 64 };
export const DECIMAL: SqlType = { kind: "decimal" };
export const DOUBLE: SqlType = { kind: "double" };
export const TEXT: SqlType = { kind: "text" };
export const DATE: SqlType = { kind: "date" };
export const TIME: SqlType = { kind: "time" };
export const TIMESTAMP: SqlType = { kind: "timestamp" };
export const DAY_INTERVAL: SqlType = { kind: "dayInterval" };
export const MONTH_INTERVAL: SqlType = { kind: "monthInterval" };
export const NULL_TYPE: SqlType = { kind: "null" };
export const SKETCH: SqlType = { kind: "sketch" };

const INTEGER_NAMES = { 8: "TINYINT", 16: "SMALLINT", 32: "INTEGER", 64: "BIGINT" } as const;
const INTEGER_DIGITS = { 8: 3, 16: 5, 32: 10, 64: 19 } as const;

export function isNumeric(type: SqlType): boolean {
  return type.kind === "integer" || type.kind === "decimal" || type.kind === "double";
}

export function isDatetime(type: SqlType): boolean {
  return type.kind === "date" || type.kind === "timestamp";
}

export function isInterval(type: SqlType): boolean {
  return type.kind === "dayInterval" || type.kind === "monthInterval";
}

export function sameType(a: SqlType, b: SqlType): boolean {
  return typeName(a) === typeName(b);
}

/** The standard spelling, as in `DECIMAL(7, 2)`. */
export function typeName(type: SqlType): string {
  switch (type.kind) {
    case "integer":
      return INTEGER_NAMES[type.bits ?? 32];
    case "decimal":
      return type.precision === undefined ? "DECIMAL" : `DECIMAL(${type.precision}, ${type.scale ?? 0})`;
    case "text":
      return (type.fixed ? "CHAR" : "VARCHAR") + (type.length === undefined ? "" : `(${type.length})`);
    case "dayInterval":
      return "INTERVAL DAY";
    case "monthInterval":
      return "INTERVAL MONTH";
    case "opaque":
      return type.name ?? "ANY";
    default:
      return type.kind.toUpperCase();
  }
}

/** An exact numeric type seen as a decimal. */
export function asDecimal(type: SqlType): SqlType {
  if (type.kind !== "integer") return type;
  return { kind: "decimal", precision: INTEGER_DIGITS[type.bits ?? 32], scale: 0 };
}

function widerDecimal(a: SqlType, b: SqlType): SqlType {
  if (a.precision === undefined || b.precision === undefined) return DECIMAL;
  const scale = Math.max(a.scale ?? 0, b.scale ?? 0);
  const whole = Math.max(a.precision - (a.scale ?? 0), b.precision - (b.scale ?? 0));
  return { kind: "decimal", precision: whole + scale, scale };
}

/** The narrowest type that holds every value of both, if there is one. */
export function commonType(a: SqlType, b: SqlType): SqlType | undefined {
  if (a.kind === "null") return b;
  if (b.kind === "null") return a;
  if (isNumeric(a) && isNumeric(b)) {
    if (a.kind === "double" || b.kind === "double") {
      return a.coarse || b.coarse ? { kind: "double", coarse: true } : DOUBLE;
    }
    if (a.kind === "integer" && b.kind === "integer") return (a.bits ?? 32) >= (b.bits ?? 32) ? a : b;
    return widerDecimal(asDecimal(a), asDecimal(b));
  }
  if (a.kind === "text" && b.kind === "text") {
    if (a.length === undefined || b.length === undefined) return TEXT;
    return { kind: "text", length: Math.max(a.length, b.length), fixed: a.fixed && b.fixed };
  }
  if (isDatetime(a) && isDatetime(b)) return a.kind === "timestamp" ? a : b;
  return a.kind === b.kind ? a : undefined;
}
