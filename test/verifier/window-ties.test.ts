import assert from "node:assert/strict";
import { checkRewrite } from "../../harness/index.js";
import { check } from "./pairs.js";

const SCHEMA = "CREATE TABLE t (k INT, a INT)";
const RUNNING = "ORDER BY k ROWS UNBOUNDED PRECEDING";
const verdictOf = async (left: string, right: string) =>
  (await check(SCHEMA, `SELECT ${left} FROM t`, `SELECT ${right} FROM t`, { databases: 1500 })).verdict;

describe("windows that sort alike and differ in their frames", () => {
  for (const call of ["ROW_NUMBER()", "LAG(a)", "FIRST_VALUE(a)"]) {
    it(`put ties in one order for ${call} and a running sum`, async () => {
      const sum = `SUM(a) OVER (${RUNNING})`;
      const [framed, bare] = [`${call} OVER (${RUNNING})`, `${call} OVER (ORDER BY k)`];
      assert.equal(await verdictOf(`${framed}, ${sum}`, `${bare}, ${sum}`), "passed");
      assert.equal(await verdictOf(`${sum}, ${framed}`, `${sum}, ${bare}`), "passed");
    });
  }

  it("share it across a projection", async () => {
    const right = `SELECT n, SUM(a) OVER (ORDER BY j ROWS UNBOUNDED PRECEDING) FROM
      (SELECT k AS j, a, ROW_NUMBER() OVER (ORDER BY k) AS n FROM t) z`;
    const left = `SELECT ROW_NUMBER() OVER (${RUNNING}), SUM(a) OVER (${RUNNING}) FROM t`;
    assert.equal((await check(SCHEMA, left, right, { databases: 1500 })).verdict, "passed");
  });

  it("fall alike on both sides, however many rows tie", async () => {
    const query = `SELECT q, ROW_NUMBER() OVER (ORDER BY k), SUM(a) OVER (${RUNNING}) FROM t, (VALUES (1), (2), (3), (4), (5), (6)) m (q)`;
    const { verdict, skippedDatabases } = await check(SCHEMA, query, query, { databases: 500 });
    assert.deepEqual([verdict, skippedDatabases], ["passed", undefined]);
  });

  it("are proved to share it, and no more", async () => {
    const prove = (left: string, right: string) =>
      checkRewrite(
        { schema: SCHEMA, left: `SELECT ${left} FROM t`, right: `SELECT ${right} FROM t` },
        { prove: true, databases: 1, jobs: 1 },
      );
    const [numbered, sum] = [`ROW_NUMBER() OVER (ORDER BY k)`, `SUM(a) OVER (${RUNNING})`];
    const sound = await prove(`ROW_NUMBER() OVER (${RUNNING}), ${sum}`, `${numbered}, ${sum}`);
    assert.ok(Number(sound.proof?.rows) >= 2, sound.unproved);
    const wrong = await prove(
      `${numbered}, ${sum}`,
      `${numbered}, SUM(a) OVER (ORDER BY k ROWS 1 PRECEDING)`,
    );
    assert.equal(wrong.verdict, "refuted");
  });

  it("keep their own peers", async () => {
    const numbered = `ROW_NUMBER() OVER (${RUNNING})`;
    assert.equal(
      await verdictOf(
        `${numbered}, LAST_VALUE(a) OVER (${RUNNING})`,
        `${numbered}, LAST_VALUE(a) OVER (ORDER BY k)`,
      ),
      "refuted",
    );
  });

  it("share no order with one that sorts otherwise", async () => {
    const sum = `SUM(a) OVER (${RUNNING})`;
    assert.equal(
      await verdictOf(`ROW_NUMBER() OVER (${RUNNING}), ${sum}`, `ROW_NUMBER() OVER (ORDER BY k + 0), ${sum}`),
      "refuted",
    );
  });
});
