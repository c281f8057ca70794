/** How an engine types an expression, as data. Each dialect has one of these as `typing`. */

export interface TypeRules {
  /** Integer arithmetic is done in the wider operand's type, or always in 64 bits. */
  readonly integerArithmetic: "wider" | "bigint";
  /** Arithmetic on REAL values, and their sum, is a REAL. */
  readonly realArithmetic: boolean;
  /** SIGN, and FLOOR and CEIL of a decimal that fits, give an integer. */
  readonly wholeNumbersAreIntegers: boolean;
  /** The width of TIMESTAMPDIFF. */
  readonly differenceBits: 32 | 64;
  /** SUM of integers, where `bigintSumIsDecimal` does not say otherwise. */
  readonly integerSum: "bigint" | "decimal" | "argument";
  /** ROUND, TRUNCATE and SIGN of a decimal keep its scale. */
  readonly roundingKeepsScale: boolean;
  /**
   * Text beside a number or a date is read as one of that type, or as the widest of its kind: a DOUBLE or
   * a TIMESTAMP.
   */
  readonly textOperands: "alike" | "widest";
  /** A DATE plus an interval. With "byUnit" it stays a DATE unless hours or less are added. */
  readonly datePlusInterval: "timestamp" | "date" | "byUnit";
  /** A DATE plus an integer, and one DATE minus another, count days. */
  readonly countsDays: boolean;
  /** A value of any type may stand for one of any other, so no mismatch of types is an error. */
  readonly convertsAnything?: boolean;
}

export const POSTGRES_TYPING: TypeRules = {
  integerArithmetic: "wider",
  realArithmetic: true,
  wholeNumbersAreIntegers: false,
  differenceBits: 64,
  integerSum: "bigint",
  roundingKeepsScale: false,
  textOperands: "alike",
  datePlusInterval: "timestamp",
  countsDays: true,
};

export const CALCITE_TYPING: TypeRules = {
  ...POSTGRES_TYPING,
  differenceBits: 32,
  integerSum: "argument",
  roundingKeepsScale: true,
  datePlusInterval: "date",
};

export const MYSQL_TYPING: TypeRules = {
  integerArithmetic: "bigint",
  realArithmetic: false,
  wholeNumbersAreIntegers: true,
  differenceBits: 64,
  integerSum: "decimal",
  roundingKeepsScale: false,
  textOperands: "widest",
  datePlusInterval: "byUnit",
  countsDays: false,
  convertsAnything: true,
};
