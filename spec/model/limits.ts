/** Any file that a command reads, standard input included. */
export const MAX_FILE_BYTES = 64 * 2 ** 20;
/** A report nests twice as deep as the plans in it. */
export const MAX_JSON_DEPTH = 1000;

/** Operators from the root of EXPLAIN text to a leaf, through subqueries too. */
export const MAX_PLAN_DEPTH = 300;
/** Calls inside calls in EXPLAIN text, through subqueries too. */
export const MAX_PLAN_EXPRESSION_DEPTH = 200;
/** Terms in one slot of a Calc, once the slots that it uses are written out. */
export const MAX_CALC_TERMS = 20_000;
/** Columns that an empty Values may be taken to have. */
export const MAX_PLAN_COLUMNS = 10_000;

/** Characters of one SQL statement with its options. */
export const MAX_STATEMENT_CHARACTERS = 1_000_000;

/** Characters of a schema's DDL, any dumped rows included. */
export const MAX_SCHEMA_CHARACTERS = 20_000_000;

/** Brackets open at one time in SQL text. */
export const MAX_SQL_NESTING = 200;

/** Operators, joins and subqueries on one path from a statement's root, as in a long `a + b + …`. */
export const MAX_SQL_DEPTH = 400;

/** Operators and expression nodes of a statement, once every use of a CTE is written out. */
export const MAX_STATEMENT_NODES = 100_000;

/** Grouping sets of one GROUP BY, as in PostgreSQL. */
export const MAX_GROUPING_SETS = 4096;

/** Columns of one table or select list, and keys of one GROUP BY or ORDER BY. */
export const MAX_SQL_COLUMNS = 4096;
