import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

const SCHEMA =
  "CREATE TABLE t (id INT PRIMARY KEY, a INT, d DOUBLE, s VARCHAR(9), day DATE, big BIGINT, c CHAR(3), flag BOOLEAN)";
const NO_NULLS = "SET enableNullHandling=false;";

/** The last is looked for in the reason and the assumptions. */
const CASES: readonly (readonly [
  DialectName,
  left: string,
  right: string,
  verdict: string,
  said?: RegExp,
])[] = [
  ["pinot", "SELECT COUNT(a) FROM t", "SELECT COUNT(*) FROM t", "refuted", /null handling is on/],
  ["pinot", `${NO_NULLS} SELECT COUNT(a) FROM t`, "SELECT COUNT(*) FROM t", "passed", /null handling is off/],
  ["pinot", `${NO_NULLS} SELECT MIN(a) FROM t`, "SELECT MAX(a) FROM t", "refuted"],
  [
    "pinot",
    `${NO_NULLS} SELECT SUM(a) FROM t`,
    "SELECT COALESCE(SUM(a), 0) FROM t",
    "inconclusive",
    /produces/,
  ],
  [
    "pinot",
    `${NO_NULLS} SELECT id FROM t WHERE NULLIF(a, 0) + 1 = 1`,
    "SELECT id FROM t WHERE a = 0",
    "inconclusive",
    /produces/,
  ],
  ["pinot", `${NO_NULLS} SELECT id FROM t WHERE NULLIF(a, 0) > 1`, "SELECT id FROM t WHERE a > 2", "refuted"],
  ["pinot", `${NO_NULLS} SELECT CASE WHEN a > 0 THEN a END FROM t`, "SELECT a + 1 FROM t", "refuted"],
  ["pinot", "SELECT a / 2 FROM t", "SELECT CAST(a AS DOUBLE) / 2 FROM t", "refuted"],
  ["pinot", "SELECT id FROM t WHERE a / 2 = 1", "SELECT id FROM t WHERE a = 2", "inconclusive", /leaf stage/],
  ["pinot", "SELECT id FROM t WHERE LOWER(s) LIKE 'a%'", "SELECT id FROM t WHERE s LIKE 'A%'", "passed"],
  ["calcite", "SELECT id FROM t WHERE d / a > 1", "SELECT id FROM t WHERE a <> 0 AND d / a > 1", "refuted"],
  ["calcite", "SELECT SUBSTR(s, 1) FROM t", "SELECT '' FROM t", "inconclusive", /SUBSTR .* never compared/],
  // Calcite's engine gives 1 for 1.5 beside a BIGINT, and 1.5 beside an INT.
  ...[
    "COALESCE(#, 1.5) FROM t",
    "CASE WHEN id > 0 THEN # ELSE 1.5 END FROM t",
    "# FROM t UNION ALL SELECT 1.5",
  ].flatMap((query) =>
    (["big", "a"] as const).map((column) => {
      const left = `SELECT ${query.replace("#", column)}`;
      const verdict = column === "big" ? "inconclusive" : "refuted";
      return ["calcite", left, left.replace("1.5", "1.0"), verdict] as const;
    }),
  ),
  [
    "calcite",
    "VALUES (1.5), (9223372036854775807)",
    "VALUES (2), (9223372036854775807)",
    "inconclusive",
    /scale/,
  ],
  [
    "calcite",
    "SELECT COUNT(*) FROM (SELECT c FROM t WHERE c = 'a' UNION SELECT 'a') u",
    "SELECT 1",
    "inconclusive",
    /padded/,
  ],
  ["mysql", "SELECT CAST(s AS SIGNED) IS NULL FROM t", "SELECT s IS NULL FROM t", "passed"],
  ["mysql", "SELECT id FROM t WHERE s = 'a'", "SELECT id FROM t WHERE s = 'A'", "inconclusive", /collation/],
  [
    "mysql",
    "SELECT day + INTERVAL t.a % 7 + 1 DAY FROM t",
    "SELECT day + INTERVAL MOD(a, 7) DAY + INTERVAL 1 DAY FROM t",
    "passed",
  ],
  ["mysql", "SELECT ROUND(d, 1) FROM t WHERE d = 0.25", "SELECT 0.2e0 FROM t WHERE d = 0.25", "passed"],
  ["mysql", "SELECT LEAST(a > 0, 0.5) FROM t", "SELECT IF(a > 0, 0.5, a * 0) FROM t", "passed"],
  ...["SUM(#) FROM t", "SUM(#) OVER () FROM t"].map(
    (query) =>
      [
        "standard",
        `SELECT ${query.replace("#", "CASE WHEN a <> 0 THEN 7 / a END")}`,
        `SELECT ${query.replace("#)", "7 / a) FILTER (WHERE a <> 0)")}`,
        "passed",
      ] as const,
  ),
  // MAX of a VARCHAR is TEXT, whose trailing spaces count beside a CHAR.
  [
    "standard",
    "SELECT MAX(s) = MAX(c) FROM t WHERE s = 'a ' AND c = 'a'",
    "SELECT BOOL_AND(s = c) FROM t WHERE s = 'a ' AND c = 'a'",
    "refuted",
  ],
  ["standard", "SELECT COUNT(7 / a) FILTER (WHERE a <> 0) FROM t", "SELECT COUNT(a) FROM t", "refuted"],
  [
    "standard",
    "WITH q AS (SELECT a FROM t LIMIT 1) SELECT x.a, y.a FROM q x, q y",
    "SELECT x.a, y.a FROM (SELECT a FROM t LIMIT 1) x, (SELECT a FROM t LIMIT 1) y",
    "passed",
    /each read of a WITH query/,
  ],
  [
    "mysql",
    "SELECT a FROM t WHERE CASE WHEN a > 0 THEN 'High' END = 'high'",
    "SELECT a FROM t WHERE a > 0",
    "inconclusive",
    /session's collation/,
  ],
  ["mysql", "SELECT 'a' UNION SELECT 'A'", "SELECT 'a'", "inconclusive", /session's collation/],
  [
    "mysql",
    "SELECT a FROM t WHERE CASE WHEN a > 0 THEN 'High' ELSE 'low' END = 'High'",
    "SELECT a FROM t WHERE a >= 0",
    "refuted",
  ],
  ["mysql", "SELECT id FROM t WHERE flag", "SELECT id FROM t WHERE flag = TRUE", "passed", /0 and 1/],
  ["mysql", "SELECT a / 3 * 3 FROM t", "SELECT a FROM t", "refuted"],
  ["doris", "SELECT CAST(s AS INT) IS NULL FROM t", "SELECT s IS NULL FROM t", "refuted"],
  ["doris", "SELECT LENGTH(s) FROM t", "SELECT CHAR_LENGTH(s) FROM t", "refuted"],
  ["doris", "SELECT a DIV 2 FROM t", "SELECT CAST(a / 2 AS BIGINT) FROM t", "passed"],
  ["doris", "SELECT DATE_ADD(day, INTERVAL 1 HOUR) FROM t", "SELECT day FROM t", "refuted"],
];

describe("verdicts in a dialect", () => {
  before(loadSqlParser);

  for (const [name, leftSql, rightSql, expected, said] of CASES) {
    it(`${name}: ${leftSql} against ${rightSql}`, async () => {
      const dialect = DIALECTS[name];
      const catalog = parseCatalog(SCHEMA, dialect);
      const [left, right] = [leftSql, rightSql].map((sql) => parseStatement(sql, catalog, dialect));
      const {
        verdict,
        reason,
        assumptions = [],
      } = await checkPair({ catalog, dialect, left, right }, { seed: 1, databases: 400 });
      assert.equal(verdict, expected, reason);
      if (said) assert.match([reason, ...assumptions].join("\n"), said);
    });
  }
});
