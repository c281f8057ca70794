import assert from "node:assert/strict";
import { confine } from "../../adapters/mysql/confine.js";
import { definitionsOf } from "../../adapters/postgres/user-ddl.js";
import { exactNumber } from "../../adapters/shared/numbers.js";
import { describePlan } from "../../adapters/shared/rules.js";
import { serverUrl, withoutPasswords } from "../../adapters/shared/server-url.js";
import { generateCase } from "../../harness/fuzz/generate/index.js";
import { inMysqlSpelling } from "../../harness/fuzz/generate/mysql-spelling.js";
import { checkOptimized, type Execution, type Optimizer } from "../../harness/optimizers/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { UnsupportedError } from "../../spec/model/errors.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import { withEnv } from "./support.js";

describe("what the adapters for engines share", () => {
  it("gives an exact number as text only where a double would change it", () => {
    const texts = ["12.50", "-0.00", "3.000", "9007199254740993", "0.1234567890123456780", "NaN"];
    assert.deepEqual(texts.map(exactNumber), [12.5, 0, 3, "9007199254740993", "0.123456789012345678", "NaN"]);
  });

  it("finds the rules that change a plan, in fewer tries than there are rules", async () => {
    const rules = [..."abcdefghijklmnopqrstuvwx"];
    let tries = 0;
    const explain = async (on: readonly string[]) => (
      tries++,
      on.filter((rule) => "cq".includes(rule)).join()
    );
    assert.deepEqual(await describePlan(rules, explain), { explain: "c,q", rulesFired: ["c", "q"] });
    assert.ok(tries < rules.length);
  });

  it("tries only the rules that are watched, and those that did not fire all at once", async () => {
    const rules = [..."abcdefghijklmnopqrstuvwx"];
    let tries = 0;
    const explain = async (on: readonly string[]) => (
      tries++,
      on.filter((rule) => "cq".includes(rule)).join()
    );
    const { rulesFired } = await describePlan(rules, explain, [..."qabdefghijklmn"]);
    assert.deepEqual([rulesFired, tries], [["q"], 3]);
  });

  it("has no default server, and repeats no password", async () => {
    const read = (url: string) =>
      withEnv({ URL_UNDER_TEST: url }, async () => serverUrl("URL_UNDER_TEST", ["mysql"], "…"));
    await assert.rejects(read(""), /Set URL_UNDER_TEST/);
    for (const url of [
      "mysql://",
      "http://u:s3cret@h",
      "mysql://u:1/s3cret@h",
      "mysql://u:s3cret#@h",
      "u:s3cret@h",
    ]) {
      await assert.rejects(
        read(url),
        ({ message }: Error) => /is not a URL/.test(message) && !message.includes("s3cret"),
      );
    }
    await read("mysql://u:s%40cret@h");
    assert.equal(withoutPasswords("denied: s@cret, s%40cret"), "denied: ***, ***");
  });

  it("takes from a dump only what stays inside one database", () => {
    const kept = [
      "CREATE TABLE t (a INT)",
      "ALTER TABLE ONLY t ADD PRIMARY KEY (a)",
      "CREATE INDEX ON t (a)",
    ];
    const dropped = [
      "ALTER TABLE t OWNER TO x",
      "ALTER SYSTEM SET a = 1",
      "DROP DATABASE d",
      "SELECT f()",
      "CREATE ROLE r",
    ];
    const ddl = [...dropped, ...kept, "CREATE FUNCTION f() RETURNS INT AS 'lib' LANGUAGE c"].join(";\n");
    assert.deepEqual(
      definitionsOf(ddl).map(({ sql }) => sql),
      kept,
    );
  });

  it("keeps a query for MySQL inside the scratch database", () => {
    const { sql, tables } = confine(
      "SELECT d.t.a, t.u, EXTRACT(DAY FROM t.b) FROM d.t, (e.`u` JOIN c.d.v ON v.t = 1) WHERE t.a IN (SELECT w.a FROM d . w)",
    );
    assert.equal(
      sql.replace(/ +/g, " "),
      "SELECT t.a, t.u, EXTRACT(DAY FROM t.b) FROM t, ( `u` JOIN v ON v.t = 1) WHERE t.a IN (SELECT w.a FROM w)",
    );
    assert.deepEqual([...tables], ["t", "u", "v", "w"]);
    for (const text of [
      "SELECT d.f(1)",
      "SELECT * FROM s3('x')",
      "SELECT 1 /*! , d.f() */",
      "SELECT 1 INTO OUTFILE 'x'",
    ]) {
      assert.throws(() => confine(text), UnsupportedError);
    }
  });

  it("spells generated queries as MySQL and Doris do", () => {
    const sql =
      "SELECT COUNT(*) FILTER (WHERE v.a IS NOT DISTINCT FROM 1), v.s || UPPER('a''b'), CAST(v.a AS INTEGER) FROM (VALUES (1, 'x'), (2, NULL)) AS v (a, s) FULL JOIN \"t\" ON TRUE ORDER BY 1 NULLS LAST OFFSET 1";
    const spelled = (integer: string, join: string, nulls: string) =>
      `SELECT COUNT(CASE WHEN v.a <=> 1 THEN 1 END), CONCAT(v.s, UPPER('a''b')), CAST(v.a AS ${integer}) FROM (SELECT 1 AS a, 'x' AS s UNION ALL SELECT 2 AS a, NULL AS s) AS v ${join} JOIN \`t\` ON TRUE ORDER BY 1${nulls} LIMIT 1000000 OFFSET 1`;
    assert.equal(inMysqlSpelling(sql, DIALECTS.mysql), spelled("SIGNED", "LEFT", ""));
    assert.equal(inMysqlSpelling(sql, DIALECTS.doris), spelled("INTEGER", "FULL", " NULLS LAST"));
  });
});

