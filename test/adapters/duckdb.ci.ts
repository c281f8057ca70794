import assert from "node:assert/strict";
import { checkOptimized, openOptimizer, type Optimizer } from "../../harness/optimizers/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { rawAdapter, WIDE_VALUES } from "./exact-values.js";
import { withEnv } from "./support.js";

const schema = `
  CREATE TABLE t (id INT PRIMARY KEY, a INT, big BIGINT, s VARCHAR(5), m DECIMAL(7, 2), n DECIMAL, x DOUBLE PRECISION,
    d DATE, ts TIMESTAMP, flag BOOLEAN, c CHAR(3), r REAL);
  CREATE TABLE "odd ""schema"."it's" ("a b" INT UNIQUE)`;
const OPTIONS = { seed: 1, databases: 25 };

describe("the duckdb adapter", () => {
  let duckdb: Optimizer;
  before(async () => (duckdb = await openOptimizer({ adapter: "duckdb" })));
  after(() => duckdb.close());

  const agreeing = [
    "SELECT * FROM t",
    "SELECT a / 2, a % 3, m / 3, AVG(a) OVER (), SUM(a) OVER (ORDER BY id) FROM t",
    "SELECT a FROM t ORDER BY a DESC LIMIT 2",
    "SELECT d + 1, ts + INTERVAL '1' DAY, INTERVAL '2' MONTH, s || '''' FROM t",
    `SELECT "a b" FROM "odd ""schema"."it's"`,
    "SELECT id FROM t WHERE (a, big) NOT IN (SELECT id, a FROM t)",
  ];
  for (const sql of agreeing) {
    it(`agrees on ${sql}`, async () => {
      const { verdict, reason } = await checkOptimized(duckdb, { schema, sql }, OPTIONS);
      assert.equal(verdict, "passed", reason);
    });
  }

  it("keeps its tables apart from a schema that is named as its own databases are", async () => {
    const input = {
      schema: "CREATE TABLE memory.t (a INT); CREATE TABLE u (a INT)",
      sql: "SELECT t.a FROM t, u",
    };
    for (const sql of [input.sql, "SELECT a FROM u"]) {
      const { verdict, reason } = await checkOptimized(duckdb, { ...input, sql }, OPTIONS);
      assert.equal(verdict, "passed", reason);
    }
  });

  it("carries values exactly", async () => {
    const raw = await rawAdapter("duckdb", "standard");
    await raw.returnsUnchanged([
      ...WIDE_VALUES,
      ["DOUBLE PRECISION", "NaN"],
      ["REAL", 0.5],
      ["INTERVAL", -90_000_001],
      ["INTERVAL YEAR", "opaque"],
      ["BOOLEAN", true],
      ["TIME", "23:59:59"],
    ]);
    await raw.close();
  });

  describe("over several databases", () => {
    const table = "CREATE TABLE t (a INT UNIQUE, s VARCHAR(5)); CREATE TABLE u (b INT)";
    let raw: Awaited<ReturnType<typeof rawAdapter>>;
    before(async () => (raw = await rawAdapter("duckdb", "standard")));
    after(() => raw.close());
    const ask = (sql: string, values: unknown[], more = {}) =>
      raw.ask(table, sql, [values.map((a) => [a, "x"]), []], more);

    it("plans with the statistics of each, as rows come and go", async () => {
      const sql = "SELECT count(*), max(stats(a)::VARCHAR) FROM t WHERE a > 0";
      for (const values of [[1], [1, 7], [1, 7, 90], [1, 7], [3], [1, 7]]) {
        const [[count, statistics]] = (await ask(sql, values)).rows!;
        assert.equal(count, values.length);
        assert.match(String(statistics), new RegExp(`max\\W+${values.at(-1)}\\b`, "i"));
      }
    });

    it("goes on after rows that do not load and a query that fails on them", async () => {
      const sql = "SELECT 6 / a FROM t";
      assert.deepEqual((await ask(sql, [1])).rows, [[6]]);
      assert.match((await ask(sql, [1, 2, "two"])).dataError!, /two/);
      assert.deepEqual((await ask(sql, [1, 2])).rows, [[6], [3]]);
      assert.match((await ask(sql, [1, 2, 0])).dataError!, /^[A-Za-z ]+ Error: .*zero/i);
      assert.match((await ask(sql, [1, 1])).error!, /constraint/i);
      assert.deepEqual((await ask(sql, [3])).rows, [[2]]);
    });

    it("runs a database again when other optimizers are on", async () => {
      const sql = "SELECT stats(a)::VARCHAR FROM t";
      const { rows } = await ask(sql, [5]);
      assert.notDeepEqual((await ask(sql, [5], { skipRules: ["statistics_propagation"] })).rows, rows);
    });
  });

  it("follows a case's dialect in division and NULL order", async () => {
    const input = { schema, sql: "SELECT id / 2, id / a FROM t ORDER BY a, id", dialect: DIALECTS.doris };
    assert.equal((await checkOptimized(duckdb, input, OPTIONS)).verdict, "passed");
  });

  const declined: [string, RegExp][] = [
    ["SELECT CAST(s AS VARCHAR(2)) FROM t", /bounded length/],
    ["SELECT CAST(x AS DECIMAL) FROM t", /without a scale/],
    ["SELECT s LIKE 'a\\%' FROM t", /backslash/],
    ["SELECT SUBSTRING(s FROM a) FROM t", /negative/],
    ["SELECT SUM(big) / 2 FROM t", /SUM of BIGINT/],
    ["SELECT ROUND(x) FROM t", /away from zero/],
    ["SELECT CAST(x AS TEXT) FROM t", /text of a float/],
    ["SELECT id FROM t WHERE m / 3 * 3 = m", /decimal quotient/],
    ["SELECT CAST(AVG(a) AS INT) FROM t", /decimal quotient/],
    ["SELECT EXTRACT(EPOCH FROM ts) FROM t", /EPOCH/],
    ["SELECT UPPER(s) FROM t WHERE s = 'ß'", /not ASCII/],
    ["SELECT c LIKE 'a' FROM t", /does not pad/],
    ["SELECT (id, a) = (1, 2) FROM t", /row values/],
    ["SELECT DISTINCTCOUNT(a) FROM t", /Catalog Error/],
  ];
  for (const [sql, cause] of declined) {
    it(`declines ${sql}`, async () => {
      const { verdict, reason } = await checkOptimized(duckdb, { schema, sql }, OPTIONS);
      assert.equal(verdict, "unsupported");
      assert.match(reason!, cause);
    });
  }

  it("says which optimizers changed the plan, and disables those it is told to", async () => {
    const input = { schema, sql: "SELECT a FROM t ORDER BY a LIMIT 1" };
    const fired = async (skipRules: string[]) =>
      (await checkOptimized(duckdb, { ...input, skipRules }, { ...OPTIONS, databases: 3 })).rulesFired!;
    assert.ok((await fired([])).includes("top_n"));
    assert.ok(!(await fired([])).includes("deliminator"));
    assert.ok(!(await fired(["top_n"])).includes("top_n"));
  });

  it("says how to install DuckDB when it is missing", async () => {
    const module = (source: string) => `data:text/javascript,${encodeURIComponent(source)}`;
    const hook = module(
      `export const resolve = (name, context, next) => next(name.replace("@duckdb", "@absent"), context);`,
    );
    const hider = module(`import { register } from "node:module"; register(${JSON.stringify(hook)});`);
    const opening = withEnv({ NODE_OPTIONS: `--import=${hider}` }, () =>
      openOptimizer({ adapter: "duckdb" }),
    );
    await assert.rejects(opening, /npm install --save-dev @duckdb\/node-api/);
  });
});
