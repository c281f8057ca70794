import assert from "node:assert/strict";
import { check } from "./pairs.js";

const T =
  "CREATE TABLE t (a INT, b INT); CREATE TABLE u (a INT, s VARCHAR(5), f DOUBLE PRECISION, d DECIMAL(6,2))";
const SCAN = "LogicalTableScan(table=[[t]])";

async function expectVerdicts(verdict, cases, options = {}) {
  for (const [left, right] of cases) {
    const outcome = await check(T, left, right, options);
    assert.equal(outcome.verdict, verdict, `${left} => ${right}: ${outcome.reason}`);
  }
}

describe("queries with several right answers", () => {
  it("passes a rewrite that picks one of them", () =>
    expectVerdicts("passed", [
      ["SELECT a, b FROM t LIMIT 2", "SELECT a, b FROM t ORDER BY b DESC, a LIMIT 2"],
      ["SELECT a, b FROM t ORDER BY a LIMIT 2 OFFSET 1", "SELECT a, b FROM t ORDER BY a, b LIMIT 2 OFFSET 1"],
      ["SELECT a, ANY_VALUE(b) FROM t GROUP BY a", "SELECT a, MAX(b) FROM t GROUP BY a"],
      [
        "SELECT a, b, ROW_NUMBER() OVER (ORDER BY a) FROM t",
        "SELECT a, b, ROW_NUMBER() OVER (ORDER BY a, b DESC) FROM t",
      ],
      [
        "SELECT SUM(a) FROM (SELECT a FROM t LIMIT 2) s",
        "SELECT SUM(a) FROM (SELECT a FROM t ORDER BY b LIMIT 2) s",
      ],
      [
        "SELECT a, (SELECT s FROM u WHERE u.a = t.a LIMIT 1) FROM t",
        "SELECT a, (SELECT s FROM u WHERE u.a = t.a ORDER BY f LIMIT 1) FROM t",
      ],
      [
        "SELECT a, a FROM (SELECT a FROM t LIMIT 1) s",
        "WITH s AS (SELECT a FROM t LIMIT 1) SELECT x.a, y.a FROM s x, s y",
      ],
    ]));

  it("refutes a rewrite that may give another", () =>
    expectVerdicts("refuted", [
      ["SELECT a, b FROM t ORDER BY a, b LIMIT 1", "SELECT a, b FROM t ORDER BY a LIMIT 1"],
      ["SELECT a, MAX(b) FROM t GROUP BY a", "SELECT a, ANY_VALUE(b) FROM t GROUP BY a"],
      ["SELECT a, b FROM t LIMIT 1", "SELECT MIN(a), MIN(b) FROM t HAVING COUNT(*) > 0"],
      ["SELECT a, ROW_NUMBER() OVER (ORDER BY a) FROM t", "SELECT a, RANK() OVER (ORDER BY a) FROM t"],
    ]));

  it("refutes only with an answer that none of them equals", async () => {
    const { witness } = await check(
      T,
      "SELECT SUM(a) FROM (SELECT a FROM t LIMIT 2) s",
      "SELECT SUM(a) FROM t",
    );
    assert.equal(witness.rowCount, 3);
    assert.equal(witness.tables[0].rows.filter(([a]) => a === null || a === 0).length, 0);
  });
});

describe("order", () => {
  it("binds only as far as the left side's ORDER BY fixes it", () =>
    expectVerdicts("passed", [
      ["SELECT a, b FROM t", "SELECT a, b FROM t ORDER BY b"],
      ["SELECT a FROM t ORDER BY a LIMIT 2", "SELECT a FROM (SELECT a FROM t ORDER BY a) s LIMIT 2"],
      ["SELECT a FROM (SELECT a FROM t ORDER BY a) s", "SELECT a FROM t"],
      ["SELECT a, b FROM t ORDER BY a", "SELECT a, b FROM t ORDER BY a, b DESC"],
      ["SELECT a FROM t WHERE a = 1 ORDER BY a", "SELECT a FROM t WHERE a = 1"],
      [
        "SELECT b FROM t ORDER BY a",
        `LogicalSort(sort0=[$1], dir0=[ASC])\n  LogicalProject(b=[$1], a=[$0])\n    ${SCAN}`,
      ],
      [
        "SELECT a, b FROM t ORDER BY a LIMIT 2",
        `EnumerableLimit(fetch=[2])\n  EnumerableSort(sort0=[$0], dir0=[ASC])\n    ${SCAN}`,
      ],
    ]));

  it("is not kept through a subquery where the engine drops it", () =>
    expectVerdicts(
      "refuted",
      [["SELECT a FROM t ORDER BY a", "SELECT a FROM (SELECT a FROM t ORDER BY a) s"]],
      { dialect: "calcite" },
    ));

  it("refutes an order that is lost, reversed or too coarse", async () => {
    for (const right of ["", "ORDER BY a DESC", "ORDER BY a", "ORDER BY a NULLS FIRST, b"]) {
      const { verdict, witness } = await check(
        T,
        "SELECT a, b FROM t ORDER BY a, b",
        `SELECT a, b FROM t ${right}`,
      );
      assert.deepEqual([verdict, witness.orderOnly, witness.rowCount], ["refuted", true, 2], right);
      assert.deepEqual(witness.right, witness.left.toReversed());
    }
  });
});

