import type { DialectName } from "../../spec/model/dialect.js";
import type { Value } from "../../spec/model/values.js";

/** A query over the tables of support.ts, and its right answer. Rows are sorted unless the query orders them. */
export type Example = readonly [sql: string, rows: Value[][], dialect?: DialectName];

const day = (text: string) => Date.parse(`${text}T00:00:00Z`) / 86_400_000;
const instant = (text: string) => Date.parse(`${text.replace(" ", "T")}Z`);
const one = (list: string, values: Value[], dialect?: DialectName): Example => [
  `SELECT ${list}`,
  [values],
  dialect,
];
const column = (sql: string, values: Value[], dialect?: DialectName): Example => [
  sql,
  values.map((value) => [value]),
  dialect,
];
const overEmp = (call: string, values: Value[]): Example =>
  column(`SELECT ${call} FROM emp ORDER BY id`, values);
const MAX = 2n ** 63n - 1n;

export const EXAMPLES: Record<string, readonly Example[]> = {
  logic: [
    one(
      "NULL AND FALSE, NULL OR TRUE, NOT (1 = NULL), NULL IS DISTINCT FROM 1, NULL IS NOT DISTINCT FROM NULL",
      [false, true, null, true, true],
    ),
    one("(1 = NULL) IS TRUE, (1 = NULL) IS NOT TRUE, (1 = 2) IS FALSE, (1 = 2) IS NOT FALSE", [
      false,
      true,
      true,
      false,
    ]),
    one("CASE WHEN 1 = NULL THEN 'a' WHEN 2 > 1 THEN 'b' END, COALESCE(NULL, 2), NULLIF(3, 3)", [
      "b",
      2,
      null,
    ]),
    one("GREATEST(1, NULL, 3), LEAST('b', NULL, 'a'), CONCAT('a', NULL, 1)", [3, "a", "a1"]),
    one("GREATEST(1, NULL, 3), LEAST(2, 1), CONCAT('a', NULL)", [null, 1, null], "doris"),
    overEmp(`dept IN (${Array.from({ length: 30 }, (_, i) => i + 11)})`, [false, false, true, null, true]),
  ],
  numbers: [
    one("7 / 2, -7 / 2, -7 % 3, 4294967296 / 3", [3, -3, -1, 1431655765]),
    one("7 / 2, 1 / 0", [3.5, null], "doris"),
    one("0.1 + 0.2, 0.1 + 0.2 = 0.3, 1.1 * 1.1, 1000000.1 - 1000000, 5.5 % 2, 0.7 % 0.1, 1.00 / 4", [
      0.3,
      true,
      1.21,
      0.1,
      1.5,
      0,
      0.25,
    ]),
    one(
      "0.1 + 0.2, 1.1 * 1.1, 100 - 99.99999999999, 0.0000001 * 0.0000003",
      [0.3, 1.21, 1e-11, 3e-14],
      "pinot",
    ),
    one("9223372036854775806 + 1, 9007199254740993 - 1, ABS(-9223372036854775807)", [MAX, 2n ** 53n, MAX]),
    one(
      "ROUND(1.005, 2), ROUND(-2.5), ROUND(7), FLOOR(-1.5), CEIL(1.2), SIGN(-0.1), -(1 + 1)",
      [1.01, -3, 7, -2, 2, -1, -2],
    ),
    one(
      "POWER(2, 10), SQRT(2.25), LN(1), EXP(0), MOD((5.5)::FLOAT8, 2), 1e300::FLOAT8, 0.30000000000000004::FLOAT8",
      [1024, 1.5, 0, 1, 1.5, 1e300, 0.1 + 0.2],
    ),
    one(
      "CASE WHEN FALSE THEN ABS(-9223372036854775807 - 1) + LENGTH(REPEAT('ab', 2000000000)) + 1 / 0 ELSE 1 END",
      [1],
    ),
  ],
  text: [
    one("UPPER('éa'), LOWER('ÉA'), UPPER('ab'), LENGTH('a😀'), REVERSE('a😀b'), 'a' || 1 + 2", [
      "ÉA",
      "éa",
      "AB",
      2,
      "b😀a",
      "a3",
    ]),
    one("SUBSTRING('abcde', -1, 4), SUBSTRING('abc', -1), SUBSTRING('abc', 2, 0), SUBSTRING('abc', NULL)", [
      "ab",
      "abc",
      "",
      null,
    ]),
    one("SUBSTR('abcde', 1, 3), SUBSTR('abc', 2), SUBSTR('abc', 2, 1)", ["bc", "c", ""], "pinot"),
    one("TRIM('  a '), LTRIM('xxa', 'x'), RTRIM('axy', 'yx'), POSITION('b' IN 'abc'), POSITION('' IN '')", [
      "a",
      "a",
      "a",
      2,
      1,
    ]),
    one(
      "REPLACE('aba', 'a', 'c'), REPLACE('a', '', 'c'), REPLACE('a', '', NULL), REPEAT('0', 3), REPEAT('a', -1)",
      ["cbc", "a", null, "000", ""],
    ),
    one("LPAD('a', 4, 'xy'), RPAD('a', 3), LPAD('abc', 2, 'x'), RPAD('a', 3, ''), LPAD('abc', 2, NULL)", [
      "xyxa",
      "a  ",
      "ab",
      "a",
      null,
    ]),
    one("'a' LIKE 'A', 'a%' LIKE 'a\\%', 'ab' LIKE 'a\\%', 'a_' LIKE 'a!_' ESCAPE '!', 'é' LIKE '_'", [
      false,
      true,
      false,
      true,
      true,
    ]),
    one("'it''s; -- /* scan_1', 'a\r\n.quit\nb'", ["it's; -- /* scan_1", "a\r\n.quit\nb"]),
  ],
  casts: [
    one(
      "CAST(2.5 AS INT), CAST((2.5)::FLOAT8 AS INT), CAST((-3.5)::FLOAT8 AS INT), CAST(1.255 AS DECIMAL(4, 2)), CAST((0.5)::FLOAT8 AS DECIMAL(3, 1))",
      [3, 2, -4, 1.26, 0.5],
    ),
    one(
      "CAST(2.7 AS INT), CAST(0.29 AS DECIMAL(3, 2)), CAST(1.259 AS DECIMAL(4, 2)), CAST(' 1.7' AS INT)",
      [2, 0.29, 1.25, 1],
      "calcite",
    ),
    one(
      "CAST(TRUE AS VARCHAR), CAST('ab' AS CHAR(3)), CAST(12345 AS VARCHAR(2))",
      ["TRUE", "ab ", "12"],
      "calcite",
    ),
    one(
      "CAST(FALSE AS TEXT), CAST(-0.50 AS TEXT), CAST(CAST(9.95 AS DECIMAL(20, 16)) AS TEXT), CAST(CAST(3 AS DECIMAL(2, 0)) AS TEXT)",
      ["false", "-0.50", "9.9500000000000000", "3"],
    ),
    one(
      "CAST(' True ' || '' AS BOOLEAN), CAST(2 AS BOOLEAN), CAST(TRUE AS INT), CAST('1.5' || '' AS DOUBLE PRECISION), CAST('0.1' || '' AS DECIMAL)",
      [true, true, 1, 1.5, 0.1],
    ),
    one(
      "CAST('2020-1-2' || '' AS DATE), CAST('1969-12-31 3:04:05.5' || '' AS TIMESTAMP), CAST('3:04' || '' AS TIME)",
      [day("2020-01-02"), instant("1969-12-31 03:04:05.500"), 11_040_000],
    ),
    one(
      "CAST(DATE '2020-01-02' AS TEXT), CAST(TIMESTAMP '1969-12-31 23:59:59.25' AS TEXT), CAST(TIME '01:02:03' AS TEXT)",
      ["2020-01-02", "1969-12-31 23:59:59.25", "01:02:03"],
    ),
    one(
      "CAST(TIMESTAMP '1969-12-31 23:00:00' AS DATE), CAST(TIMESTAMP '1969-12-31 23:00:00' AS TIME), CAST(DATE '1970-01-02' AS TIMESTAMP)",
      [-1, 82_800_000, 86_400_000],
    ),
  ],
  dates: [
    one(
      ["YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DOW", "DOY", "HOUR", "MINUTE", "SECOND"]
        .map((unit) => `EXTRACT(${unit} FROM TIMESTAMP '1965-01-03 04:05:06')`)
        .join(),
      [1965, 1, 1, 53, 3, 0, 3, 4, 5, 6],
    ),
    one(
      "EXTRACT(EPOCH FROM DATE '1969-12-31'), DATE '2020-03-01' - DATE '2020-02-01', DATE '2020-02-28' + 2",
      [-86_400, 29, day("2020-03-01")],
    ),
    one(
      ["year", "quarter", "month", "week", "day", "hour"]
        .map((unit) => `DATE_TRUNC('${unit}', TIMESTAMP '1969-08-17 13:45:00')`)
        .join(),
      ["01-01 00", "07-01 00", "08-01 00", "08-11 00", "08-17 00", "08-17 13"].map((text) =>
        instant(`1969-${text}:00:00`),
      ),
    ),
    one(
      "DATE '2020-01-31' + INTERVAL '1' MONTH, TIMESTAMP '2020-02-29 01:00:00' - INTERVAL '1' YEAR, DATE '2020-01-01' - INTERVAL '1' HOUR",
      [day("2020-02-29"), instant("2019-02-28 01:00:00"), day("2020-01-01")],
      "calcite",
    ),
    column("SELECT hired FROM emp WHERE hired < DATE '2020-01-01'", [day("1969-12-31")]),
    ["SELECT at, clock, flag FROM big WHERE flag", [[instant("2020-01-02 03:04:05.678"), 3_723_000, true]]],
  ],
  joins: [
    [
      "SELECT e.id, d.id FROM emp e FULL JOIN dept d ON e.dept = d.id AND e.id > 2",
      [
        [1, null],
        [2, null],
        [3, 20],
        [4, null],
        [5, 20],
        [null, 10],
        [null, 30],
      ],
    ],
    [
      "SELECT e.id, d.one FROM emp e RIGHT JOIN (SELECT id, 1 AS one FROM dept) d ON e.dept = d.id AND e.id = 1",
      [
        [1, 1],
        [null, 1],
        [null, 1],
      ],
    ],
    [
      "SELECT e.id, d.id FROM emp e LEFT JOIN dept d ON REVERSE(LPAD(d.name || '', e.id, 'x')) = 'spo'",
      [
        [1, null],
        [2, null],
        [3, 10],
        [4, null],
        [5, null],
      ],
    ],
    column("SELECT id FROM dept d LEFT SEMI JOIN emp e ON e.dept = d.id", [10, 20]),
    column("SELECT id FROM dept d LEFT ANTI JOIN emp e ON e.dept = d.id", [30]),
    [
      "SELECT d.id, e.id FROM dept d LEFT JOIN LATERAL (SELECT id FROM emp WHERE dept = d.id ORDER BY id DESC LIMIT 1) e ON TRUE",
      [
        [10, 2],
        [20, 5],
        [30, null],
      ],
    ],
    [
      "SELECT d.id, n FROM dept d, LATERAL (SELECT COUNT(*) AS n FROM emp WHERE dept = d.id) c",
      [
        [10, 2],
        [20, 2],
        [30, 0],
      ],
    ],
    [
      "SELECT e.id, d.id FROM emp e JOIN dept d ON e.id = (SELECT MAX(x.id) FROM emp x WHERE x.dept = d.id AND x.id <= e.id + 1)",
      [
        [2, 10],
        [3, 20],
        [5, 20],
      ],
    ],
  ],
  subqueries: [
    column("SELECT id NOT IN (SELECT dept FROM emp) FROM dept ORDER BY id", [false, false, null]),
    overEmp("dept > ALL (SELECT id FROM dept WHERE id < 0)", [true, true, true, true, true]),
    overEmp("dept > SOME (SELECT id FROM dept)", [false, false, true, null, true]),
    overEmp("(id, dept) IN (SELECT id / 10 + 2, id FROM dept)", [false, false, false, null, false]),
    overEmp("(SELECT name FROM dept WHERE id = dept)", ["ops", "ops", "law", null, "law"]),
    overEmp("(SELECT SUM(emp.id + d.id) + COUNT(*) FROM dept d WHERE d.id <= dept)", [12, 13, 38, null, 42]),
    overEmp("EXISTS (SELECT 1 FROM dept d WHERE EXISTS (SELECT dept INTERSECT SELECT d.id + 10))", [
      false,
      false,
      true,
      false,
      true,
    ]),
    column(
      "SELECT UNIQUE (SELECT dept FROM emp WHERE id > d.id / 10 + 1) FROM dept d ORDER BY id",
      [false, true, true],
      "calcite",
    ),
  ],
  "set operations": [
    column("SELECT dept FROM emp INTERSECT ALL SELECT dept FROM emp WHERE id > 1", [10, 20, 20, null]),
    column("SELECT dept FROM emp EXCEPT ALL SELECT id FROM dept", [10, 20, null]),
    column("SELECT dept FROM emp EXCEPT SELECT id FROM dept", [null]),
    column("SELECT 1 UNION SELECT 1.0 UNION SELECT 2 INTERSECT SELECT 3", [1]),
  ],
  aggregates: [
    [
      "SELECT COUNT(*), COUNT(dept), SUM(id), MIN(name), AVG(id) FROM emp WHERE id < 0",
      [[0, 0, null, null, null]],
    ],
    [
      "SELECT SUM(pay), AVG(pay), COUNT(DISTINCT dept), SUM(DISTINCT dept) FILTER (WHERE id > 1), BOOL_AND(id > 1), BOOL_OR(id > 4) FROM emp",
      [[1.1, 0.275, 2, 30, false, true]],
    ],
    ["SELECT SUM(pay), SUM(pay - 0.9), SUM(pay * 1000000) FROM emp", [[1.1, -2.5, 1_100_000]], "pinot"],
    [
      "SELECT SUM(n), MAX(n), BIT_AND(n), BIT_OR(n), BIT_XOR(n) FROM big",
      [[MAX - 1n, MAX, 0, -1, -MAX - 1n]],
      "calcite",
    ],
    [
      "SELECT AVG(id - 6), AVG(pay), VAR_POP(id * id), VAR_SAMP(id), STDDEV_POP(dept) FROM emp",
      [[-3, 0.27, 74, 2, 5]],
      "calcite",
    ],
    [
      "SELECT VAR_POP(id + 2000000000), STDDEV_SAMP(id) FILTER (WHERE id % 2 = 1), VAR_SAMP(pay) FILTER (WHERE id = 1) FROM emp",
      [[2, 2, null]],
    ],
    [
      "SELECT dept, GROUPING(dept), COUNT(*) FROM emp GROUP BY ROLLUP (dept)",
      [
        [10, 0, 2],
        [20, 0, 2],
        [null, 0, 1],
        [null, 1, 5],
      ],
    ],
    column("SELECT 1 FROM emp WHERE id < 0 GROUP BY GROUPING SETS ((), (), (dept))", [1, 1]),
    [
      "SELECT DISTINCTCOUNT(name), DISTINCTCOUNTHLL(dept), PERCENTILE(pay, 50), DISTINCTCOUNTTHETASKETCH(id) FILTER (WHERE id < 0) FROM emp",
      [[3, 2, 0.3, 0]],
      "pinot",
    ],
    column("SELECT DISTINCTCOUNT(n) FROM big", [3], "pinot"),
    column(
      "SELECT STDDEV_SAMP(x) FROM (VALUES (1), (1), (2147483647), (-2147483647 - 1)) v (x)",
      [1753413055],
      "calcite",
    ),
    column(
      "SELECT VAR_POP(CAST(x AS BIGINT)) FROM (VALUES (1500000001), (-1234567891)) v (x)",
      [1869465388989330916n],
      "calcite",
    ),
    column("SELECT ANY_VALUE(dept) FROM emp WHERE id IN (3, 4)", [20]),
  ],
  windows: [
    overEmp("RANK() OVER (ORDER BY dept)", [1, 1, 3, 5, 3]),
    overEmp("DENSE_RANK() OVER (ORDER BY dept DESC)", [3, 3, 2, 1, 2]),
    overEmp(
      "PERCENT_RANK() OVER (ORDER BY dept) + CUME_DIST() OVER (ORDER BY id DESC) * 5",
      [5, 4, 3.5, 3, 1.5],
    ),
    overEmp(
      "NTILE(2) OVER (ORDER BY id) * 10 + ROW_NUMBER() OVER (PARTITION BY dept ORDER BY id)",
      [11, 12, 11, 21, 22],
    ),
    overEmp("LAG(dept, 1, 0) OVER (ORDER BY id)", [0, 10, 10, 20, null]),
    overEmp("LAG(dept, -1) OVER (ORDER BY id)", [10, 20, null, 20, null]),
    overEmp("LEAD(dept, 1, 0) IGNORE NULLS OVER (ORDER BY id)", [10, 20, 20, 20, 0]),
    overEmp("LAST_VALUE(dept) IGNORE NULLS OVER (ORDER BY id)", [10, 10, 20, 20, 20]),
    overEmp("FIRST_VALUE(id) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING)", [
      2,
      3,
      4,
      5,
      null,
    ]),
    overEmp("NTH_VALUE(id, 2) OVER (ORDER BY id)", [null, 2, 2, 2, 2]),
    overEmp("SUM(pay) OVER (ORDER BY id ROWS 1 PRECEDING)", [0.1, 0.3, 0.5, 0.3, 0.5]),
    overEmp("COUNT(DISTINCT dept) OVER (ORDER BY id)", [1, 1, 2, 2, 2]),
    overEmp("BIT_XOR(id) OVER (ORDER BY id)", [1, 3, 0, 4, 1]),
    overEmp("COUNT(*) OVER (ORDER BY pay RANGE BETWEEN 0.1 PRECEDING AND 0.2 FOLLOWING)", [3, 3, 3, 1, 1]),
    overEmp(
      "COUNT(*) OVER (ORDER BY dept DESC RANGE BETWEEN 10 FOLLOWING AND 15 FOLLOWING)",
      [0, 0, 2, 1, 2],
    ),
    overEmp("SUM(id) OVER (ORDER BY dept GROUPS 1 PRECEDING)", [3, 3, 11, 12, 11]),
    overEmp("SUM(id) OVER (ORDER BY dept GROUPS 1 PRECEDING EXCLUDE TIES)", [1, 2, 6, 12, 8]),
    overEmp("SUM(id) OVER (ORDER BY dept RANGE UNBOUNDED PRECEDING EXCLUDE GROUP)", [null, null, 3, 11, 3]),
    overEmp(
      "SUM(id) OVER (PARTITION BY dept ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW)",
      [2, 1, 5, null, 3],
    ),
  ],
  order: [
    column("SELECT dept FROM emp ORDER BY dept DESC LIMIT 3", [null, 20, 20]),
    column("SELECT dept FROM emp ORDER BY dept OFFSET 3", [20, 20], "doris"),
  ],
  size: [
    column(`SELECT ${"FLOOR(ABS(".repeat(60)}pay${" + 1))".repeat(60)} FROM emp WHERE id = 1`, [60]),
    column(
      `SELECT id FROM emp WHERE ${Array.from({ length: 1200 }, (_, i) => `id + ${i} = 1`).join(" OR ")}`,
      [1],
    ),
    column(
      `${"SELECT x + x AS x FROM (".repeat(50)}SELECT CAST(id AS BIGINT) AS x FROM emp WHERE id = 1${") t".repeat(50)}`,
      [2 ** 50],
    ),
    column(
      `${"SELECT id FROM (".repeat(30)}SELECT id FROM emp${") t WHERE EXISTS (SELECT 1 FROM dept WHERE dept.id = t.id * 10)".repeat(30)}`,
      [1, 2, 3],
    ),
    column(
      `SELECT COUNT(*) FROM dept d0 ${Array.from({ length: 70 }, (_, i) => `JOIN dept d${i + 1} ON d${i}.id = d${i + 1}.id`).join(" ")}`,
      [3],
    ),
  ],
  names: [['SELECT "a`b", "true", "X", x FROM "scan_1" ORDER BY x', [[1, 2, 3, 4]]]],
};
