import assert from "node:assert/strict";
import { checkOptimized, openOptimizer, type Optimizer } from "../../harness/optimizers/index.js";
import { rawAdapter, WIDE_VALUES } from "./exact-values.js";
import { withEnv } from "./support.js";

const schema = `CREATE TABLE t (id INT PRIMARY KEY, a INT, big BIGINT, m DECIMAL(7, 2), s VARCHAR(5), d DATE);
  CREATE TABLE "Odd"."u" (a INT, "B" BOOLEAN NOT NULL)`;
const OPTIONS = { seed: 1, databases: 20 };

describe("the datafusion adapter", () => {
  let datafusion: Optimizer;
  before(async () => (datafusion = await openOptimizer({ adapter: "datafusion" })));
  after(() => datafusion.close());
  const check = (sql: string) => checkOptimized(datafusion, { schema, sql }, OPTIONS);

  it("carries values exactly, over one partition and several", async () => {
    const raw = await rawAdapter("datafusion", "standard");
    await raw.returnsUnchanged([...WIDE_VALUES, ["DOUBLE PRECISION", "NaN"], ["BOOLEAN", true]]);
    const ask = (more: object) =>
      raw.ask("CREATE TABLE t (a INT)", "SELECT SUM(a) FROM t", [[[1], [2], [3]]], more);
    const several = await ask({ steps: true });
    assert.deepEqual([several.rows, several.otherRows], [[[6]], [[[6]]]]);
    assert.match(several.explain!, /partitions=3/);
    assert.deepEqual((await ask({ skipRules: ["several_partitions"] })).otherRows, []);
    await raw.close();
  });

  for (const sql of [
    "SELECT id, a, m * 1.5, s || 'x' FROM t GROUP BY id ORDER BY a DESC, id LIMIT 3",
    `SELECT t.a, COUNT(*), AVG(id) FROM t LEFT JOIN "Odd".u ON u.a = t.a AND "B" GROUP BY t.a`,
  ]) {
    it(`agrees on ${sql}`, async () => {
      const { verdict, reason } = await check(sql);
      assert.equal(verdict, "passed", reason);
    });
  }

  const declined: [string, RegExp][] = [
    ["SELECT CAST(m AS INTEGER) FROM t", /truncates/],
    ["SELECT m / 3 FROM t", /quotient of decimals/],
    ["SELECT SUM(big) / 2 FROM t", /SUM of BIGINT/],
    ["SELECT CAST(s AS VARCHAR(2)) FROM t", /does not cut/],
    ["SELECT (id, a) = (1, 2) FROM t", /row values/],
    ["SELECT d + INTERVAL '1' HOUR FROM t", /less than a day/],
    ["SELECT DISTINCTCOUNT(a) FROM t", /Invalid function/],
  ];
  for (const [sql, cause] of declined) {
    it(`declines ${sql}`, async () => {
      const { verdict, reason } = await check(sql);
      assert.equal(verdict, "unsupported");
      assert.match(reason!, cause);
    });
  }

  it("refutes EXISTS over an aggregate, and names the rule", async () => {
    const { verdict, rule } = await check(
      "SELECT id FROM t WHERE EXISTS (SELECT MAX(u.a) FROM t u WHERE u.a = t.a)",
    );
    assert.deepEqual([verdict, rule], ["refuted", "decorrelate_predicate_subquery or (execution)"]);
  });

  it("says what to set when there is no Python", () =>
    assert.rejects(
      withEnv({ RELCHECK_PYTHON: "no-such-python" }, () => openOptimizer({ adapter: "datafusion" })),
      /RELCHECK_PYTHON/,
    ));
});
