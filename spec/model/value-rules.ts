/** How an engine computes with values, as data. Each dialect has one of these as `values`. */

/** The scale of a decimal quotient, from the digits of its dividend and its divisor. */
export type QuotientScale = (dividend: Digits, divisor: Digits) => number;

export interface Digits {
  readonly precision: number;
  readonly scale: number;
}

export interface ValueRules {
  /**
   * A decimal quotient, rounded half away from zero:
   * - "significant": to at least 16 significant digits, by a scale that depends on the values.
   * - a function: to the scale that it gives for the operands' types.
   * - "approximate": engines of this dialect cut it at different digits, so it is held as a double.
   */
  readonly quotient: "significant" | "approximate" | QuotientScale;
  /** A decimal keeps its own scale through CASE, UNION and their like, rather than take the widest. */
  readonly scalePerValue: boolean;
  /** Decimal arithmetic whose result needs more whole digits than this overflows. Absent if none does. */
  readonly wholeDigits?: number;
  /** SQRT, LN, EXP and POWER of a decimal give a decimal. The model computes them as doubles. */
  readonly decimalMath: boolean;
  /**
   * NaN and the infinities:
   * - "ordered": columns hold them. NaN equals itself and is the greatest. Finite operands never give one.
   * - "absent": no value is one, so an operation that would give one is an error.
   */
  readonly nonFinite: "ordered" | "absent";
  /** The type of arithmetic on a REAL and an exact number, and of their comparison. */
  readonly realWithExact: "double" | "real";
  /** How ROUND of a double settles a tie. With "wholeHalfEven", it goes away from zero if digits are kept. */
  readonly roundsDouble: "halfEven" | "wholeHalfEven" | "halfAway";
  /** A double becomes a decimal by its first 15 digits and a REAL by 6, or by the fewest that identify it. */
  readonly floatDigits: "fixed" | "shortest";
  /** CHAR is padded with spaces that only LIKE and CONCAT see. */
  readonly blankPadded: boolean;
  /** UPPER and LOWER map one character to one, or may lengthen a text, as from ß to SS. */
  readonly caseMapping: "simple" | "full";
  /** What LPAD and RPAD give for a negative length. */
  readonly negativePadding: "empty" | "error";
  /** A LIKE pattern that ends in its escape is an error: always, or only if the match gets that far. */
  readonly danglingEscape: "always" | "whenReached";
  /** What a cast to a TIME or TIMESTAMP of fewer fraction digits does with the others. */
  readonly timeCast: "round" | "keep";
  /**
   * "postgres" reads `yes` as a boolean and `1_000` or `0x1f` as a number, writes a float, and writes a
   * time without trailing zeros. "plain" does none of these.
   */
  readonly textForms: "postgres" | "plain";
  /** A BOOLEAN column is a TINYINT. The model stores only TRUE and FALSE. */
  readonly storesBooleansAsIntegers?: boolean;
}

export const POSTGRES_VALUES: ValueRules = {
  quotient: "significant",
  scalePerValue: true,
  decimalMath: true,
  nonFinite: "ordered",
  realWithExact: "double",
  roundsDouble: "wholeHalfEven",
  floatDigits: "fixed",
  blankPadded: true,
  caseMapping: "simple",
  negativePadding: "empty",
  danglingEscape: "whenReached",
  timeCast: "round",
  textForms: "postgres",
};

/** What the engines that run on the JVM share. */
export const JVM_VALUES: ValueRules = {
  quotient: "approximate",
  scalePerValue: false,
  decimalMath: false,
  nonFinite: "absent",
  realWithExact: "real",
  roundsDouble: "halfAway",
  floatDigits: "shortest",
  blankPadded: false,
  caseMapping: "full",
  negativePadding: "error",
  danglingEscape: "always",
  timeCast: "keep",
  textForms: "plain",
};

/** What `div_precision_increment` adds to the dividend's scale by default, and the most that a scale can be. */
const MYSQL_QUOTIENT = { increment: 4, mostScale: 30 };

export const MYSQL_VALUES: ValueRules = {
  ...JVM_VALUES,
  quotient: ({ scale }) => Math.min(scale + MYSQL_QUOTIENT.increment, MYSQL_QUOTIENT.mostScale),
  realWithExact: "double",
  roundsDouble: "halfEven",
  caseMapping: "simple",
  timeCast: "round",
  storesBooleansAsIntegers: true,
};

export function roundsHalfEven({ roundsDouble }: ValueRules, digits: number): boolean {
  return roundsDouble === "halfEven" || (roundsDouble === "wholeHalfEven" && digits === 0);
}
