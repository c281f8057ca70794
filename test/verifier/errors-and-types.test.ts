import assert from "node:assert/strict";
import { replayPair } from "../../harness/backends/index.js";
import { check, pairOf } from "./pairs.js";

const T = "CREATE TABLE t (a INT, b INT, c INT, s VARCHAR(5), d DATE); CREATE TABLE u (a INT, b INT)";
const kinds = ({ warnings = [] }) => warnings.map(({ kind }) => kind);

describe("an error on the right side alone", () => {
  const lostGuards = [
    ["SELECT a / NULLIF(b, 0) FROM t", "SELECT a / b FROM t"],
    [
      "SELECT CASE WHEN b <> 0 AND a > 0 THEN a % b END FROM t",
      "SELECT CASE WHEN a > 0 THEN a % b END FROM t",
    ],
    [
      "SELECT COALESCE(a, 1 / b) FROM t WHERE c = 1 AND a IS NOT NULL",
      "SELECT a + 0 * COALESCE(1 / b, 0) FROM t WHERE c = 1 AND a IS NOT NULL",
    ],
    ["SELECT a / c, a / NULLIF(b, 0) FROM t", "SELECT a / c, a / b FROM t"],
    ["SELECT SUM(a) / NULLIF(SUM(b), 0) FROM t", "SELECT SUM(a) / SUM(b) FROM t"],
    [
      "SELECT SUM(CASE WHEN b <> 0 THEN a / b END) FROM t",
      "SELECT SUM(q) FILTER (WHERE b <> 0) FROM (SELECT a / b AS q, b FROM t) x",
    ],
    ["SELECT CASE WHEN a >= 0 THEN SQRT(a) END FROM t", "SELECT SQRT(a) FROM t"],
    ["SELECT (SELECT MAX(a) FROM u WHERE a = t.a) FROM t", "SELECT (SELECT a FROM u WHERE a = t.a) FROM t"],
    ["SELECT a FROM t", "SELECT a / 0 FROM t"],
  ];
  for (const [left, right] of lostGuards) {
    it(`refutes ${right}, which the left side could not raise`, async () => {
      const { verdict, witness, reason } = await check(T, left, right);
      assert.equal(verdict, "refuted", reason);
      assert.ok(witness.rightError && witness.rowCount <= 3);
      assert.equal((await replayPair(await pairOf(T, left, right), witness)).verdict, "refuted");
    });
  }

  const moved = [
    ["SELECT a / b FROM t WHERE b <> 0", "SELECT q FROM (SELECT a / b AS q, b FROM t) x WHERE b <> 0"],
    ["SELECT a FROM t WHERE b <> 0 AND a / b > 1", "SELECT a FROM t WHERE a / b > 1 AND b <> 0"],
    [
      "SELECT CASE WHEN b <> 0 AND a / b > 1 THEN 1 END FROM t",
      "SELECT CASE WHEN a / b > 1 AND b <> 0 THEN 1 END FROM t",
    ],
    [
      "SELECT 1 FROM t JOIN u ON t.a = u.a WHERE 6 / t.a > 1",
      "SELECT 1 FROM t JOIN (SELECT a FROM u WHERE 6 / a > 1) v ON t.a = v.a",
    ],
    [
      "SELECT 6 / x FROM (SELECT b - 7 AS x FROM t WHERE b <> 7) v",
      "SELECT q FROM (SELECT 6 / (b - 7) AS q, b FROM t) v WHERE b <> 7",
    ],
    [
      "SELECT 6 / (SUM(a) - 2) FROM t HAVING SUM(a) <> 2",
      "SELECT q FROM (SELECT 6 / (SUM(a) - 2) AS q, SUM(a) AS n FROM t) v WHERE n <> 2",
    ],
    [
      "SELECT (SELECT b FROM u) FROM t WHERE a = 1",
      "SELECT q FROM (SELECT (SELECT b FROM u) AS q, a FROM t) v WHERE a = 1",
    ],
    [
      "SELECT t.b FROM t JOIN (VALUES (5)) v (n) ON t.c = n WHERE 6 / ((SELECT COUNT(*) FROM u WHERE u.a = t.a) - 2) > 1",
      "SELECT b FROM t WHERE 6 / ((SELECT COUNT(*) FROM u WHERE u.a = t.a) - 2) > 1 AND c = 5",
    ],
  ];
  for (const [left, right] of moved) {
    it(`warns of ${right}, and refutes it when strict`, async () => {
      const lenient = await check(T, left, right);
      const warning = lenient.warnings?.find(({ kind }) => kind === "movedError");
      assert.equal(lenient.verdict, "passed", lenient.reason);
      assert.ok(warning.witness.rightError && warning.witness.rowCount <= 3);
      assert.equal((await check(T, left, right, { strict: true })).verdict, "refuted");
    });
  }

  it("is seen where a test comes before the equality that joins a small product", async () => {
    const over = (tests: string[]) => `SELECT x.a FROM t x, t y, t z WHERE ${tests.join(" AND ")}`;
    const tests = ["x.a = y.a", "y.b = z.b", "1 / (x.a - y.a + 1) > 0"];
    assert.deepEqual(
      kinds(await check(T, over(tests), over(tests.toReversed()))).filter((kind) => kind !== "overflow"),
      ["movedError"],
    );
  });

  it("is not made up where a projection parts a filter from its product", async () => {
    for (const test of ["6 / a > 1", "(SELECT b FROM u WHERE u.a = c) > 1"]) {
      const outcome = await check(
        `${T}; CREATE TABLE v (n INT); CREATE TABLE w (m INT)`,
        `SELECT a FROM t, v, w WHERE ${test} AND b = n`,
        `SELECT a FROM (SELECT a, b, c, n FROM t, v, w) x WHERE ${test} AND b = n`,
        { strict: true },
      );
      assert.equal(outcome.verdict, "passed", outcome.reason);
    }
  });

  it("is only a warning if it is an overflow", async () => {
    const sides = [
      "SELECT a FROM t WHERE a > 40000",
      "SELECT CAST(CAST(a AS SMALLINT) AS INT) FROM t WHERE a > 40000 OR FALSE",
    ] as const;
    const lenient = await check(
      T,
      "SELECT a, a > 40000 FROM t",
      "SELECT CAST(CAST(a AS SMALLINT) AS INT), a > 40000 FROM t",
    );
    assert.deepEqual([lenient.verdict, kinds(lenient)], ["passed", ["overflow"]]);
    assert.equal(lenient.warnings[0].witness.rowCount, 1);
    assert.equal((await check(T, ...sides, { strict: true })).verdict, "refuted");
  });

  it("gives way to a difference in values, which SQLite can confirm whole", async () => {
    const { witness } = await check(T, "SELECT a / NULLIF(b, 0) FROM t", "SELECT a / b + 1 FROM t");
    assert.equal(witness.rightError, undefined);
  });
});

