import assert from "node:assert/strict";
import { replayPair } from "../../harness/backends/index.js";
import { check, pairOf } from "./pairs.js";

const T = `CREATE TABLE t (a INT, b INT, s VARCHAR(9)); CREATE TABLE u (a INT);
  CREATE FUNCTION keep(INT) RETURNS BOOLEAN IMMUTABLE; CREATE FUNCTION firm(INT) RETURNS INT STRICT;
  CREATE FUNCTION twice(x INT) RETURNS INT AS 'SELECT 2 * x' LANGUAGE sql; CREATE FUNCTION coin() RETURNS BOOLEAN VOLATILE;`;
const SCAN = "LogicalTableScan(table=[[t]])";

function verdicts(cases) {
  for (const [expected, left, right] of cases) {
    it(`${expected}: ${left} => ${right.split("\n")[0]}`, async () => {
      const { verdict, reason } = await check(T, left, right, {
        databases: expected === "refuted" ? 3000 : 150,
      });
      assert.equal(verdict, expected, reason);
    });
  }
}

describe("an unknown function", () => {
  verdicts([
    ["passed", "SELECT f(s) FROM t WHERE a > 1", "SELECT x FROM (SELECT f(s) AS x, a FROM t) v WHERE a >= 2"],
    ["passed", "SELECT COALESCE(f(s), '') = '' FROM t", "SELECT f(s) IS NULL OR f(s) = '' FROM t"],
    [
      "passed",
      "SELECT a FROM t WHERE f(s) > INTERVAL '9' YEAR",
      "SELECT a FROM t WHERE INTERVAL '9' YEAR < f(s)",
    ],
    ["passed", "SELECT a FROM t WHERE f(a) = 'x' AND g(s)", "SELECT a FROM t WHERE g(s) AND 'x' = f(a)"],
    [
      "passed",
      "SELECT UPPER(f(a)), a <-> b FROM t",
      `LogicalProject(x=[UPPER(F($0))], y=[<->($0, $1)])\n  ${SCAN}`,
    ],
    [
      "passed",
      "SELECT b, my_agg(a) FROM t GROUP BY b",
      `LogicalAggregate(group=[{1}], m=[MY_AGG($0)])\n  ${SCAN}`,
    ],
    ["passed", "SELECT my_agg(DISTINCT a) FROM t", "SELECT my_agg(a) FROM (SELECT DISTINCT a FROM t) v"],
    ["passed", "SELECT a # 12 FROM t", "SELECT x FROM (SELECT a # 12 AS x FROM t) v"],
    ["refuted", "SELECT f(s) FROM t WHERE a > 1", "SELECT f(s) FROM t WHERE a >= 1"],
    ["refuted", "SELECT f(s), a FROM t", "SELECT f(s), b FROM t"],
    [
      "refuted",
      "SELECT f(s), COUNT(*) FROM t WHERE a IS DISTINCT FROM 1 GROUP BY 1",
      "SELECT f(s), COUNT(*) FROM t WHERE a <> 1 GROUP BY 1",
    ],
    ["refuted", "SELECT b, my_agg(a) FROM t GROUP BY b", "SELECT b, my_agg(a) FROM t WHERE b > 0 GROUP BY b"],
    // Each of these is sound for some function.
    ["inconclusive", "SELECT f(a) FROM t", "SELECT a FROM t"],
    ["inconclusive", "SELECT COALESCE(f(a), 0) + 1 FROM t", "SELECT 77 FROM t"],
    ["inconclusive", "SELECT a FROM t WHERE f(a) * 3 = 51", "SELECT a FROM t"],
    ["inconclusive", "SELECT COUNT(DISTINCT f(a)) FROM t", "SELECT COUNT(DISTINCT a) FROM t"],
    [
      "inconclusive",
      "SELECT COUNT(*) FROM (SELECT f(a) FROM t UNION SELECT a FROM t) v",
      "SELECT COUNT(*) FROM (SELECT DISTINCT a FROM t) v",
    ],
    [
      "inconclusive",
      "SELECT a FROM t WHERE f(a) IN (SELECT a FROM u)",
      "SELECT a FROM t WHERE a IN (SELECT a FROM u)",
    ],
    ["inconclusive", "SELECT a FROM t ORDER BY f(a) LIMIT 1", "SELECT a FROM t ORDER BY a LIMIT 1"],
    [
      "inconclusive",
      "SELECT b FROM t GROUP BY b HAVING SUM(f(a)) > 500",
      "SELECT b FROM t GROUP BY b HAVING SUM(a) > 500",
    ],
    ["inconclusive", "SELECT my_agg(a) FROM t", "SELECT my_agg(a) FROM t WHERE a IS NOT NULL"],
    ["inconclusive", "SELECT total(a) FROM t", `LogicalAggregate(group=[{}], m=[TOTAL($0)])\n  ${SCAN}`],
    ["inconclusive", "SELECT twice(a) FROM t", "SELECT 2 * a FROM t"],
  ]);

  it("is the same function to SQLite for every kind of argument", async () => {
    const schema = "CREATE TABLE w (t TIMESTAMP, d DECIMAL(30, 4), x REAL, b BOOLEAN, c CHAR(3), l BIGINT)";
    for (const sql of [
      "SELECT f(t), f(d), f(x), f(b), f(c), f(l) FROM w",
      "SELECT * FROM w WHERE random() < 0.5",
    ]) {
      const { verdict, reason } = await check(schema, sql, sql, { databases: 300 });
      assert.equal(verdict, "passed", reason);
    }
  });

  it("is no test just because an infix operator of its spelling is one", async () => {
    const { verdict } = await check(T, "SELECT ~a FROM t", "SELECT -1 - a FROM t", {
      dialect: "calcite",
      databases: 50,
    });
    assert.equal(verdict, "inconclusive");
  });

  it("is named in the verdict", async () => {
    const { assumptions } = await check(T, "SELECT f(a) FROM t", "SELECT f(a) FROM t", { databases: 20 });
    assert.deepEqual(assumptions, ["relcheck does not know F, and takes each to be deterministic"]);
  });

  it("is not taken for a value if it makes rows", () =>
    assert.rejects(
      pairOf(T, "SELECT generate_series(1, a) FROM t", "SELECT 1"),
      /GENERATE_SERIES, which makes rows/,
    ));

  it("leaves a CHECK that calls it in doubt", async () => {
    const schema = "CREATE TABLE t (a INT NOT NULL CHECK (f(a)))";
    assert.equal((await check(schema, "SELECT a FROM t", "SELECT ABS(a) FROM t")).verdict, "inconclusive");
  });
});

