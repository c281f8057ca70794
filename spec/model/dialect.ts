export type DialectName = "standard" | "calcite" | "pinot" | "doris";

/** Everything that differs between engines, as data. */
export interface Dialect {
  readonly name: DialectName;
  /** NULL sorts last ascending and first descending. */
  readonly nullsSortHigh: boolean;
  /** Whether `7 / 2` is 3 or 3.5. */
  readonly integerDivision: "truncate" | "real";
  readonly divisionByZero: "error" | "null";
  /** AVG, variance and deviation keep their argument's type, so that of integers is truncated. */
  readonly averageKeepsType: boolean;
  /** SUM of BIGINT is DECIMAL, which matters once it is divided. */
  readonly bigintSumIsDecimal: boolean;
  /** Engines that give a decimal quotient only a few fraction digits. */
  readonly coarseQuotients: boolean;
  /** How a cast drops fraction digits. "round" is half away from zero, but half to even from a double to an integer. */
  readonly integerCast: "round" | "truncate";
  /** "keep" ignores the target's precision and scale. */
  readonly decimalCast: "round" | "truncate" | "keep";
  /** A cast to CHAR(n) pads with spaces. */
  readonly padsChar: boolean;
  /** Text may stand where a number is expected, and the reverse. */
  readonly implicitTextCasts: boolean;
  /** BOOLEAN is a small integer, so either may stand for the other. */
  readonly booleanIsInteger: boolean;
  /** The position of the first character for SUBSTR. */
  readonly substrBase: 0 | 1;
  /** LIKE's escape character when none is given. Empty for none. */
  readonly likeEscape: string;
  /** CONCAT, GREATEST and LEAST skip NULL arguments rather than return NULL. */
  readonly variadicsSkipNulls: boolean;
  /** The fraction digits of a TIMESTAMP that declares none, up to the three that the model holds. */
  readonly timestampDigits: 0 | 3;
  /** A UNIQUE key treats NULL as one more value. */
  readonly uniqueNullsCollide: boolean;
  /** A shuffle can use a table's storage hash, and multi-column hashes ignore key order. */
  readonly sharedHash: boolean;
}

const standard: Dialect = {
  name: "standard",
  nullsSortHigh: true,
  integerDivision: "truncate",
  divisionByZero: "error",
  averageKeepsType: false,
  bigintSumIsDecimal: true,
  coarseQuotients: false,
  integerCast: "round",
  decimalCast: "round",
  padsChar: false,
  implicitTextCasts: false,
  booleanIsInteger: false,
  substrBase: 1,
  likeEscape: "\\",
  variadicsSkipNulls: true,
  timestampDigits: 3,
  uniqueNullsCollide: false,
  sharedHash: false,
};

const nonPostgres: Dialect = {
  ...standard,
  bigintSumIsDecimal: false,
  integerCast: "truncate",
  implicitTextCasts: true,
  variadicsSkipNulls: false,
};

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = {
  standard,
  calcite: {
    ...nonPostgres,
    name: "calcite",
    averageKeepsType: true,
    coarseQuotients: true,
    decimalCast: "truncate",
    padsChar: true,
    likeEscape: "",
    timestampDigits: 0,
    uniqueNullsCollide: true,
  },
  pinot: {
    ...nonPostgres,
    name: "pinot",
    integerDivision: "real",
    decimalCast: "keep",
    substrBase: 0,
    sharedHash: true,
  },
  doris: {
    ...nonPostgres,
    name: "doris",
    nullsSortHigh: false,
    booleanIsInteger: true,
    integerDivision: "real",
    divisionByZero: "null",
    timestampDigits: 0,
    coarseQuotients: true,
  },
};

export function isDialectName(name: string): name is DialectName {
  return Object.hasOwn(DIALECTS, name);
}
