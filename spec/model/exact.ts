/**
 * How an exact number is held. Each has one form, so equal numbers are `===`:
 * - whole: a number while safe, else a bigint. Never -0.
 * - with a fraction: the nearest double while that identifies it, else its plain text, as in "0.3333333333333333".
 *
 * Only a value of a type with `zeros` (types.ts) may be text that ends in zeros, as in "1.50".
 */
export type Exact = number | bigint | string;

/** The number `units / 10 ** scale`. */
export interface Scaled {
  readonly units: bigint;
  readonly scale: number;
}

/** A double identifies a decimal of fewer units than this. */
export const SMALL_UNITS = 1e15;
/** Each is exact as a double, so a division by one is rounded once. */
export const POWERS_OF_TEN: readonly number[] = Array.from({ length: 23 }, (_, power) =>
  Number(`1e${power}`),
);
/** Beyond this many digits on either side of the point, engines differ and relcheck stops. */
export const MOST_DIGITS = 1000;

const bigPowers: bigint[] = [];

export function tenTo(power: number): bigint {
  return (bigPowers[power] ??= 10n ** BigInt(power));
}

export function exactInteger(value: bigint): number | bigint {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

export function scaledText({ units, scale }: Scaled): string {
  if (scale === 0) return String(units);
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  return `${units < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function fromScaled(units: bigint, scale: number): Exact {
  for (; scale > 0 && units % 10n === 0n; scale--) units /= 10n;
  if (scale === 0) return exactInteger(units);
  const small = Number(units);
  return Math.abs(small) < SMALL_UNITS && scale < POWERS_OF_TEN.length
    ? small / POWERS_OF_TEN[scale]
    : scaledText({ units, scale });
}

/** Reads `-12.50` or `1.5e3`, with the scale that it is written in. Undefined when it is neither, or too long. */
export function parseScaled(text: string): Scaled | undefined {
  const parts = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text);
  if (!parts) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = parts;
  const scale = fraction.length - Number(exponent);
  if (scale > MOST_DIGITS || whole.length + Number(exponent) > MOST_DIGITS) return undefined;
  const units = BigInt(sign + whole + fraction);
  return scale < 0 ? { units: units * tenTo(-scale), scale: 0 } : { units, scale };
}

export function parseExact(text: string): Exact | undefined {
  const scaled = parseScaled(text);
  return scaled && fromScaled(scaled.units, scaled.scale);
}

export function toScaled(value: Exact): Scaled {
  if (typeof value === "bigint" || Number.isInteger(value)) return { units: BigInt(value), scale: 0 };
  const text = String(value);
  if (text.includes("e")) return parseScaled(text) as Scaled;
  const point = text.indexOf(".");
  return { units: BigInt(text.slice(0, point) + text.slice(point + 1)), scale: text.length - point - 1 };
}

/** Plain digits, with at least `scale` of them after the point. */
export function exactText(value: Exact, scale = 0): string {
  const own = toScaled(value);
  return scaledText(own.scale >= scale ? own : { units: own.units * tenTo(scale - own.scale), scale });
}

export function withoutZeros(value: Exact): Exact {
  return typeof value === "string" && value.endsWith("0") ? (parseExact(value) as Exact) : value;
}

/** Negative, zero or positive. */
export function compareExact(a: Exact, b: Exact): number {
  // Rounding to a double never reverses an order.
  const gap = Number(a) - Number(b);
  if (gap < 0 || gap > 0 || a === b) return gap || 0;
  const [x, y] = [toScaled(a), toScaled(b)];
  return Number(x.units * tenTo(y.scale) - y.units * tenTo(x.scale));
}
