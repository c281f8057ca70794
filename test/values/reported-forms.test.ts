import assert from "node:assert/strict";
import { check } from "../verifier/pairs.js";
import { expectPairs } from "./library-pairs.js";

describe("times, as reports of wrong results write them", () => {
  const schema = "CREATE TABLE t (a INT, d DATE, ts TIMESTAMP, up TIMESTAMP)";
  expectPairs(schema, "refuted", [
    ["isfinite(d)", "d = d"],
    ["ts AT TIME ZONE 'EST'", "ts AT TIME ZONE 'America/New_York'"],
    ["extract(hour FROM ts - up)", "floor(extract(epoch FROM ts - up) / 3600)"],
    ["ts + (INTERVAL '1 day' + INTERVAL '1 month')", "ts + INTERVAL '1 day' + INTERVAL '1 month'"],
    ["to_char(d, 'YYYY-IW')", "to_char(d, 'IYYY-IW')"],
  ]);
  expectPairs(schema, "passed", [
    ["ts AT TIME ZONE '+02'", "(ts + INTERVAL '2 hours') AT TIME ZONE 'UTC'"],
    ["ts + CAST(a || ' days' AS INTERVAL)", "ts + (a || ' days')::INTERVAL"],
    ["ts + make_interval(days => a)", "ts + make_interval(DAYS => a + 0)"],
  ]);
  expectPairs(schema, "inconclusive", [
    ["make_interval(days => a)", "make_interval(hours => a)"],
    ["date_trunc('decade', ts)", "date_trunc('year', ts)"],
  ]);
});

describe("an INTERVAL column", () => {
  const schema = "CREATE TABLE t (a INT, span INTERVAL, ts TIMESTAMP)";
  expectPairs(schema, "refuted", [
    ["span > '1 hour'", "span >= INTERVAL '1 hour'"],
    ["span < INTERVAL '1 month'", "span < INTERVAL '31 days'"],
    ["ts + span > ts", "span IS NOT NULL AND ts IS NOT NULL"],
  ]);
  const untouched = "span / 2, ts + 1.5 * INTERVAL '1 day', span::TEXT, f(a) - ts, date_trunc('hour', span)";
  expectPairs(schema, "passed", [
    ["max(span)", "-min(-span)"],
    [`${untouched}, a > 1`, `${untouched}, a >= 2`],
  ]);
  expectPairs(schema, "refuted", [[`${untouched}, a > 1`, `${untouched}, a >= 1`]]);
  expectPairs(schema, "inconclusive", [["span / 2", "span * 0.5"]]);

  it("is said to hold no months, and a witness gives its unit", async () => {
    const passed = await check(schema, "SELECT ts + span - span FROM t", "SELECT ts + span * 0 FROM t");
    assert.match(passed.assumptions!.join(), /no INTERVAL column holds months/);
    const { witness } = await check(schema, "SELECT 1 FROM t WHERE span = '1 min'", "SELECT 1 WHERE FALSE");
    assert.match(JSON.stringify(witness), /'60000 milliseconds'/);
  });
});

