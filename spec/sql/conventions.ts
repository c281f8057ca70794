import type { Dialect, DialectName } from "../model/dialect.js";

/** How an engine reads SQL text. What a plan means is in model/dialect.ts. */
export interface Conventions {
  /** The case that an unquoted name stands for. With `none`, quoting does not make case matter. */
  readonly folding: "lower" | "upper" | "none";
  /** Backslash escapes in strings, `#` comments, comments that do not nest, and "text" as a string. */
  readonly mysqlText: boolean;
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
  /** NOW() and FROMDATETIME give epoch milliseconds, and STRPOS counts from zero. */
  readonly pinotFunctions: boolean;
  /** The precision of a DECIMAL that states none, whose scale is then 0. Absent if it is unconstrained. */
  readonly decimalPrecision?: number;
}

const nonPostgres: Conventions = {
  folding: "upper",
  mysqlText: false,
  aliasesInExpressions: true,
  groupByAliasFirst: false,
  groupByConstants: true,
  calciteShapes: true,
  postgresRules: false,
  pinotFunctions: false,
};

const CONVENTIONS: Readonly<Record<DialectName, Conventions>> = {
  calcite: { ...nonPostgres, decimalPrecision: 19 },
  pinot: {
    ...nonPostgres,
    folding: "none",
    groupByAliasFirst: true,
    groupByConstants: false,
    pinotFunctions: true,
  },
  doris: { ...nonPostgres, folding: "none", mysqlText: true, groupByConstants: false, calciteShapes: false },
  standard: {
    ...nonPostgres,
    folding: "lower",
    aliasesInExpressions: false,
    groupByConstants: false,
    calciteShapes: false,
    postgresRules: true,
  },
};

export function conventionsOf(dialect: Dialect): Conventions {
  return CONVENTIONS[dialect.name];
}
