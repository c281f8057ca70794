/** Queries that an engine itself gets wrong, as the differential campaigns meet them. docs/dialects.md has examples. */
import type { Witness } from "../../spec/model/verdict.js";
import type { Differential } from "./differential.js";

/** A disagreement is put down to the bug if the query, cut down to what it needs, has this form and its witness passes the test. */
type Bug = readonly [what: string, form: RegExp, test?: (witness: Witness) => boolean];

const losesRows = ({ left, right }: Witness): boolean => right.length < left.length;

function amongBugs(bugs: readonly Bug[]): Differential["knownBug"] {
  return ({ generated: { sql }, result: { witness } }) =>
    witness && bugs.find(([, form, test]) => form.test(sql) && (!test || test(witness)))?.[0];
}

export const MYSQL_BUGS = amongBugs([
  ["PI() is sent with six fraction digits", /\bPI\(\)/],
  ["a second EXCEPT takes away a row that differs by a NULL", /\bEXCEPT\b.*\bEXCEPT\b/s, losesRows],
  [
    "a set operation takes a constant NULL for a value",
    /CAST\(NULL.*\b(INTERSECT|EXCEPT)\b|\b(INTERSECT|EXCEPT)\b.*CAST\(NULL/s,
  ],
  [
    "INTERSECT takes a NULL for 0",
    /\bINTERSECT\b/,
    ({ left, right }) => left.length === 0 && right.flat().every((value) => !value),
  ],
  [
    "GROUPING is 0 in the total of an input that is known to be empty",
    /\bGROUPING\(.*\bROLLUP\b/s,
    ({ left, right }) => left.length <= 1 && right.length <= 1,
  ],
  [
    "a constant key is not NULL in that total",
    /\b(1 = 0|WHERE FALSE|LIMIT 0)\b.*\bROLLUP\b/s,
    ({ left }) => left.length === 1,
  ],
]);

export const CALCITE_BUGS = amongBugs([
  [
    "FLOOR or CEIL of a DATE to a time unit takes days for milliseconds",
    /(FLOOR|CEIL)\(.* TO (HOUR|MINUTE|SECOND)\)/s,
  ],
  [
    "grouping sets lose the total of no rows, and a repeated set",
    /\b(ROLLUP|CUBE|GROUPING SETS)\b/,
    losesRows,
  ],
  ["the same, below another operator", /\b(ROLLUP|CUBE|GROUPING SETS)\b.*\) AS \w+/s],
  [
    "a FULL or RIGHT JOIN by nested loops keeps one of equal unmatched rows",
    /\b(FULL|RIGHT) JOIN\b/,
    losesRows,
  ],
  ["a padded NULL is taken to be NOT NULL", /\([LR]PAD\(/, ({ left }) => left.flat().includes(null)],
  [
    "the sample variance of one value that cannot be NULL is 0",
    /\b(VAR_SAMP|VARIANCE|STDDEV|STDDEV_SAMP)\(/,
    ({ left }) => left.flat().includes(null),
  ],
  ["NTH_VALUE looks beyond its frame", /\bNTH_VALUE\(/],
  ["CONCAT_WS leaves a separator before a NULL", /\bCONCAT_WS\(/],
  ["a filter on VALUES keeps a row for which it is UNKNOWN", /\bVALUES\b.*\bNULLIF\((TRUE|FALSE)/s],
  [
    "the adapter's type system does not pad a CHAR in a set operation",
    /^(?=.*\b(UNION|EXCEPT|INTERSECT)\b)(?=.*c_char AS|.*AS c_char)(?=.*'\w')/s,
  ],
]);