describe("forms of MySQL, Doris, Pinot and Calcite", () => {
  const schema = "CREATE TABLE t (a INT, s VARCHAR(9), ts DATETIME, xs ARRAY<INT>)";
  const exploded = (generator: string) => `SELECT a, x FROM t LATERAL VIEW ${generator}(xs) v AS x`;
  expectPairs(
    schema,
    "refuted",
    [
      ["DATE(CONVERT_TZ(ts, '+00:00', '+08:00')) = '2024-01-02'", "DATE(ts) = '2024-01-02'"],
      ["TIMESTAMPDIFF(YEAR, ts, '2024-06-01') >= 18", "YEAR(ts) <= 2006"],
      ["GROUP_CONCAT(a ORDER BY a)", "GROUP_CONCAT(DISTINCT a ORDER BY a)"],
    ],
    "mysql",
  );
  expectPairs(
    schema,
    "passed",
    [["CONVERT_TZ(ts, '+00:00', '+08:00') >= '2024-01-02'", "ts >= '2024-01-01 16:00:00'"]],
    "mysql",
  );
  expectPairs(
    schema,
    "inconclusive",
    [["GROUP_CONCAT(DISTINCT IF(a > 0, 'x', 'X') ORDER BY 1)", "MIN(IF(a > 0, 'x', 'x'))"]],
    "mysql",
  );
  expectPairs(
    schema,
    "refuted",
    [
      [exploded("explode"), exploded("explode_outer")],
      ["months_add(ts, 1) = '2023-02-28'", "ts = months_sub('2023-02-28', 1)"],
    ],
    "doris",
  );
  expectPairs(schema, "passed", [[exploded("explode"), "SELECT a, x FROM t, UNNEST(xs) v (x)"]], "doris");
  expectPairs(schema, "refuted", [["REGEXP_LIKE(s, '^a|b$')", "REGEXP_LIKE(s, '^(a|b)$')"]], "pinot");
  expectPairs(
    schema,
    "passed",
    [["REGEXP_LIKE(s, 'a') OR regexpLike(s, 'b')", "REGEXP_LIKE(s, 'a|b')"]],
    "pinot",
  );
  // Calcite gives an infinity, so no error is new.
  expectPairs(schema, "inconclusive", [["TRUE", "CAST('12.34e56' AS REAL) > 1"]], "calcite");
});

describe("parameters, windows and separators", () => {
  const schema = "CREATE TABLE t (id INT PRIMARY KEY, a INT, s TEXT)";
  expectPairs(schema, "refuted", [
    ["a > :low", "a >= :low"],
    ["s LIKE $1", "s = $1"],
    ["split_part(s, '@', 2) = 'x.org'", "s LIKE '%@x.org'"],
    ["string_agg(s, ',') OVER (ORDER BY id)", "string_agg(s, ',') OVER (ORDER BY id DESC)"],
    ["SELECT corr(a, id) OVER () FROM t WHERE a > 1", "SELECT corr(a, id) OVER () FROM t WHERE a >= 1"],
  ]);
  expectPairs(schema, "inconclusive", [["corr(a, id) OVER ()", "corr(a, id) OVER (PARTITION BY s)"]]);
});

describe("a number in a document", () => {
  expectPairs("CREATE TABLE t (j JSONB)", "refuted", [["(j->>'n')::INT = 1", "j->>'n' = '1'"]]);
});

describe("NOCASE", () => {
  const schema = "CREATE TABLE t (a INT CHECK (a > 0), s TEXT COLLATE NOCASE)";
  expectPairs(schema, "refuted", [
    ["SELECT count(*) FROM t GROUP BY s", 'SELECT count(*) FROM t GROUP BY s COLLATE "C"'],
    ["count(DISTINCT s)", 'count(DISTINCT s COLLATE "C")'],
    ["SELECT DISTINCT s FROM t", 'SELECT DISTINCT s COLLATE "C" FROM t'],
  ]);
  expectPairs(schema, "passed", [
    ["SELECT DISTINCT s FROM t", "SELECT s FROM t GROUP BY s"],
    [
      "SELECT lower(s), count(*) FROM t GROUP BY s",
      'SELECT lower(s) COLLATE "C", count(*) FROM t GROUP BY 1',
    ],
  ]);
});

describe("a collation of MySQL's that ignores case", () => {
  const schema = `CREATE TABLE t (a INT, s VARCHAR(9), r VARCHAR(9), exact VARCHAR(9) COLLATE utf8mb4_0900_bin)
    COLLATE=utf8mb4_general_ci`;
  expectPairs(
    schema,
    "refuted",
    [
      ["SELECT s FROM t WHERE s = 'a'", "SELECT 'a' FROM t WHERE s = 'a'"],
      ["s = 'a' AND s = 'A'", "s <> s"],
      ["COUNT(DISTINCT s)", "COUNT(DISTINCT s COLLATE utf8mb4_0900_bin)"],
      ["s = 'München' AND a > 1", "s = 'München' AND a >= 1"],
    ],
    "mysql",
  );
  expectPairs(
    schema,
    "passed",
    [
      ["s = 'a' OR s = 'A'", "s = 'a'"],
      ["s < 'B'", "s < 'b'"],
      ["SELECT r = 'a' FROM t WHERE s = r GROUP BY s", "SELECT s = 'A' FROM t WHERE s = r GROUP BY s"],
    ],
    "mysql",
  );
  // Each pair agrees in MySQL.
  expectPairs(
    schema,
    "inconclusive",
    [
      ["s = 'e'", "s = 'é'"],
      ["s = 'a'", "s = 'a '"],
      ["s = exact", "s COLLATE utf8mb4_0900_bin = exact"],
    ],
    "mysql",
  );
});

