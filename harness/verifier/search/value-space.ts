/** The values that a column's type allows. */
import type { Dialect } from "../../../spec/model/dialect.js";
import {
  parseExact,
  POWERS_OF_TEN,
  SMALL_UNITS,
  tenTo,
  toScaled,
  type Exact,
} from "../../../spec/model/exact.js";
import { isInfinite, splitInstant, TIME_DIGITS } from "../../../spec/model/instants.js";
import { heldJson, isJson } from "../../../spec/model/json-values.js";
import { isReal, isUuid, type SqlType } from "../../../spec/model/types.js";
import { MS_PER_DAY, NAN, parseValue, type Value } from "../../../spec/model/values.js";
import { simpleJson } from "./json-space.js";
import { holdsNested, simpleNested } from "./nested-space.js";

export type Present = NonNullable<Value>;

export const BASE_DAY = Date.UTC(2020, 0, 1) / MS_PER_DAY;
export const FIRST_DAY = Date.UTC(1001, 0, 1) / MS_PER_DAY;
export const LAST_DAY = Date.UTC(9999, 11, 31) / MS_PER_DAY;

const LONGEST_SPAN = 100 * 366 * MS_PER_DAY;

/** A decimal of no declared size gets this many digits on either side of its point. */
const WIDEST_DECIMAL = 38;
const MOST_REMEMBERED = 2000;

export class ValueSpace {
  /** The gap between neighbouring numbers, as far as the search looks. */
  readonly step: number;
  /** The fraction digits that a value may have. Negative for times of less than milliseconds. */
  readonly scale: number;
  /** Of each field of a struct, or of an array's elements. */
  readonly members: readonly ValueSpace[];
  private readonly least: number;
  private readonly most: number;
  /** Within its range, that is. */
  private readonly holdsAllWholes: boolean;
  private texts?: Map<string, boolean>;

  constructor(
    readonly type: SqlType,
    private readonly dialect: Dialect,
  ) {
    const { kind } = type;
    const clock = kind === "timestamp" || kind === "time";
    this.scale = clock
      ? Math.min(type.precision ?? dialect.timestampDigits, TIME_DIGITS) - 3
      : kind === "decimal"
        ? (type.scale ?? WIDEST_DECIMAL)
        : 0;
    if (clock) this.step = 10 ** Math.max(-this.scale, 0);
    else this.step = kind === "double" ? 0.25 : 1 / 10 ** Math.min(this.scale, 2);
    this.members = (type.members ?? []).map((member) => new ValueSpace(member.type, dialect));
    [this.least, this.most] = rangeOf(type);
    this.holdsAllWholes = kind === "integer" || kind === "decimal";
  }

  /** The space of another type in the same dialect. */
  of(type: SqlType): ValueSpace {
    return new ValueSpace(type, this.dialect);
  }

  /** Pinot stores an empty array as NULL. */
  private get isMultiValued(): boolean {
    return this.type.kind === "array" && !this.type.form && this.dialect.conventions.pinotFunctions;
  }

  get isNumber(): boolean {
    return !["text", "boolean", "opaque", "array", "struct", "sketch", "null"].includes(this.type.kind);
  }

  holds(value: Present): boolean {
    if (typeof value === "number" && this.holdsAllWholes && (value | 0) === value && value !== 0)
      return value >= this.least && value <= this.most;
    if (typeof value !== "string") return this.fits(value);
    // Telling takes a parse or a scan, and the same few texts come again and again.
    this.texts ??= new Map();
    let fits = this.texts.get(value);
    if (fits === undefined) {
      if (this.texts.size >= MOST_REMEMBERED) this.texts.clear();
      this.texts.set(value, (fits = this.fits(value)));
    }
    return fits;
  }

  private fits(value: Present): boolean {
    const { type } = this;
    if (type.members) return holdsNested(this, value) && !(this.isMultiValued && value === "");
    if (isInfinite(value, type)) return this.dialect.values.textForms === "postgres";
    if (typeof value === "boolean") return type.kind === "boolean";
    if (type.kind === "text" || type.kind === "opaque")
      return typeof value === "string" && this.holdsText(value);
    if (typeof value === "number" && Number.isSafeInteger(value) && type.kind !== "double")
      return (
        value >= this.least &&
        value <= this.most &&
        !Object.is(value, -0) &&
        (this.step <= 1 || value % this.step === 0)
      );
    if (type.kind === "double") return this.holdsFloat(value);
    if (type.kind === "integer")
      return typeof value === "bigint" && type.bits === 64 && BigInt.asIntN(64, value) === value;
    return (type.kind === "decimal" || this.scale > 0) && this.holdsExact(value);
  }

