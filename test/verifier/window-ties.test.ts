import assert from "node:assert/strict";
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
