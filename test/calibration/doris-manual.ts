/**
 * Doris cannot be run here. These are results that its SQL manual (apache/doris-website, docs/sql-manual)
 * states, by page, in an example or a rule. MySQL's answers stand in for the rest, short of DIFFERS.
 */
import { keyOf } from "./probe.js";
import { readRecording, type Recorded, type Recording } from "./recording.js";

const COSTS = "(SELECT 20 AS n UNION ALL SELECT 21 UNION ALL SELECT 21) AS costs";
const STAMP = "CAST('2010-12-02 19:28:30' AS DATETIME)";

const MANUAL: Readonly<Record<string, readonly (readonly [expression: string, result: string | null])[]>> = {
  "arithmetic-operators": [
    ["5 / 3", "1.6666666666666667"],
    ["5 / 0", null],
    ["5 DIV 3", "1"],
    ["9 DIV 0", null],
    ["9 % 0", null],
  ],
  DECIMAL: [
    ["7.50 / 2.0", "3.75"],
    ["7.50 / 2", "3.75"],
    ["CAST(1.0000000004 AS DECIMAL)", "1"],
  ],
  "int-conversion": [
    ["CAST(' +2147483647 ' AS INT)", "2147483647"],
    ["CAST('-2147483648' AS INT)", "-2147483648"],
    ["CAST('123.456' AS INT)", "123"],
    ["CAST('1.23456e5' AS INT)", null],
    ["CAST('abc' AS INT)", null],
    ["CAST('2147483648' AS INT)", null],
    ["CAST('-2147483649' AS INT)", null],
    ["CAST(2147483648 AS INT)", null],
    ["CAST(-2147483649 AS INT)", null],
    ["CAST(1.5e0 AS INT)", "1"],
    ["CAST(1.79769e308 AS INT)", null],
    ["CAST(1.654321 AS INT)", "1"],
    ["CAST(12345678901.123 AS INT)", null],
    ["CAST(TRUE AS INT)", "1"],
  ],
  "decimal-conversion": [
    ["CAST('123.1234567' AS DECIMAL(18, 6))", "123.123457"],
    ["CAST('12345.' AS DECIMAL(18, 6))", "12345"],
    ["CAST(' +1.234e-1 ' AS DECIMAL(18, 6))", "0.1234"],
    ["CAST('123.456a' AS DECIMAL(18, 6))", null],
    ["CAST('1234567890123.123456' AS DECIMAL(18, 6))", null],
    ["CAST(123 AS DECIMAL(18, 9))", "123"],
    ["CAST(2147483647 AS DECIMAL(18, 9))", null],
    ["CAST(1.1239e0 AS DECIMAL(18, 3))", "1.124"],
    ["CAST(3.40282e38 AS DECIMAL(18, 6))", null],
    ["CAST(1234.12345678 AS DECIMAL(10, 6))", "1234.123457"],
    ["CAST(12345.12345678 AS DECIMAL(10, 6))", null],
  ],
  "float-double-conversion": [
    ["CAST(' +1.234e5 ' AS DOUBLE)", "123400"],
    ["CAST('.123456' AS DOUBLE)", "0.123456"],
    ["CAST('123.456a' AS DOUBLE)", null],
  ],
  "boolean-conversion": [
    ["CAST(' true ' AS BOOLEAN)", "1"],
    ["CAST(121231 AS BOOLEAN)", "1"],
    ["CAST(0 AS BOOLEAN)", "0"],
  ],
  "conversion/overview": [
    ["CAST(CONCAT('x', '') AS DATE)", null],
    ["CAST(CONCAT('x', '') AS DATETIME)", null],
  ],
  round: [
    ["ROUND(2.5)", "3"],
    ["ROUND(-3.5)", "-4"],
    ["ROUND(1667.2725, -2)", "1700"],
    ["ROUND(CAST(2.5 AS DOUBLE), 0)", "3"],
  ],
  sum: [[`(SELECT SUM(n) FROM ${COSTS})`, "62"]],
  avg: [
    [`(SELECT AVG(n) FROM ${COSTS})`, "20.666666666666668"],
    [`(SELECT AVG(n + 0.5) FROM ${COSTS} WHERE n > 20)`, "21.5"],
  ],
  trim: [["TRIM('ababccaab', 'ab')", "cca"]],
  ltrim: [["LTRIM('ababccaab', 'ab')", "ccaab"]],
  substring: [
    ["SUBSTRING('abc1', -2)", "c1"],
    ["SUBSTRING('abc1', 0)", ""],
  ],
  "starts-with": [["STARTS_WITH('hello world', 'hello')", "1"]],
  "ends-with": [
    ["ENDS_WITH('hello', '')", "1"],
    ["ENDS_WITH('Hello World', 'world')", "0"],
  ],
  extract: [
    ["EXTRACT(WEEK FROM DATE '2024-01-06')", "0"],
    ["EXTRACT(WEEK FROM DATE '2024-12-31')", "52"],
  ],
  "hours-add": [["DATE_ADD(DATE '2020-02-02', INTERVAL 51 HOUR)", "2020-02-04 03:00:00"]],
  "months-add": [
    ["MONTHS_ADD('2020-01-31', 1)", "2020-02-29"],
    ["MONTHS_ADD('2020-01-31 02:02:02', 1)", "2020-02-29 02:02:02"],
    ["MONTHS_ADD('2020-01-31', -1)", "2019-12-31"],
  ],
  "years-sub": [
    ["YEARS_SUB('2022-05-10 15:40:20', -1)", "2023-05-10 15:40:20"],
    ["YEARS_SUB('2020-02-29', 1)", "2019-02-28"],
  ],
  "date-trunc": [
    [`DATE_TRUNC(${STAMP}, 'second')`, "2010-12-02 19:28:30"],
    [`DATE_TRUNC(${STAMP}, 'minute')`, "2010-12-02 19:28:00"],
    [`DATE_TRUNC(${STAMP}, 'hour')`, "2010-12-02 19:00:00"],
    [`DATE_TRUNC('day', ${STAMP})`, "2010-12-02 00:00:00"],
    ["DATE_TRUNC(CAST('2023-04-05 19:28:30' AS DATETIME), 'week')", "2023-04-03 00:00:00"],
    [`DATE_TRUNC(${STAMP}, 'month')`, "2010-12-01 00:00:00"],
    [`DATE_TRUNC(${STAMP}, 'quarter')`, "2010-10-01 00:00:00"],
    [`DATE_TRUNC(${STAMP}, 'year')`, "2010-01-01 00:00:00"],
    ["DATE_TRUNC(DATE '2010-12-02', 'day')", "2010-12-02"],
    ["DATE_TRUNC(DATE '2023-04-05', 'week')", "2023-04-03"],
    ["DATE_TRUNC(DATE '2010-12-02', 'month')", "2010-12-01"],
    ["DATE_TRUNC(DATE '2010-12-02', 'quarter')", "2010-10-01"],
    ["DATE_TRUNC(DATE '2010-12-02', 'year')", "2010-01-01"],
  ],
};

/** The probes on which the pages above set Doris apart from MySQL. */
const DIFFERS = [
  /\/.* over \((?!.*(real|double))/,
  /^AVG.* over \((?!real|double)/,
  /^SUM\(a\) over \(big/,
  /^CAST\(a AS (SIGNED|DECIMAL)/,
  /^ROUND.* over \((real|double)/,
  /numeral|moment/,
  /^ANY_VALUE/,
  /JSON/,
];

export function dorisRecording(): Recording {
  const mysql = readRecording("mysql");
  const shared = mysql.probes.filter(({ probe }) => !DIFFERS.some((pattern) => pattern.test(keyOf(probe))));
  const stated = Object.values(MANUAL)
    .flat()
    .map(([expression, result]): Recorded => ({
      probe: { form: "scalar", expression, columns: [] },
      answers: [[result]],
    }));
  // The manual promises MySQL's values, and not its types.
  const probes = [...shared.map((recorded) => ({ ...recorded, type: undefined })), ...stated];
  return { engine: `Doris's manual, and ${mysql.engine}`, edges: mysql.edges, probes };
}
