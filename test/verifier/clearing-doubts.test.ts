import assert from "node:assert/strict";
import { Contest } from "../../harness/verifier/contest.js";
import { shrinksClearOfDoubt } from "../../harness/verifier/shrinking.js";
import { executor } from "../../reference-impl/executor/index.js";
import { pairOf } from "./pairs.js";

const GROUPED = "SELECT h / (b * 0.1) FROM (SELECT DISTINCT a / 2.0 AS h, b FROM t) z";
const DATABASE = new Map([["t", [{ values: [2, 7], worker: 0 }]]]);

async function afterShrinking(right: string) {
  const contest = new Contest(executor, await pairOf("CREATE TABLE t (a INT, b INT)", GROUPED, right), {
    seed: 1,
  });
  contest.workspace.load(DATABASE, { seed: 1, workers: 1 });
  const judgement = contest.run();
  assert.equal(judgement.kind, "doubtful");
  return { contest, isClear: shrinksClearOfDoubt(contest, judgement) };
}

describe("a difference on a quotient whose length is in doubt", () => {
  it("is shown on simpler values if it is real", async () => {
    const { contest, isClear } = await afterShrinking(GROUPED.replace("h / (", "1 + h / ("));
    assert.deepEqual([isClear, contest.run().kind], [true, "different"]);
  });

  it("stays in doubt if only that length differs", async () => {
    const { contest, isClear } = await afterShrinking(
      "SELECT a / 2.0 / (b * 0.1) FROM (SELECT DISTINCT a, b FROM t) z",
    );
    assert.equal(isClear, false);
    assert.deepEqual(contest.workspace.toDatabase(), DATABASE);
  });
});
