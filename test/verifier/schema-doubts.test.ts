import assert from "node:assert/strict";
import { replayPair } from "../../harness/backends/index.js";
import { check, pairOf } from "./pairs.js";

const T = (columns, rest = "") => `CREATE TABLE t (${columns}) ${rest}`;
const INDEX = (columns, index) => `${T(columns)}; CREATE UNIQUE INDEX i ON t ${index}`;
const distinct = (column, where = "TRUE") => [
  `SELECT DISTINCT ${column} FROM t WHERE ${where}`,
  `SELECT ${column} FROM t WHERE ${where}`,
];
const filters = (left, right) => [`SELECT 1 FROM t WHERE ${left}`, `SELECT 1 FROM t WHERE ${right}`];
const DOUBLED = "a INT, b INT GENERATED ALWAYS AS (a * 2) STORED";
const ATTACHED = `${T("a INT", "PARTITION BY RANGE (a)")}; CREATE TABLE u (a INT);
  ALTER TABLE ONLY t ATTACH PARTITION u FOR VALUES FROM (MINVALUE) TO (5)`;
const RANGES = "PARTITION BY RANGE (a) (PARTITION p VALUES LESS THAN (5), PARTITION q VALUES [('7'), ('9')))";

describe("a schema's constraints", () => {
  const HONOURED = [
    [ATTACHED, filters("a < 5", "TRUE"), "passed"],
    [ATTACHED, filters("a < 4", "TRUE"), "refuted"],
    [T("a INT, UNIQUE NULLS NOT DISTINCT (a)"), distinct("a"), "passed"],
    [INDEX("a INT, b INT", "(a, b) NULLS NOT DISTINCT"), distinct("a"), "refuted"],
    [INDEX("a INT NOT NULL, b INT", "(a) WHERE b > 0"), distinct("a", "b > 0"), "passed"],
    [INDEX("a INT NOT NULL, b INT", "(a) WHERE b > 0"), distinct("a", "b >= 0"), "refuted"],
    [INDEX("a INT NOT NULL", "(abs(a) DESC)"), distinct("ABS(a)"), "passed"],
    [INDEX("a INT", "((a / 2))"), distinct("a"), "refuted"],
    [T("s VARCHAR(9) NOT NULL, UNIQUE KEY k (s(1))"), distinct("SUBSTRING(s, 1, 1)"), "passed"],
    [T("a INT NOT NULL, EXCLUDE USING btree (a WITH =) WHERE (a > 0)"), distinct("a", "a > 0"), "passed"],
    [T(DOUBLED), ["SELECT a * 2 FROM t", "SELECT b FROM t"], "passed"],
    [T(DOUBLED), filters("b = 4242", "FALSE"), "refuted"],
    [T(`${DOUBLED} NOT NULL UNIQUE CHECK (b < 10)`), [distinct("a")[0], distinct("a", "a < 5")[1]], "passed"],
    [T("a INT", RANGES), filters("a IN (5, 6) OR a >= 9", "FALSE"), "passed"],
    [T("a INT", RANGES), filters("a = 8", "FALSE"), "refuted"],
    [T("a INT", `AUTO ${RANGES}`), filters("a = 6", "FALSE"), "refuted"],
    [
      T("s TEXT", "PARTITION BY LIST (s) (PARTITION p VALUES IN ('x', 'y'))"),
      filters("s IN ('x', 'y')", "TRUE"),
      "passed",
    ],
    [`${T("a INT")}; CREATE TRIGGER g BEFORE UPDATE ON t EXECUTE FUNCTION f()`, distinct("a"), "refuted"],
  ];
  for (const [schema, [left, right], verdict] of HONOURED) {
    it(`honours ${schema}: ${right} is ${verdict}`, async () => {
      const outcome = await check(schema, left, right, { databases: 400 });
      assert.deepEqual([outcome.verdict, outcome.assumptions], [verdict, undefined]);
    });
  }

  const MATCHES = "a INT, s TEXT CHECK (s @@ 'x')";
  const BOOKED = "a INT NOT NULL, b INT NOT NULL, EXCLUDE USING gist (a WITH =, b WITH &&)";
  const CASELESS = "s VARCHAR(9) COLLATE utf8mb4_general_ci";
  const LOCALE = 's TEXT COLLATE "en_US"';
  const DOUBTED = [
    [ATTACHED, ["SELECT a FROM u", "SELECT a FROM u WHERE a < 5"], /partition of t/],
    [T(MATCHES), filters("s = 'a'", "FALSE"), /CHECK of t/],
    [T(MATCHES), filters("s IS NULL", "FALSE"), "refuted"],
    [T(MATCHES), distinct("a"), "refuted"],
    [T("a INT, s TEXT NOT NULL CHECK (s @@ 'x')"), distinct("a"), /CHECK of t/],
    [T("a INT, s TEXT CHECK (COALESCE(s @@ 'x', FALSE))"), distinct("a"), /CHECK of t/],
    [T("a INT, s TEXT NOT NULL, CHECK (a BETWEEN 1 AND 3 OR s @@ 'x')"), distinct("a"), "refuted"],
    [T("a INT NOT NULL, s TEXT, CHECK (a > 0 AND s @@ 'x')"), filters("a > 0", "TRUE"), "passed"],
    [T(BOOKED), distinct("a, b"), /EXCLUDE/],
    [T(BOOKED), distinct("b"), "refuted"],
    [
      `${T("a INT")}; ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u (a)`,
      filters("a = 1", "FALSE"),
      /no table u/,
    ],
    [`${T("a INT")}; CREATE TRIGGER g BEFORE INSERT ON t EXECUTE FUNCTION f()`, distinct("a"), /trigger/],
    [T("s TEXT, v TEXT GENERATED ALWAYS AS (s @@ 'x') STORED"), distinct("v"), /expression of t.v/],
    [T("s TEXT, v TEXT GENERATED ALWAYS AS (s @@ 'x') STORED"), distinct("s"), "refuted"],
    [T(CASELESS), filters("s = 'a'", "s = 'A'"), /collation/],
    [T(CASELESS), filters("s LIKE 'a%'", "s LIKE 'A%'"), /collation/],
    [T("s citext"), filters("UPPER(s) = s", "s IS NOT NULL"), /collation/],
    [T("s VARCHAR(9)", "DEFAULT CHARSET=utf8mb4"), filters("s = 'a'", "s = 'A'"), /collation of utf8mb4/],
    [T(CASELESS), filters("s = 'Active'", "s = 'paid'"), "refuted"],
    [T(LOCALE), filters("s < 'B' AND s = 'a'", "s = 'a'"), /collation en_US/],
    [T("s VARCHAR(9) COLLATE utf8mb4_bin"), filters("s = 'a'", "s = 'a '"), /collation utf8mb4_bin/],
    [T("s VARCHAR(9) COLLATE utf8mb4_bin"), filters("s = 'a'", "s = 'A'"), "refuted"],
    [T("s VARCHAR(9) COLLATE utf8mb4_0900_bin"), filters("s = 'a'", "s = 'a '"), "refuted"],
    [T(LOCALE), filters("s = 'a'", "s = 'A'"), "refuted"],
    [T(LOCALE), filters("s < 'b'", "s <= 'b'"), "refuted"],
  ];
  for (const [schema, [left, right], expected] of DOUBTED) {
    it(`under ${schema}, finds ${left} against ${right} ${expected}`, async () => {
      const { verdict, reason } = await check(schema, left, right, { databases: 300 });
      assert.equal(verdict, typeof expected === "string" ? expected : "inconclusive", reason);
      if (typeof expected !== "string") assert.match(reason, expected);
    });
  }

  const MOOD = "CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy'); CREATE TABLE t (m mood, n mood)";
  const RANK = "CASE m WHEN 'sad' THEN 1 WHEN 'ok' THEN 2 WHEN 'happy' THEN 3 END";
  const FIRST = "SELECT (SELECT m FROM t WHERE m IS NOT NULL ORDER BY m LIMIT 1)";
  const ENUMS = [
    [...filters("m > 'sad'", "m IN ('ok', 'happy')"), "passed"],
    [...filters("m < n", "CAST(m AS TEXT) < CAST(n AS TEXT)"), "refuted"],
    [...filters("LEAST(m, n) = 'sad'", "m = 'sad' OR n = 'sad'"), "passed"],
    [...filters("m < ANY (SELECT n FROM t)", "m < (SELECT MAX(n) FROM t)"), "passed"],
    ["SELECT m FROM t ORDER BY m DESC LIMIT 2", `SELECT m FROM t ORDER BY ${RANK} DESC LIMIT 2`, "passed"],
    ["SELECT m FROM t ORDER BY m", "SELECT m FROM t ORDER BY CAST(m AS TEXT)", "refuted"],
    ["SELECT RANK() OVER (ORDER BY m) FROM t", `SELECT RANK() OVER (ORDER BY ${RANK}) FROM t`, "passed"],
    ["SELECT MIN(m) FROM (SELECT m FROM t UNION SELECT m FROM t) u", FIRST, "passed"],
  ];
  for (const [left, right, verdict] of ENUMS) {
    it(`orders an enum by its labels' positions: ${left}`, async () => {
      assert.equal((await check(MOOD, left, right, { databases: 150 })).verdict, verdict);
    });
  }

  it("sorts MySQL's enum by position, but compares it as text", async () => {
    const verdictOf = async (left, right) =>
      (await check(T("m ENUM('sad', 'ok', 'happy')"), left, right, { dialect: "mysql", databases: 150 }))
        .verdict;
    assert.equal(await verdictOf("SELECT m FROM t ORDER BY m", `SELECT m FROM t ORDER BY ${RANK}`), "passed");
    assert.equal(await verdictOf(...filters("m > 'ok'", "m = 'sad'")), "passed");
  });

  it("lists only the doubts that the plans touch", async () => {
    const schema = `${T(MATCHES)}; CREATE TABLE u (s TEXT CHECK (s @@ 'y'))`;
    const listed = async (sql) => {
      const { assumptions = [], notes = [] } = await check(schema, sql, sql, { databases: 20 });
      return [...assumptions, ...notes];
    };
    assert.deepEqual(await listed("SELECT a FROM t"), []);
    assert.deepEqual(await listed("SELECT s FROM t"), [
      "the CHECK of t at line 1 is not honoured (the function @@)",
    ]);
  });

  it("leaves generated columns out of a witness's INSERT, and shows their values", async () => {
    const { witness } = await check(T(DOUBLED), ...filters("b = 14", "FALSE"));
    assert.equal(witness.inserts, "INSERT INTO t (a) VALUES (7);");
    assert.deepEqual([witness.tables[0].rows, witness.tables[0].relevant], [[[7, 14]], [0, 1]]);
  });

  it("replays a witness that was found without them", async () => {
    const replayed = async (schema, rows) => {
      const tables = [{ name: "t", columns: ["a", "b"], rows, relevant: [0] }];
      const pair = await pairOf(schema, ...distinct("a"));
      return (await replayPair(pair, { tables, trial: { seed: 1, workers: 1 } })).verdict;
    };
    const twins = [
      [1, 0],
      [1, 0],
    ];
    assert.equal(await replayed(T(DOUBLED), twins), "refuted");
    assert.equal(await replayed(INDEX("a INT, b INT NOT NULL", "((b + 1))"), twins), "refuted");
    assert.equal(await replayed(INDEX("a INT, b INT", "((a + 1))"), twins), "inconclusive");
  });
});
