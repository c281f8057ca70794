/** Everything that differs between engines, as data. No other file names a dialect to decide what it does. */
import { CALCITE_TYPING, MYSQL_TYPING, POSTGRES_TYPING, type TypeRules } from "./type-rules.js";
import { JVM_VALUES, MYSQL_VALUES, POSTGRES_VALUES, type ValueRules } from "./value-rules.js";

/** How an engine reads SQL text. */
export interface Conventions {
  /** The case that an unquoted name stands for. With `none`, quoting does not make case matter. */
  readonly folding: "lower" | "upper" | "none";
  /** Backslash escapes in strings, `#` comments, comments that do not nest, and "text" as a string. */
  readonly mysqlText: boolean;
  /** `--` opens a comment only before a space, and the text of a comment that opens with `!` is run. */
  readonly mysqlComments?: boolean;
  /** ANY_VALUE is no aggregate: it only lets a column stay out of GROUP BY. */
  readonly anyValueIsScalar?: boolean;
  /** Bitwise operators and aggregates give unsigned numbers of 64 bits, and a cast can. */
  readonly unsignedBits?: boolean;
  /** A select alias may stand in HAVING and inside the expressions of GROUP BY and ORDER BY. */
  readonly aliasesInExpressions: boolean;
  /** In GROUP BY, a select alias hides an input column of the same name. */
  readonly groupByAliasFirst: boolean;
  /** An integer in GROUP BY that cannot be a position is a constant. */
  readonly groupByConstants: boolean;
  /** A string literal is a CHAR of its own length, and ROW_NUMBER has a ROWS frame. */
  readonly calciteShapes: boolean;
  /** `1e3` is exact, `f(x)` makes a column named `f`, and `(… LIMIT 1) ORDER BY x` sorts first. */
  readonly postgresRules: boolean;
  /** NOW() and FROMDATETIME give epoch milliseconds, and the functions of pinot-functions.ts apply. */
  readonly pinotFunctions: boolean;
  /** The precision and scale of a DECIMAL that states neither. Absent if it is unconstrained. */
  readonly bareDecimal?: readonly [precision: number, scale: number];
  /** FLOAT has 32 bits. */
  readonly floatIsReal: boolean;
  /** A column that a key or an equality determines need not be in GROUP BY. Elsewhere only a table's own key does. */
  readonly groupsByDependence: boolean;
  /** The character set, if its collation applies to text that names none. */
  readonly defaultCharacterSet?: string;
}

/** What a dialect's SQL and plans mean. */
interface Traits {
  readonly conventions: Conventions;
  readonly values: ValueRules;
  readonly typing: TypeRules;
  /** NULL sorts last ascending and first descending. */
  readonly nullsSortHigh: boolean;
  /** Whether `7 / 2` is 3 or 3.5. */
  readonly integerDivision: "truncate" | "real";
  /** With "infinity" a float divided by zero is infinite, and an exact number is an error. */
  readonly divisionByZero: "error" | "null" | "infinity";
  /** AVG, variance and deviation keep their argument's type, so that of integers is truncated. */
  readonly averageKeepsType: boolean;
  /** SUM of BIGINT is DECIMAL, which matters once it is divided. */
  readonly bigintSumIsDecimal: boolean;
  /** Engines that give an "approximate" decimal quotient only a few fraction digits. */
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
  /** The fraction digits of a TIMESTAMP that declares none. */
  readonly timestampDigits: 0 | 3 | 6;
  /** NULL is handled as in SQL only if a query option says so. */
  readonly nullHandlingIsOptional?: boolean;
  /** A UNIQUE key treats NULL as one more value. */
  readonly uniqueNullsCollide: boolean;
  /** A shuffle can use a table's storage hash, and multi-column hashes ignore key order. */
  readonly sharedHash: boolean;
  /** Its plans run on a cluster, so an exchange in their text moves rows between workers. */
  readonly hasCluster: boolean;
  /** Its planner skips a shuffle for rows that are hashed on only some of an operator's keys. */
  readonly colocatesOnKeySubset: boolean;
  /** The number of Sunday in a plan's EXTRACT(DOW). Absent where relcheck does not know it. */
  readonly sundayInPlans?: 1;
}