  private holdsText(value: string): boolean {
    const { type } = this;
    if (type.kind === "opaque") return !isJson(type) || heldJson(value) === value;
    if (isUuid(type)) return parseValue(value, type) === value;
    // Where padding is in play, a trailing space is not stored, or engines disagree on whether it counts.
    if (value.endsWith(" ") && (type.fixed || this.dialect.padsChar)) return false;
    return (
      !value.includes("\0") &&
      value.isWellFormed() &&
      (value.length <= (type.length ?? Infinity) || [...value].length <= (type.length ?? 0))
    );
  }

  private holdsFloat(value: Exact): boolean {
    if (typeof value !== "number" || !Number.isFinite(value))
      return (
        this.dialect.values.nonFinite === "ordered" &&
        (value === NAN || value === Infinity || value === -Infinity)
      );
    return !isReal(this.type) || Math.fround(value) === value;
  }

  private holdsExact(value: Exact): boolean {
    if (typeof value === "number" && this.type.kind === "decimal" && this.scale < POWERS_OF_TEN.length) {
      const units = Math.round(value * POWERS_OF_TEN[this.scale]);
      if (Math.abs(units) < SMALL_UNITS)
        return units / POWERS_OF_TEN[this.scale] === value && Math.abs(value) < this.most + 1;
    }
    // Only the one form of a number is a value.
    if (parseExact(String(value)) !== value) return false;
    const { units, scale } = toScaled(value);
    if (this.type.kind !== "decimal")
      return scale <= this.scale && Number(value) >= this.least && splitInstant(value)[0] <= this.most;
    const limit = tenTo(wholeDigitsOf(this.type) + scale);
    return scale <= this.scale && units < limit && -units < limit;
  }

  /** The nearest multiple of `step`. */
  snap(value: number): number {
    return this.step >= 1
      ? Math.round(value / this.step) * this.step + 0
      : Math.round(value / this.step) / Math.round(1 / this.step) + 0;
  }

  /** The simplest values, for an index from 0. They repeat or leave the type once it runs out. */
  simple(index: number): Present {
    switch (this.type.kind) {
      case "boolean":
        return index % 2 === 1;
      case "text":
        return isUuid(this.type)
          ? `00000000-0000-4000-8000-${index.toString(16).padStart(12, "0")}`
          : letters(index);
      case "array":
      case "struct":
        return simpleNested(this, index + Number(this.isMultiValued));
      case "opaque":
        if (isJson(this.type)) return simpleJson(index);
        return /^ARRAY|\[\]$|^JSON/i.test(this.type.name ?? "") ? `[${index}]` : String(index);
      case "date":
        return BASE_DAY + index;
      case "timestamp":
        return (BASE_DAY + index) * MS_PER_DAY;
      case "time":
      case "dayInterval":
        return index * 1000;
      default:
        return this.most < 9 ? this.snap(index * this.step) : index;
    }
  }

  /** The value `distance` places after `start`, in a run of distinct ones. */
  after(start: Value, distance: number): Present {
    if (distance === 0 && start !== null) return start;
    if (typeof start === "number") {
      const next = this.snap(start + distance * Math.max(this.step, 1));
      if (this.holds(next)) return next;
    }
    if (typeof start === "string" && this.type.kind === "text") {
      const next = /^-?\d{1,9}$/.test(start)
        ? String(Number(start) + distance)
        : start + letters(Math.abs(distance));
      if (this.holds(next)) return next;
    }
    let simple = this.simple(Math.abs(distance));
    // The run's first texts were made by lengthening `start`, and must not come again.
    if (this.type.kind === "text" && typeof start === "string" && String(simple).startsWith(start))
      simple = `0${String(simple).slice(1)}`;
    return this.holds(simple) ? simple : this.simple(0);
  }
}

/** a, b, …, z, aa, ab, … */
function letters(index: number): string {
  return (index < 26 ? "" : letters(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26));
}

export function wholeDigitsOf({ precision, scale = 0 }: SqlType): number {
  return precision === undefined ? WIDEST_DECIMAL : precision - scale;
}

/** The least and the greatest whole number. */
function rangeOf(type: SqlType): [number, number] {
  switch (type.kind) {
    case "integer": {
      const most = Math.min(2 ** ((type.bits ?? 32) - 1) - 1, Number.MAX_SAFE_INTEGER);
      return [type.bits === 64 ? -most : -most - 1, most];
    }
    case "decimal":
      return [1 - 10 ** wholeDigitsOf(type), 10 ** wholeDigitsOf(type) - 1];
    case "double":
      return [-Infinity, Infinity];
    case "date":
      return [FIRST_DAY, LAST_DAY];
    case "timestamp":
      return [FIRST_DAY * MS_PER_DAY, (LAST_DAY + 1) * MS_PER_DAY - 1];
    case "time":
      return [0, MS_PER_DAY - 1];
    case "dayInterval":
      return [-LONGEST_SPAN, LONGEST_SPAN];
    case "monthInterval":
      return [-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];
    default:
      return [Infinity, -Infinity];
  }
}