describe("numbers", () => {
  it("gives floats a tolerance, and decimals none", async () => {
    await expectVerdicts("passed", [
      ["SELECT f / 3 * 3 FROM u", "SELECT f FROM u"],
      ["SELECT a FROM u WHERE f / 10 * 3 >= 0.3", "SELECT a FROM u WHERE f >= 1"],
      ["SELECT a FROM u WHERE d + 0.1 = 0.3", "SELECT a FROM u WHERE d = 0.2"],
    ]);
    await expectVerdicts("refuted", [["SELECT d + 0.0000000001 FROM u", "SELECT d FROM u"]]);
  });

  it("does not take a number for the date that it counts", () =>
    expectVerdicts("refuted", [["SELECT 0 FROM t", "SELECT DATE '1970-01-01' FROM t"]]));
});

describe("errors", () => {
  it("skips a database on which the left side raises one", async () => {
    const outcome = await check(
      T,
      "SELECT a / b FROM t",
      "SELECT CASE WHEN b = 0 THEN a ELSE a / b END FROM t",
    );
    assert.equal(outcome.verdict, "passed");
    assert.equal(outcome.databases, 600);
    assert.ok(outcome.skippedDatabases["the left side raises an error: division by zero"] > 0);
  });
});

describe("what is not a pass", () => {
  it("is inconclusive when no database produces a row, or brings one to a grand total", () =>
    expectVerdicts("inconclusive", [
      ["SELECT a FROM t WHERE a * a = 2", "SELECT a FROM t WHERE a * a = 3"],
      ["SELECT COUNT(*) FROM t WHERE a * a = 2", "SELECT COUNT(a) FROM t WHERE a * a = 3"],
    ]));

  it("passes when a side is empty by construction", () =>
    expectVerdicts("passed", [["SELECT a FROM t WHERE a * a = 2", "SELECT a FROM t WHERE 1 = 0"]]));

  it("is inconclusive when only trailing spaces differ", () =>
    expectVerdicts("inconclusive", [["SELECT CAST('a' AS CHAR(3)) FROM t", "SELECT 'a' FROM t"]], {
      dialect: "calcite",
    }));

  it("calls another number of columns invalid", () =>
    expectVerdicts("invalid", [["SELECT a FROM t", "SELECT a, b FROM t"]]));

  it("lists what no database exercised", async () => {
    const query = "SELECT a FROM (SELECT a FROM t LIMIT 900000) s WHERE a * a >= 0";
    const { verdict, unexercised } = await check(T, query, query);
    assert.equal(verdict, "passed");
    assert.ok(
      unexercised.some((line) => /^left: .*>= 0 was never FALSE$/.test(line)),
      unexercised.join("\n"),
    );
    assert.ok(unexercised.some((line) => /^right: .*fetch=\[900000\].* never dropped a row$/.test(line)));
  });

  it("stops at the timeout, and the next case runs", async () => {
    const outcome = await check(T, "SELECT a FROM t", "SELECT a FROM t", {
      databases: 1e12,
      timeoutSeconds: 0.2,
    });
    assert.equal(outcome.verdict, "inconclusive");
    assert.match(outcome.reason, /time ran out/);
    assert.equal((await check(T, "SELECT a FROM t", "SELECT b FROM t")).verdict, "refuted");
  });
});