describe("a declared function or a parameter", () => {
  verdicts([
    ["passed", "SELECT a FROM t WHERE keep(a) AND a = b", "SELECT a FROM t WHERE keep(b) AND a = b"],
    ["passed", "SELECT a FROM t WHERE firm(a) > 0", "SELECT a FROM t WHERE firm(a) > 0 AND a IS NOT NULL"],
    [
      "passed",
      "SELECT a FROM t WHERE a > ? AND s = ?",
      `LogicalProject(a=[$0])\n  LogicalFilter(condition=[AND(=($2, ?1), >($0, ?0))])\n    ${SCAN}`,
    ],
    ["refuted", "SELECT firm(a) FROM t", "SELECT firm(b) FROM t"],
    ["refuted", "SELECT a FROM t WHERE a > $1", "SELECT a FROM t WHERE a >= $1"],
  ]);

  it("may be any function, and the witness says which", async () => {
    const sides = ["SELECT a FROM t WHERE keep(a)", "SELECT a FROM t"] as const;
    const { witness } = await check(T, ...sides);
    const [{ name, args, result }] = witness.functions;
    assert.deepEqual([name, args, result === true], ["KEEP", witness.right[0], false]);
    assert.equal((await replayPair(await pairOf(T, ...sides), witness)).verdict, "refuted");
  });
});

describe("a volatile function", () => {
  const drawn = "(SELECT a, random() AS r FROM t) v";
  const twice = "SELECT COUNT(*) FROM (SELECT a FROM s EXCEPT ALL SELECT a FROM s) v";
  const sample = "(SELECT a FROM t WHERE random() < 0.5)";
  verdicts([
    ["passed", `SELECT a, r FROM ${drawn} WHERE a > 0`, "SELECT a, random() FROM t WHERE a > 0"],
    ["passed", "SELECT a FROM t WHERE random() < 0.1", "SELECT a FROM t WHERE random() < 0.9"],
    ["passed", "SELECT COUNT(*) FROM u", "SELECT COUNT(DISTINCT gen_random_uuid()) FROM u"],
    ["passed", "SELECT COUNT(DISTINCT gen_random_uuid()) FROM u", "SELECT COUNT(*) FROM u"],
    ["passed", "SELECT 0", `WITH s AS MATERIALIZED ${sample} ${twice}`],
    ["refuted", `SELECT a, r FROM ${drawn} WHERE r < 0.5`, "SELECT a, random() FROM t WHERE random() < 0.5"],
    [
      "refuted",
      "SELECT COUNT(DISTINCT x) FROM u, (SELECT gen_random_uuid() AS x) v",
      "SELECT COUNT(DISTINCT gen_random_uuid()) FROM u",
    ],
    ["refuted", `WITH s AS ${sample} ${twice}`, twice.replaceAll("FROM s", `FROM ${sample} s`)],
    [
      "refuted",
      "SELECT a, COUNT(*) FROM u GROUP BY a HAVING coin()",
      "SELECT a, COUNT(*) FROM u WHERE coin() GROUP BY a",
    ],
    ["inconclusive", "SELECT random() * 2 FROM u", "SELECT random() + random() FROM u"],
  ]);
});

describe("a recursive CTE", () => {
  const chain = (op, step) =>
    `WITH RECURSIVE c (a) AS (SELECT a FROM u ${op} SELECT ${step}) SELECT a FROM c`;
  const counter =
    "WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 5) SELECT SUM(n) FROM c";
  verdicts([
    ["passed", counter, "SELECT 15"],
    [
      "passed",
      chain("UNION", "t.b FROM c JOIN t ON t.a = c.a"),
      chain("UNION", "b FROM t, c WHERE c.a = t.a"),
    ],
    [
      "refuted",
      chain("UNION", "t.b FROM c JOIN t ON t.a = c.a"),
      "SELECT a FROM u UNION SELECT b FROM t JOIN u ON t.a = u.a",
    ],
    ["inconclusive", counter.replace(" WHERE n < 5", ""), "SELECT 15"],
  ]);

  it("is unsupported where a step needs all the rows at once", () =>
    assert.rejects(pairOf(T, chain("UNION", "MAX(a) FROM c"), "SELECT 1"), /through an aggregate/));
});
