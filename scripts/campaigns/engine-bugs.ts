/** Queries that an engine itself gets wrong, as the differential campaigns meet them. docs/dialects.md has examples. */
import type { Witness } from "../../spec/model/verdict.js";

/** A disagreement is put down to the bug if the query, cut down to what it needs, has this form and its witness passes the test. */
type Bug = readonly [what: string, form: RegExp, test?: (witness: Witness) => boolean];

const losesRows = ({ left, right }: Witness): boolean => right.length < left.length;
const losesNull = ({ left, right }: Witness): boolean =>
  left.flat().filter((value) => value === null).length >
  right.flat().filter((value) => value === null).length;
const storesNull = ({ inserts }: Witness): boolean => inserts.includes("NULL");

/** Names the listed bug that a cut-down query and its witness look like. */
export type KnownBug = (least: {
  readonly generated: { readonly sql: string };
  readonly result: { readonly witness?: Witness };
}) => string | undefined;

export function amongBugs(bugs: readonly Bug[]): KnownBug {
  return ({ generated: { sql }, result: { witness } }) =>
    witness && bugs.find(([, form, test]) => form.test(sql) && (!test || test(witness)))?.[0];
}

/** Matches a text that holds all of these, in any order. */
const allOf = (...parts: readonly RegExp[]): RegExp =>
  new RegExp(`^${parts.map(({ source }) => `(?=.*(?:${source}))`).join("")}`, "s");

/** A select item that begins with a constant. */
const CONSTANT_ITEM = /(SELECT|,) \(*(-?\d|'|TRUE\b|FALSE\b|CAST\(NULL|(DATE|TIMESTAMP) ')/;
const GROUPING_SETS = /\b(ROLLUP|CUBE|GROUPING SETS)\b/;

export const MYSQL_BUGS = amongBugs([
  ["PI() is sent with six fraction digits", /\bPI\(\)/],
  ["a second EXCEPT takes away a row that differs by a NULL", /\bEXCEPT\b.*\bEXCEPT\b/s, losesRows],
  ["a set operation takes a NULL for a constant", allOf(/\b(INTERSECT|EXCEPT)\b/, CONSTANT_ITEM), storesNull],
  [
    "INTERSECT takes a NULL for 0",
    /\bINTERSECT\b/,
    ({ left, right }) => left.length === 0 && right.flat().every((value) => !value),
  ],
  [
    "a condition takes a constant that an outer join made NULL for its value",
    allOf(/\b(LEFT|RIGHT) JOIN\b/, CONSTANT_ITEM),
  ],
  [
    "the total over an input that is known to be empty has GROUPING 0, and keeps a constant key",
    allOf(/\b(WHERE|LIMIT 0)\b/, GROUPING_SETS),
    ({ left, right }) => left.length === 1 && right.length === 1,
  ],
  [
    "a ROLLUP over a derived table of one row loses its total",
    allOf(/ROLLUP \(/, /FROM \(SELECT ((?!FROM).)* AS x\)|\bLIMIT 1\)/),
    losesRows,
  ],
]);

export const CALCITE_BUGS = amongBugs([
  [
    "FLOOR or CEIL of a DATE to a time unit takes days for milliseconds",
    allOf(/(FLOOR|CEIL)\(.* TO (HOUR|MINUTE|SECOND)\)/, /c_date|\bDATE\b/),
  ],
  ["grouping sets lose the total of no rows, and a repeated set", GROUPING_SETS, losesRows],
  ["the same, below another operator", /\b(ROLLUP|CUBE|GROUPING SETS)\b.*\) AS \w+/s],
  [
    "a FULL or RIGHT JOIN by nested loops keeps one of equal unmatched rows",
    /\b(FULL|RIGHT) JOIN\b/,
    losesRows,
  ],
  ["a padded NULL is taken to be NOT NULL", /\([LR]PAD\(/, storesNull],
  ["LISTAGG of no rows is taken to be NOT NULL", /\bLISTAGG\(/, ({ rowCount }) => rowCount === 0],
  [
    "the sample variance of one value that cannot be NULL is 0",
    /\b(VAR_SAMP|VARIANCE|STDDEV|STDDEV_SAMP)\(/,
    losesNull,
  ],
  [
    "EXCLUDE goes wrong in a frame of the whole partition",
    /UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE/,
  ],
  [
    "a row NOT IN drops a row that has a NULL but matches nothing",
    /\([^()]*,[^()]*\) NOT IN \(SELECT/,
    losesRows,
  ],
  ["NTH_VALUE looks beyond its frame", /\bNTH_VALUE\(/],
  ["CONCAT_WS leaves a separator before a NULL", /\bCONCAT_WS\(/],
  ["a filter on VALUES keeps a row for which it is UNKNOWN", /\bVALUES\b.*\bNULLIF\((TRUE|FALSE)/s],
  [
    "a select list with a correlated subquery computes a derived table's column from the wrong input",
    /^SELECT .*\bs\.x.*\(SELECT .* FROM \(SELECT .* AS x.*\) AS s$/s,
  ],
]);
