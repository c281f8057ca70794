/** Any file that a command reads, standard input included. */
export const MAX_FILE_BYTES = 64 * 2 ** 20;
/** A report nests twice as deep as the plans in it. */
export const MAX_JSON_DEPTH = 1000;

/** Operators from the root of EXPLAIN text to a leaf, through subqueries too. */
export const MAX_PLAN_DEPTH = 300;
/** Calls inside calls, in one attribute of EXPLAIN text. */
export const MAX_PLAN_EXPRESSION_DEPTH = 200;
/** Terms in one slot of a Calc, once the slots that it uses are written out. */
export const MAX_CALC_TERMS = 20_000;
/** Columns that an empty Values may be taken to have. */
export const MAX_PLAN_COLUMNS = 10_000;
