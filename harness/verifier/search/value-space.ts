/** The values that a column's type allows. */
import type { Dialect } from "../../../spec/model/dialect.js";
import type { SqlType } from "../../../spec/model/types.js";
import { DECIMAL_DIGITS, MS_PER_DAY, type Value } from "../../../spec/model/values.js";

export type Present = NonNullable<Value>;

export const BASE_DAY = Date.UTC(2020, 0, 1) / MS_PER_DAY;
const FIRST_DAY = Date.UTC(1001, 0, 1) / MS_PER_DAY;
const LAST_DAY = Date.UTC(9999, 11, 31) / MS_PER_DAY;

export class ValueSpace {
  /** The gap between neighbouring numbers, as far as the search looks. */
  readonly step: number;
  private readonly scale: number;
  private readonly least: number;
  private readonly most: number;

  constructor(
    readonly type: SqlType,
    private readonly dialect: Dialect,
  ) {
    const { kind } = type;
    const clock = kind === "timestamp" || kind === "time";
    this.scale =
      kind === "decimal" || kind === "double" ? Math.min(type.scale ?? Infinity, DECIMAL_DIGITS - 2) : 0;
    this.step = clock
      ? 10 ** (3 - Math.min(type.precision ?? dialect.timestampDigits, 3))
      : kind === "double"
        ? 0.25
        : 1 / 10 ** Math.min(this.scale, 2);
    [this.least, this.most] = rangeOf(type);
  }

  get isNumber(): boolean {
    return !["text", "boolean", "opaque", "sketch", "null"].includes(this.type.kind);
  }

  holds(value: Present): boolean {
    const { type } = this;
    if (typeof value === "boolean") return type.kind === "boolean";
    if (typeof value === "bigint") return type.bits === 64 && BigInt.asIntN(64, value) === value;
    if (typeof value === "string") {
      if (type.kind !== "text") return type.kind === "opaque";
      // Where padding is in play, engines disagree on whether a trailing space counts.
      if (value.endsWith(" ") && (type.fixed || this.dialect.padsChar)) return false;
      return (
        !value.includes("\0") &&
        value.isWellFormed() &&
        (value.length <= (type.length ?? Infinity) || [...value].length <= (type.length ?? 0))
      );
    }
    if (!(value >= this.least && value <= this.most) || Object.is(value, -0)) return false;
    if (type.kind === "double") return !type.coarse || Math.fround(value) === value;
    if (type.kind !== "decimal") return value % this.step === 0;
    return (
      Number.isInteger(value) ||
      (Number(value.toFixed(this.scale)) === value && Number(value.toPrecision(DECIMAL_DIGITS)) === value)
    );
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
        return letters(index);
      case "opaque":
        return /^ARRAY|\[\]$|^JSON/i.test(this.type.name ?? "") ? `[${index}]` : String(index);
      case "date":
        return BASE_DAY + index;
      case "timestamp":
        return (BASE_DAY + index) * MS_PER_DAY;
      case "time":
        return index * 1000;
      default:
        return this.most < 10 ? this.snap(index * this.step) : index;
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
    const simple = this.simple(Math.abs(distance));
    return this.holds(simple) ? simple : this.simple(0);
  }
}

/** a, b, …, z, aa, ab, … */
function letters(index: number): string {
  return (index < 26 ? "" : letters(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26));
}

function rangeOf(type: SqlType): [number, number] {
  switch (type.kind) {
    case "integer": {
      const most = Math.min(2 ** ((type.bits ?? 32) - 1) - 1, Number.MAX_SAFE_INTEGER);
      return [type.bits === 64 ? -most : -most - 1, most];
    }
    case "decimal": {
      const most =
        10 ** Math.min((type.precision ?? Infinity) - (type.scale ?? 0), DECIMAL_DIGITS) *
        (1 - Number.EPSILON);
      return [-most, most];
    }
    case "double":
      return [-1e30, 1e30];
    case "date":
      return [FIRST_DAY, LAST_DAY];
    case "timestamp":
      return [FIRST_DAY * MS_PER_DAY, (LAST_DAY + 1) * MS_PER_DAY - 1];
    case "time":
      return [0, MS_PER_DAY - 1];
    case "dayInterval":
    case "monthInterval":
      return [-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];
    default:
      return [Infinity, -Infinity];
  }
}
