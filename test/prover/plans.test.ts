import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { planQuery } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { transformUp } from "../../spec/model/traverse.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

const OPTIONS = { seed: 1, databases: 20, prove: true };

describe("proofs of an optimizer's plans", () => {
  before(loadSqlParser);
  const dialect = DIALECTS.pinot;
  const setting = () => {
    const catalog = parseCatalog("CREATE TABLE t (a INT, b INT)", dialect);
    return { catalog, read: (sql: string) => parseStatement(sql, catalog, dialect) };
  };

  it("covers a cluster, and refutes a plan that lacks a shuffle", async () => {
    const { catalog, read } = setting();
    const left = read("SELECT a, COUNT(*) FROM t WHERE a - b = 7919 OR a IS NULL GROUP BY a");
    const right = planQuery(left, catalog, dialect).query;
    const { proof } = await checkPair({ catalog, dialect, left, right }, OPTIONS);
    assert.ok(proof && Number(proof.rows) >= 2 && proof.workers === 4);

    const plan = transformUp(right.plan, (node) =>
      node.kind === "exchange" && node.strategy === "hash" ? node.input : node,
    );
    const wrong = await checkPair(
      { catalog, dialect, left, right: { ...right, plan } },
      { ...OPTIONS, databases: 1 },
    );
    assert.equal(wrong.verdict, "refuted");
  });

  it("goes step by step where that reaches further, and trusts no step", async () => {
    const { catalog, read } = setting();
    const query = (outer: string, inner: string) =>
      read(`SELECT a FROM (SELECT a FROM t WHERE ${inner} ORDER BY a LIMIT 1) x WHERE ${outer}`);
    const pair = { catalog, dialect, left: query("a > 0", "b > 0"), right: query("0 < a", "b > (SELECT 0)") };
    const proofBy = async (...stages: ReturnType<typeof read>[]) =>
      (await checkPair({ ...pair, stages: () => stages }, OPTIONS)).proof;
    assert.deepEqual(await proofBy(), { rows: 3 });
    const chained = await proofBy(query("0 < a", "b > 0"));
    assert.deepEqual([chained?.rows, chained?.steps], ["any", 2]);
    assert.deepEqual(await proofBy(query("0 < a", "b > 1")), { rows: 3 });
  });
});
