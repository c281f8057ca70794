/**
 * SQLite has no decimals, so they are text that sorts as the numbers do, and decimal.js computes with them.
 * 12.5 is `P0002~12.5`: its sign and count of whole digits, then itself. -12.5 is `N9997:87.4~-12.5`, with
 * the count and the digits complemented. Each trailing zero that must be kept is a trailing space.
 */
import { Decimal as DefaultDecimal } from "decimal.js";

/** Enough that no sum or product is ever rounded. */
const Decimal = DefaultDecimal.clone({ precision: 1e6 });
type Decimal = DefaultDecimal;

const ROUNDINGS = {
  round: Decimal.ROUND_HALF_UP,
  truncate: Decimal.ROUND_DOWN,
  floor: Decimal.ROUND_FLOOR,
  ceil: Decimal.ROUND_CEIL,
} as const;
export type DecimalRounding = keyof typeof ROUNDINGS;

const MOST_COUNTED = 9999;
const LONGEST = 4000;

function stored(number: Decimal, scale = 0): string {
  if (!number.isFinite() || Math.abs(number.e) > LONGEST) throw new RangeError("not a decimal");
  const digits = number.abs().toFixed();
  const count = digits.split(".")[0].length;
  const zeros = " ".repeat(Math.max(scale - number.decimalPlaces(), 0));
  const padded = (value: number): string => String(value).padStart(4, "0");
  if (!number.lt(0)) return `P${padded(count)}~${digits}${zeros}`;
  const complement = digits.replace(/\d/g, (digit) => String(9 - Number(digit)));
  return `N${padded(MOST_COUNTED - count)}:${complement}~-${digits}${zeros}`;
}

/** Reads the stored form, or plain digits. */
function read(text: string): Decimal {
  const digits = text.slice(text.indexOf("~") + 1).trim();
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?$/i.test(digits)) throw new RangeError("not a decimal");
  return new Decimal(digits);
}

function scaleOf(text: string): number {
  return read(text).decimalPlaces() + text.length - text.trimEnd().length;
}

/** From digits such as `1.50` or `1e3`, with the zeros that they are written with. */
export function decimalOf(digits: string): string {
  const [mantissa, exponent = "0"] = digits.toLowerCase().split("e");
  return stored(read(digits), (mantissa.split(".")[1]?.length ?? 0) - Number(exponent));
}

export function decimalText(text: string, scale = 0): string {
  return read(text).toFixed(Math.max(scaleOf(text), scale));
}

function quotient(a: Decimal, b: Decimal, scale: number, rounding: DecimalRounding): Decimal {
  const shift = new Decimal(`1e${scale + 1}`);
  return a.times(shift).divToInt(b).div(shift).toDecimalPlaces(scale, ROUNDINGS[rounding]);
}

/** Sixteen digits, less four for each group of four that the quotient is expected to have before its point. */
function significantScale(a: Decimal, b: Decimal, least: number): number {
  const group = (number: Decimal): number => (number.isZero() ? 0 : Math.floor(number.e / 4));
  const leading = (number: Decimal): Decimal =>
    number
      .abs()
      .times(`1e${-4 * group(number)}`)
      .floor();
  const groups = group(a) - group(b) - Number(leading(a).lte(leading(b)));
  return Math.min(1000, Math.max(16 - 4 * groups, least));
}

function root(square: Decimal, scale: number, rounding: DecimalRounding): Decimal {
  const Truncating = Decimal.clone({
    precision: Math.max(square.e, 0) + scale + 4,
    rounding: Decimal.ROUND_DOWN,
  });
  return Truncating.sqrt(square).toDecimalPlaces(scale, ROUNDINGS[rounding]);
}

/** Stands for a scale that the values decide. */
export const OWN_SCALE = -1;

type Rest = readonly (string | number | null)[];
const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, scaleOf(text)), 0);
const total = (numbers: readonly Decimal[]): Decimal =>
  numbers.reduce((sum, each) => sum.plus(each), new Decimal(0));