describe("an output's type and name", () => {
  const scan = "LogicalTableScan(table=[[u]])";
  for (const [left, right, expected] of [
    ["SELECT a FROM t", "SELECT CAST(a AS BIGINT) AS a FROM t", ["type"]],
    ["SELECT s FROM t", "SELECT CAST(s AS VARCHAR(9)) AS s FROM t", ["type"]],
    ["SELECT COUNT(*) FROM t", "SELECT COALESCE(SUM(n), 0) FROM (SELECT COUNT(*) AS n FROM t) x", ["type"]],
    ["SELECT a AS x, b FROM t", "SELECT a AS y, b FROM t", ["name"]],
    ["SELECT a AS x FROM u", `LogicalProject(y=[$0])\n  ${scan}`, ["name"]],
    ["SELECT a AS x, b FROM u", scan, []],
    ["SELECT a AS x FROM u", `LogicalProject(a0=[$0])\n  ${scan}`, []],
    ["SELECT a + 1 AS x FROM t", "SELECT a + 1 FROM t", []],
    ["SELECT NULL FROM t", "SELECT CAST(NULL AS INT) FROM t", []],
  ] as const) {
    it(`gives ${right.split("\n")[0]} the warnings [${expected}]`, async () => {
      const lenient = await check(T, left, right, { databases: 50 });
      assert.deepEqual([lenient.verdict, kinds(lenient)], ["passed", expected]);
      const strict = await check(T, left, right, { databases: 50, strict: true });
      assert.equal(strict.verdict, expected.length > 0 ? "mismatch" : "passed");
    });
  }

  it("is named as the only difference where the rows print alike", async () => {
    const { verdict, reason, witness } = await check(T, "SELECT d FROM t", "SELECT CAST(d AS TEXT) FROM t");
    assert.equal(verdict, "refuted");
    assert.match(
      reason,
      /differ only in type: column 1 \(d\) is DATE on the left side and VARCHAR on the right/,
    );
    assert.deepEqual(witness.left, witness.right);
  });
});
