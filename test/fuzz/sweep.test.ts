import assert from "node:assert/strict";
import { Draw } from "../../harness/fuzz/generate/draw.js";
import {
  asText,
  binds,
  editsOf,
  generateCase,
  randomOf,
  smallerCases,
  type GeneratedCase,
} from "../../harness/fuzz/generate/index.js";
import { fuzzOptimizer } from "../../harness/fuzz/index.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { textOptimizer, type TextRule } from "./text-optimizer.js";

const schema = "CREATE TABLE t (a INT, b INT, seen TIMESTAMP); CREATE TABLE u (a INT);";

function edited(query: GeneratedCase): GeneratedCase[] {
  const draw = new Draw(randomOf(1));
  return editsOf(query)
    .flat()
    .flatMap((edit) => [1, 2, 3].map(() => edit.apply(draw)));
}

describe("the edits of a query", () => {
  before(loadSqlParser);

  const cases: readonly (readonly [what: string, sql: string, wanted: RegExp])[] = [
    [
      "turn a comparison round",
      "SELECT a FROM t WHERE ABS(a) + 1 < 7 AND b = 0",
      /WHERE 7 > ABS\(a\) \+ 1 AND b = 0$/,
    ],
    [
      "exchange branches",
      "SELECT a FROM t EXCEPT ALL SELECT a FROM u",
      /^SELECT a FROM u EXCEPT ALL SELECT a FROM t$/,
    ],
    ["put a function's kin in its place", "SELECT FLOOR(a) FROM t", /^SELECT CEIL\(a\)/],
    ["change a cast's type", "SELECT CAST(a AS INTEGER) FROM t", /AS DECIMAL\(10, 1\)\)/],
    [
      "put a column for a constant",
      "SELECT seen FROM t WHERE TIMESTAMP '2021-01-01 00:00:00' IS NULL",
      /WHERE seen IS/,
    ],
    [
      "give a window a frame",
      "SELECT SUM(a) OVER (ORDER BY b) FROM t",
      /ORDER BY b ROWS BETWEEN 1 FOLLOWING/,
    ],
    [
      "pass an added column on",
      "SELECT a FROM (SELECT a FROM t) s",
      /^SELECT added, a FROM \(SELECT SUM\(\w\) OVER \(\) AS added/,
    ],
  ];
  for (const [what, sql, wanted] of cases) {
    it(what, () => {
      const results = edited({ schema, sql, dialect: "standard" });
      assert.ok(results.some((query) => wanted.test(query.sql) && binds(query)));
    });
  }

  const drawn = (): GeneratedCase => ({
    ...asText(generateCase(3, { portable: true, style: "dense" })),
    sql: "SELECT t2.b FROM t2",
  });

  it("change the NULLs, keys and types of a generated schema, and never the user's", () => {
    const tables = edited(drawn()).map((query) => /TABLE t2 .*/.exec(query.schema)![0]);
    for (const change of [/b INTEGER,/, /b INTEGER NOT NULL/, /b DECIMAL/, /b INTEGER,.*UNIQUE \(b\)/])
      assert.ok(
        tables.some((table) => change.test(table)),
        change.source,
      );
    const own = edited({ schema, sql: "SELECT b FROM t", dialect: "standard" });
    assert.deepEqual([...new Set(own.map((query) => query.schema))], [schema]);
  });

  it("leave a generated schema to be shrunk", () => {
    let least = drawn();
    for (let next: GeneratedCase | undefined = least; next; [next] = smallerCases(next)) least = next;
    assert.equal(least.schema, "CREATE TABLE t2 (b INTEGER);");
  });
});

describe("sweeping the queries on which one rule fires", () => {
  it("finds a fault that needs two particular changes to one of them", async () => {
    const firing = /^SELECT a FROM t WHERE COALESCE\(b, (\S+)\) (>=?) (\S+)$/;
    const rule: TextRule = (sql) => {
      const [, fallback, operator, bound] = firing.exec(sql) ?? [];
      return Number(fallback) <= Number(bound) ? `SELECT a FROM t WHERE b ${operator} ${bound}` : undefined;
    };
    const examples = { file: "q.sql", text: `${schema} SELECT a FROM t WHERE COALESCE(b, 41) > 43` };
    const found = new AbortController();
    const progress = (_done: number, _total: number, detail: string) =>
      detail.includes(" 0 found") || found.abort();
    const options = { rule: "Q7", examples, databases: 30, queries: 1000, signal: found.signal, progress };
    const [{ verdict, sql }] = (await fuzzOptimizer(textOptimizer({ Q7: rule }), "adapter", options)).results;
    assert.equal(verdict, "refuted");
    assert.match(sql!, /COALESCE\(b, (\d+)\) >= \1$/);
  });
});