function binary(apply: (a: Decimal, b: Decimal) => Decimal, scale: (a: number, b: number) => number) {
  return (a: string, [b]: Rest): string =>
    stored(apply(read(a), read(String(b))), scale(scaleOf(a), scaleOf(String(b))));
}

/** Each throws a RangeError outside its domain. A list is separated by commas. */
export const DECIMAL_FUNCTIONS = {
  decimal_of: (digits) => decimalOf(digits),
  decimal_text: (a, [scale]) => decimalText(a, Number(scale)),
  decimal_to_double: (a) => read(a).toNumber(),
  decimal_pad: (a, [scale]) => stored(read(a), Math.max(scaleOf(a), Number(scale))),
  decimal_add: binary((a, b) => a.plus(b), Math.max),
  decimal_subtract: binary((a, b) => a.minus(b), Math.max),
  decimal_multiply: binary(
    (a, b) => a.times(b),
    (a, b) => a + b,
  ),
  decimal_mod: binary((a, b) => a.mod(b), Math.max),
  decimal_divide: (a, [b, declared, rounding]) => {
    const [x, y] = [read(a), read(String(b))];
    const scale = declared === OWN_SCALE ? significantScale(x, y, widest([a, String(b)])) : Number(declared);
    return stored(quotient(x, y, scale, rounding as DecimalRounding), scale);
  },
  decimal_round: (a, [scale, rounding]) =>
    stored(read(a).toNearest(`1e${-Number(scale)}`, ROUNDINGS[rounding as DecimalRounding])),
  decimal_sum: (list) => stored(total(list.split(",").map(read)), widest(list.split(","))),
  /** As a JSON array that starts at 0. What precedes an item's ~ is not read. */
  decimal_running_sums: (list) => {
    let sum = new Decimal(0);
    return JSON.stringify(["0", ...list.split(",")].map((text) => stored((sum = sum.plus(read(text))))));
  },
  decimal_scale: scaleOf,
  decimal_variance: (list, [fn, least, declared, rounding]) => {
    const texts = list.split(",");
    const numbers = texts.map(read);
    const excess = total(numbers.map((x) => x.times(x)))
      .times(texts.length)
      .minus(total(numbers).pow(2));
    const divisor = new Decimal(texts.length * (texts.length - Number(String(fn).endsWith("samp"))));
    if (excess.isZero()) return stored(excess.div(divisor));
    const [how, isRoot] = [rounding as DecimalRounding, String(fn).startsWith("stddev")];
    const own = significantScale(excess, divisor, 2 * Math.max(widest(texts), Number(least)));
    const scale = declared === OWN_SCALE ? own : Number(declared);
    const variance =
      isRoot && declared !== OWN_SCALE
        ? quotient(excess, divisor, 2 * scale + 2, "truncate")
        : quotient(excess, divisor, scale, how);
    return stored(isRoot ? root(variance, scale, how) : variance, scale);
  },
} satisfies Record<string, (text: string, rest: Rest) => string | number>;

/** A finite double's first digits, or with 0 the fewest that identify it. */
export function decimalOfDouble(value: number, digits: number): string {
  if (digits === 0) return stored(new Decimal(value));
  const [sign, hexadecimal] = [value < 0 ? "-" : "", Math.abs(value).toString(16)];
  if (!Number.isFinite(value)) throw new RangeError("not a decimal");
  // Hexadecimal digits are exact, so a tie is seen as one.
  return stored(new Decimal(`${sign}0x${hexadecimal}`).toSignificantDigits(digits, Decimal.ROUND_HALF_EVEN));
}

/** PostgreSQL's text of a finite float that is not zero. */
export function floatText(value: number, isReal: boolean): string {
  let digits = new Decimal(value).toSignificantDigits(Number.isInteger(value) ? 17 : 15);
  for (let count = 9; isReal && count > 0; count--) {
    const shorter = new Decimal(value).toSignificantDigits(count);
    if (Math.fround(shorter.toNumber()) === value) digits = shorter;
  }
  const plain = digits.e >= -4 && digits.e < (isReal ? 6 : 15);
  return plain ? digits.toFixed() : digits.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
}
