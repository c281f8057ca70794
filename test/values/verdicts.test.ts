import assert from "node:assert/strict";
import { checkPair, replayPair } from "../../harness/backends/index.js";
import { check, pairOf } from "../verifier/pairs.js";

const SCHEMA = `CREATE TABLE t (a INT, b INT, n BIGINT, m BIGINT, p DECIMAL(19, 4), q DECIMAL(19, 4), w DECIMAL(38, 18),
  u NUMERIC, x DOUBLE PRECISION, y DOUBLE PRECISION, r REAL, c CHAR(4), v VARCHAR(5), s TEXT, id UUID, f BOOLEAN,
  d DATE, ts TIMESTAMP, tz TIMESTAMPTZ, clock TIME)`;

const query = (text: string) => (/^SELECT/.test(text) ? text : `SELECT ${text} FROM t`);
const run = (left: string, right: string, dialect = "standard", databases = 1500) =>
  check(SCHEMA, query(left), query(right), { dialect, databases });

const WRONG = [
  ["p", "CAST(p AS DECIMAL(19, 3))"],
  ["w", "CAST(w AS DECIMAL(38, 17))"],
  ["u", "ROUND(u, 12)"],
  ["p * q", "ROUND(p * q, 7)"],
  ["p / 3 * 3", "p"],
  ["STDDEV_POP(DISTINCT a / 2.0)", "STDDEV_POP(a / 2.0)"],
  ["AVG(a)", "ROUND(AVG(a), 12)"],
  ["SUM(p)", "CAST(SUM(CAST(p AS DOUBLE PRECISION)) AS DECIMAL(38, 4))"],
  ["CAST(COALESCE(p, 0) AS TEXT)", "CAST(COALESCE(p, 0.0000) AS TEXT)"],
  ["CAST(p / 2 AS TEXT)", "CAST(p * 0.5 AS TEXT)"],
  ["n = m", "CAST(n AS DOUBLE PRECISION) = m"],
  ["a", "CAST(CAST(a AS REAL) AS BIGINT)"],
  ["COALESCE(r, a)", "COALESCE(CAST(r AS DOUBLE PRECISION), a)"],
  ["r = 0.1", "r = CAST(0.1 AS REAL)"],
  ["x", "CAST(x AS REAL)"],
  ["x - x", "CASE WHEN x IS NOT NULL THEN 0 END"],
  ["x + y - y", "CASE WHEN y IS NOT NULL THEN x END"],
  ["CAST(x AS TEXT)", "CAST(x + 0 AS TEXT)"],
  ["ROUND(x) = 2", "x >= 1.5 AND x < 2.5"],
  ["n", "CAST(n AS DOUBLE PRECISION)"],
  ["c", "RTRIM(c)"],
  ["r IN (0.1, 0.2)", "r = 0.1 OR r = 0.2"],
  ["SELECT CAST(u AS TEXT) FROM t WHERE u = 2", "SELECT '2' FROM t WHERE u = 2"],
  ["c LIKE 'ab'", "c = 'ab'"],
  ["CONCAT(c, 'x')", "COALESCE(c || 'x', 'x')"],
  ["c = v", "c = CAST(v AS TEXT)"],
  ["s", "CAST(s AS VARCHAR(4000))"],
  ["UPPER(s) = UPPER(v)", "LOWER(s) = LOWER(v)"],
  ["ts", "CAST(ts AS TIMESTAMP(5))"],
  ["clock <= TIME '12:00:00'", "clock < TIME '12:00:00.001'"],
  ["CAST(ts AS TIMESTAMP(0))", "DATE_TRUNC('second', ts)"],
  ["d + INTERVAL '4' YEAR", "d + INTERVAL '1461' DAY"],
];

const SOUND = [
  ["ROUND(x) = 2", "x BETWEEN 1.5 AND 2.5"],
  ["x = x", "CASE WHEN x IS NOT NULL THEN TRUE END"],
  ["AVG(p)", "SUM(p) / COUNT(p)"],
  ["CAST(AVG(n) AS TEXT)", "CAST(SUM(n) / COUNT(n) AS TEXT)"],
  ["CAST(a / 2.0 AS BIGINT)", "CAST(a * 0.5 AS BIGINT)"],
  ["CAST(GREATEST(p, 0) AS TEXT)", "CASE WHEN p >= 0 THEN CAST(p AS TEXT) ELSE '0' END"],
  [
    "SELECT CAST(k AS TEXT) FROM (SELECT p AS k FROM t UNION ALL SELECT 0.5) z",
    "SELECT CAST(p AS TEXT) FROM t UNION ALL SELECT '0.5'",
  ],
  ["SUM(x)", "SELECT SUM(k) FROM (SELECT SUM(x) AS k FROM t GROUP BY a) z"],
  ["SUM(r)", "SELECT SUM(k) FROM (SELECT SUM(r) AS k FROM t GROUP BY a) z"],
  ["SUM(x) > 0.6", "SELECT SUM(k) > 0.6 FROM (SELECT SUM(x) AS k FROM t GROUP BY a) z"],
  ["AVG(x)", "SUM(x) / COUNT(x)"],
  ["c LIKE '____'", "CASE WHEN c IS NOT NULL THEN TRUE END"],
  ["c", "RPAD(c, 4)"],
  ["CAST(AVG(u) AS TEXT)", "CAST(SUM(u) / COUNT(u) AS TEXT)"],
  ["SELECT u, u / 3 FROM t WHERE u = p", "SELECT p, u / 3 FROM t WHERE p = u"],
  [
    "SELECT CAST(u AS TEXT) FROM t GROUP BY u",
    "SELECT CAST(k AS TEXT) FROM (SELECT DISTINCT u AS k FROM t) z",
  ],
  ["c = v", "RTRIM(c) = RTRIM(v)"],
  ["LENGTH(UPPER(s))", "LENGTH(s)"],
  ["id = 'A0EEBC999C0B4EF8BB6D6BB9BD380A11'", "id = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'"],
  ["f = 'yes'", "f"],
  ["tz > '2024-03-10 10:00:00+02'", "tz > '2024-03-10 08:00:00'"],
  ["ts <= TIMESTAMP '2024-03-10 23:59:59.999999'", "ts < DATE '2024-03-11'"],
  ["SELECT w FROM t ORDER BY w DESC NULLS LAST LIMIT 1", "SELECT MAX(w) FROM t HAVING COUNT(*) > 0"],
];

