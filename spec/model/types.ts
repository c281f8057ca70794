/** SQL types. Nullability is not part of a type: it depends on the operator (see nullability.ts). */
import { commonNestedType, nestedTypeName } from "./nested-types.js";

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
  /** Both have `members`, and are held as nested-values.ts says. */
  | "array"
  | "struct"
  /** Any other. Its values are text tokens, never looked into, unless they are JSON (json-values.ts). */
  | "opaque";

/** A field of a struct, or the element of an array, which has no name. */
export interface Member {
  readonly name: string;
  readonly type: SqlType;
  /** Declared so in a table. */
  readonly notNull?: boolean;
}

export interface SqlType {
  readonly kind: TypeKind;
  readonly members?: readonly Member[];
  /** An array in which order does not count, so that it is held sorted. A map's elements are its entries. */
  readonly form?: "multiset" | "map";
  /** The width of an integer. A double of 32 is a REAL. */
  readonly bits?: 8 | 16 | 32 | 64;
  /** Total digits of a decimal, or fraction digits of a time or timestamp. */
  readonly precision?: number;
  /** Fraction digits of a decimal. Absent when unconstrained. */
  readonly scale?: number;
  /** Most characters of a text. Absent when unbounded. */
  readonly length?: number;
  /** CHAR rather than VARCHAR. */
  readonly fixed?: boolean;
  /** VARCHAR of no length, rather than TEXT. The two differ only beside a CHAR. */
  readonly varying?: boolean;
  /** A whole number that the engine holds without a sign, so that a result below zero is an error there. */
  readonly unsigned?: boolean;
  /** Text under the collation NOCASE, or under one of MySQL's that ignore case. */
  readonly ignoresCase?: boolean;
  /** A timestamp with a time zone. The session's is UTC. */
  readonly zoned?: boolean;
  /** A double that stands for a decimal of the engine's, whose last digits the model does not know. */
  readonly forDecimal?: boolean;
  /** Such a double, of which engines keep only about four fraction digits. */
  readonly coarse?: boolean;
  /**
   * In a prepared plan: its values have their trailing zeros, or the sign of a zero, since a text or a
   * quotient depends on those. They are "lost" where an operator on the way may have dropped some.
   */
  readonly zeros?: "kept" | "lost";
  /** An integer that stands for whatever an unknown function returns (unknown-functions.ts). */
  readonly guessed?: boolean;
  /** How an opaque type was spelled, or UUID for a text that is one. */
  readonly name?: string;
}

export const BOOLEAN: SqlType = { kind: "boolean" };
export const INTEGER: SqlType = { kind: "integer", bits: 32 };
export const BIGINT: SqlType = { kind: "integer", bits: 64 };
export const DECIMAL: SqlType = { kind: "decimal" };
export const UNSIGNED_BIGINT: SqlType = { kind: "decimal", precision: 20, scale: 0, unsigned: true };
export const DOUBLE: SqlType = { kind: "double" };
export const REAL: SqlType = { kind: "double", bits: 32 };
export const NEAR_DECIMAL: SqlType = { kind: "double", forDecimal: true };
export const UUID: SqlType = { kind: "text", name: "UUID" };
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

export function isReal(type: SqlType): boolean {
  return type.kind === "double" && type.bits === 32;
}

export function isUuid(type: SqlType): boolean {
  return type.kind === "text" && type.name === UUID.name;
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
    case "double":
      return isReal(type) ? "REAL" : "DOUBLE";
    case "text":
      if (isUuid(type)) return "UUID";
      return (type.fixed ? "CHAR" : "VARCHAR") + (type.length === undefined ? "" : `(${type.length})`);
    case "dayInterval":
      return "INTERVAL DAY";
    case "monthInterval":
      return "INTERVAL MONTH";
    case "array":
    case "struct":
      return nestedTypeName(type);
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

/** An unsigned integer is held in the next wider type. */
export function unsignedType(bits: 8 | 16 | 32 | 64): SqlType {
  return bits === 64
    ? UNSIGNED_BIGINT
    : { kind: "integer", bits: (2 * bits) as 16 | 32 | 64, unsigned: true };
}

/** The greatest value of an unsigned type. */
export function mostUnsigned({ kind, bits = 32 }: SqlType): bigint {
  return 2n ** BigInt(kind === "integer" ? bits / 2 : 64) - 1n;
}

export function isUnsigned({ unsigned, scale = 0, kind }: SqlType): boolean {
  return unsigned === true && scale === 0 && kind !== "double";
}

function widerDecimal(a: SqlType, b: SqlType): SqlType {
  if (a.precision === undefined || b.precision === undefined)
    return a.scale !== undefined && a.scale === b.scale ? { ...DECIMAL, scale: a.scale } : DECIMAL;
  const scale = Math.max(a.scale ?? 0, b.scale ?? 0);
  const whole = Math.max(a.precision - (a.scale ?? 0), b.precision - (b.scale ?? 0));
  return { kind: "decimal", precision: whole + scale, scale };
}

function widerFloat(a: SqlType, b: SqlType): SqlType {
  const floats = [a, b].filter(({ kind }) => kind === "double");
  const coarse = floats.find((type) => type.coarse);
  if (coarse || floats.every(({ forDecimal }) => forDecimal)) return coarse ?? NEAR_DECIMAL;
  return floats.every((type) => isReal(type) || type.forDecimal) ? REAL : DOUBLE;
}

function widerInstant(a: SqlType, b: SqlType): SqlType {
  const [wider, other] = (a.precision ?? Infinity) >= (b.precision ?? Infinity) ? [a, b] : [b, a];
  return other.zoned ? { ...wider, zoned: true } : wider;
}

/** The narrowest type that holds every value of both, if there is one. */
export function commonType(a: SqlType, b: SqlType): SqlType | undefined {
  if (a.kind === "null") return b;
  if (b.kind === "null") return a;
  if (a.members) return commonNestedType(a, b);
  if (isNumeric(a) && isNumeric(b)) {
    if (a.kind === "double" || b.kind === "double") return widerFloat(a, b);
    if (a.kind === "integer" && b.kind === "integer") return (a.bits ?? 32) >= (b.bits ?? 32) ? a : b;
    if (isUnsigned(a) && isUnsigned(b)) return a.kind === "decimal" ? a : b;
    return widerDecimal(asDecimal(a), asDecimal(b));
  }
  if (a.kind === "text" && b.kind === "text") {
    if (isUuid(a) && isUuid(b)) return a;
    if (a.length === undefined || b.length === undefined) return TEXT;
    return { kind: "text", length: Math.max(a.length, b.length), fixed: a.fixed && b.fixed };
  }
  if (a.kind === b.kind && (a.kind === "timestamp" || a.kind === "time")) return widerInstant(a, b);
  if (isDatetime(a) && isDatetime(b)) return a.kind === "timestamp" ? a : b;
  return a.kind === b.kind ? a : undefined;
}