describe("unsigned numbers", () => {
  const schema =
    "CREATE TABLE t (a INT, b INT, x INT UNSIGNED, y BIGINT UNSIGNED, s VARCHAR(9) COLLATE utf8mb4_bin)";
  const refuted = [
    ["CAST(a AS UNSIGNED) > 5", "a > 5"],
    ["CAST(y AS SIGNED) >= 0", "y = y"],
    ["~a > 0", "-a - 1 > 0"],
    ["BIT_AND(a) IS NULL", "MIN(a) IS NULL"],
    ["a > 1 || b > 1", "a > 1"],
    ["a > @low", "a >= @low"],
    ["s REGEXP '^a|b'", "s LIKE 'a%'"],
  ];
  expectPairs(schema, "refuted", refuted, "mysql");
  expectPairs(schema, "passed", [["a | b & 3, !a, y DIV 1", "a | (b & 3), a = 0, y"]], "mysql");
  // MySQL raises an error where they differ, and so does DuckDB.
  expectPairs(schema, "inconclusive", [["x - 1 >= 0", "x = x"]], "mysql");
  expectPairs("CREATE TABLE t (x UINTEGER)", "inconclusive", [["x - 1 >= 0", "x = x"]]);
  expectPairs("CREATE TABLE t (a INT)", "inconclusive", [["a & -2 < 0", "a <> a"]], "doris");
});

describe("a recursion in a plan", () => {
  const sql =
    "WITH RECURSIVE r (n) AS (SELECT a FROM t UNION ALL SELECT n + 1 FROM r WHERE n BETWEEN 0 AND 2) SELECT n FROM r";
  const spool = "LogicalTableSpool(readType=[LAZY], writeType=[LAZY], table=[[R]])";
  const plan = (all: boolean) =>
    [
      `LogicalRepeatUnion(all=[${all}])`,
      `  ${spool}`,
      "    LogicalTableScan(table=[[t]])",
      `  ${spool}`,
      "    LogicalProject(EXPR$0=[+($0, 1)])",
      "      LogicalFilter(condition=[AND(>=($0, 0), <=($0, 2))])",
      "        LogicalTableScan(table=[[R]])",
    ].join("\n");
  expectPairs("CREATE TABLE t (a INT)", "passed", [[sql, plan(true)]], "calcite");
  expectPairs("CREATE TABLE t (a INT)", "refuted", [[sql, plan(false)]], "calcite");
});

describe("a constant that can never be evaluated", () => {
  const schema = "CREATE TABLE t (a INT)";

  for (const [condition, reason] of [
    ["a = 1 / 0", /column 29.*divides by zero/],
    ["a < 2147483647 + 1", /column 38.*overflows INTEGER/],
  ] as const) {
    it(`is reported at its place, and no database is tried: ${condition}`, async () => {
      const result = await check(schema, `SELECT a FROM t WHERE ${condition}`, "SELECT a FROM t");
      assert.deepEqual([result.verdict, result.databases], ["error", 0]);
      assert.match(result.reason!, reason);
    });
  }

  expectPairs(schema, "passed", [["CASE WHEN a > a THEN 1 / 0 ELSE a END", "a"]]);
  expectPairs(schema, "refuted", [["CASE WHEN a > a THEN 1 / 0 ELSE a END", "1 / 0"]]);
});