describe("an engine's answers", () => {
  const rules = ["partitions", "decorrelate", "prune"];
  async function blameOf(run: Execution["run"]) {
    const engine: Optimizer = {
      name: "engine",
      dialect: DIALECTS.standard,
      fixedDialect: true,
      rules,
      executes: true,
      optimize: async () => ({ kind: "engine", text: () => "", rulesFired: rules, run }),
      close: async () => {},
    };
    const { verdict, rule } = await checkOptimized(
      engine,
      { schema: "CREATE TABLE t (a INT)", sql: "SELECT 1" },
      {},
    );
    return [verdict, rule];
  }

  it("are judged for each way that it ran the query", async () => {
    const run = async (_: unknown, off: readonly string[] = []) =>
      Object.assign([[1]], { others: off.includes("partitions") ? [] : [[[1]], [[2]]] });
    assert.deepEqual(await blameOf(run), ["refuted", "partitions"]);
  });

  it("are blamed on a rule that it needs only if no other cures them", async () => {
    const curedBy =
      (cure: string) =>
      async (_: unknown, off: readonly string[] = []) => {
        if (off.includes("decorrelate")) throw new UnsupportedError("subqueries");
        return [[off.includes(cure) ? 1 : 2]];
      };
    assert.deepEqual(await blameOf(curedBy("prune")), ["refuted", "prune"]);
    assert.deepEqual(await blameOf(curedBy("none")), ["refuted", "decorrelate or (execution)"]);
  });
});

describe("queries generated for MySQL and Doris", () => {
  for (const dialect of ["mysql", "doris"] as const) {
    it(`are read in the ${dialect} dialect`, async () => {
      await loadSqlParser();
      const cases = Array.from({ length: 150 }, (_, seed) => generateCase(seed, { portable: true, dialect }));
      const unread = cases.flatMap(({ schema, sql }) => {
        try {
          parseStatement(sql, parseCatalog(schema, DIALECTS[dialect]), DIALECTS[dialect]);
          return [];
        } catch (error) {
          return error instanceof UnsupportedError ? [] : [`${(error as Error).message}: ${sql}`];
        }
      });
      assert.deepEqual(unread, []);
      assert.equal(
        cases.some(({ schema }) => schema.includes("colocate_with")),
        dialect === "doris",
      );
    });
  }
});