describe("rewrites that turn on values", () => {
  for (const [left, right] of WRONG) {
    it(`refutes ${left} as ${right}`, async () => {
      const { verdict, reason } = await run(left, right, "standard", 8000);
      assert.equal(verdict, "refuted", reason);
    });
  }
  for (const [left, right] of SOUND) {
    it(`passes ${left} as ${right}`, async () => {
      const { verdict, reason, witness } = await run(left, right);
      assert.equal(verdict, "passed", `${reason} ${witness?.inserts}`);
    });
  }

  it("doubts the zeros of a decimal that was grouped", async () => {
    const grouped = "SELECT CAST(k AS TEXT) FROM (SELECT DISTINCT a / 2.0 AS k FROM t) z";
    const { verdict, reason } = await run(grouped, "SELECT DISTINCT CAST(a / 2.0 AS TEXT) FROM t");
    assert.equal(verdict, "inconclusive");
    assert.match(reason ?? "", /trailing zeros/);
  });

  it("raises no alarm over the zeros that AVG(DISTINCT) drops", async () => {
    const positive = "FROM (SELECT DISTINCT a FROM t WHERE a > 0) z";
    const { verdict } = await run(
      `SELECT AVG(DISTINCT a / 2.0) ${positive}`,
      `SELECT AVG(a / 2.0) ${positive}`,
    );
    assert.equal(verdict, "inconclusive");
  });

  it("keeps the zeros of a decimal that is sorted only after its text was tested", async () => {
    const query = (test: string): string =>
      `SELECT m FROM (SELECT a / 2.0 AS m FROM t) z WHERE CAST(m AS TEXT) ${test} ORDER BY m`;
    const { verdict } = await run(query("LIKE '%500%'"), query("LIKE '%500%' AND m < 0"));
    assert.equal(verdict, "refuted");
  });

  it("replays a witness with its trailing zeros", async () => {
    const pair = await pairOf(
      SCHEMA,
      "SELECT CAST(u AS TEXT) FROM t WHERE u = 2",
      "SELECT '2' FROM t WHERE u = 2",
    );
    const { witness } = await checkPair(pair, { seed: 2 });
    assert.match(witness?.inserts ?? "", /2\.0/);
    assert.equal((await replayPair(pair, JSON.parse(JSON.stringify(witness)))).verdict, "refuted");
  });

  it("says when JavaScript took part in confirming a witness", async () => {
    assert.deepEqual((await run("p + 1", "p + 2")).witness?.callbacks, ["decimals"]);
    const { witness } = await run("a + 1", "a + 2");
    assert.deepEqual([witness?.confirmedBy, witness?.callbacks], ["sqlite", undefined]);
  });

  const ASSUMED = [
    ["standard", "a + 1", []],
    ["standard", "x, p, s, ts", []],
    ["standard", "SELECT a FROM (SELECT a, x * 2 AS k FROM t) z", []],
    ["standard", "x > 1", []],
    ["standard", "x * 2", [/billionth/]],
    ["standard", "p * 2", [/DECIMAL column holds NaN/]],
    ["standard", "u / 2", [/DECIMAL column holds NaN/]],
    ["standard", "CAST(MAX(u) AS TEXT)", [/DECIMAL column holds NaN/, /trailing zeros/]],
    ["standard", "MAX(s)", [/code point/]],
    ["standard", "CAST(tz AS DATE)", [/years 1001/, /UTC/]],
    ["standard", "CAST(s AS VARCHAR(100000))", [/longer than/]],
  ] as const;
  for (const [dialect, text, expected] of ASSUMED) {
    it(`lists ${expected.length} assumptions for ${text}`, async () => {
      const { assumptions = [] } = await run(text, text, dialect, 20);
      assert.equal(assumptions.length, expected.length, assumptions.join("; "));
      expected.forEach((pattern, i) => assert.match(assumptions[i], pattern));
    });
  }
});