export interface Dialect extends Traits {
  readonly name: DialectName;
  /** Nothing is doubted for want of calibration. */
  readonly isBeingCalibrated?: boolean;
}

const standard: Traits = {
  conventions: {
    folding: "lower",
    mysqlText: false,
    aliasesInExpressions: false,
    groupByAliasFirst: false,
    groupByConstants: false,
    calciteShapes: false,
    postgresRules: true,
    pinotFunctions: false,
    floatIsReal: false,
    groupsByDependence: false,
  },
  values: POSTGRES_VALUES,
  typing: POSTGRES_TYPING,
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
  timestampDigits: 6,
  uniqueNullsCollide: false,
  sharedHash: false,
  hasCluster: false,
  colocatesOnKeySubset: true,
  sundayInPlans: 1,
};

const nonPostgres: Traits = {
  ...standard,
  conventions: { ...standard.conventions, folding: "none", aliasesInExpressions: true, postgresRules: false },
  values: JVM_VALUES,
  typing: { ...POSTGRES_TYPING, datePlusInterval: "date" },
  timestampDigits: 3,
  bigintSumIsDecimal: false,
  divisionByZero: "infinity",
  integerCast: "truncate",
  implicitTextCasts: true,
  variadicsSkipNulls: false,
};

const mysql: Traits = {
  ...nonPostgres,
  conventions: {
    ...nonPostgres.conventions,
    mysqlText: true,
    mysqlComments: true,
    floatIsReal: true,
    groupsByDependence: true,
    anyValueIsScalar: true,
    unsignedBits: true,
    bareDecimal: [10, 0],
    defaultCharacterSet: "utf8mb4",
  },
  values: MYSQL_VALUES,
  typing: MYSQL_TYPING,
  nullsSortHigh: false,
  booleanIsInteger: true,
  integerDivision: "real",
  divisionByZero: "null",
  integerCast: "round",
  timestampDigits: 0,
  coarseQuotients: true,
};

const TRAITS = {
  standard,
  calcite: {
    ...nonPostgres,
    conventions: {
      ...nonPostgres.conventions,
      folding: "upper",
      groupByConstants: true,
      calciteShapes: true,
      bareDecimal: [19, 0],
    },
    typing: CALCITE_TYPING,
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
    conventions: {
      ...nonPostgres.conventions,
      groupByAliasFirst: true,
      calciteShapes: true,
      pinotFunctions: true,
      floatIsReal: true,
    },
    decimalCast: "keep",
    substrBase: 0,
    nullHandlingIsOptional: true,
    sharedHash: true,
    hasCluster: true,
    colocatesOnKeySubset: false,
    sundayInPlans: undefined,
  },
  mysql,
  doris: {
    ...mysql,
    conventions: {
      ...mysql.conventions,
      groupByConstants: true,
      mysqlComments: false,
      anyValueIsScalar: false,
      unsignedBits: false,
      bareDecimal: [38, 9],
      defaultCharacterSet: undefined,
    },
    values: {
      ...MYSQL_VALUES,
      quotient: "approximate",
      roundsDouble: "halfAway",
      storesBooleansAsIntegers: false,
    },
    typing: {
      ...MYSQL_TYPING,
      integerArithmetic: "wider",
      integerSum: "bigint",
      wholeNumbersAreIntegers: false,
    },
    hasCluster: true,
    integerCast: "truncate",
  },
} satisfies Record<string, Traits>;

export type DialectName = keyof typeof TRAITS;

export const DIALECTS = Object.fromEntries(
  Object.entries(TRAITS).map(([name, traits]) => [name, { ...traits, name }]),
) as Readonly<Record<DialectName, Dialect>>;

export function isDialectName(name: string): name is DialectName {
  return Object.hasOwn(DIALECTS, name);
}
