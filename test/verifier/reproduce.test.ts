import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { pairOf } from "./pairs.js";

const T = "CREATE TABLE t (a INT, b INT)";
const COUNTS = ["SELECT COUNT(a) FROM t", "SELECT COUNT(*) FROM t"];
const TIE = ["SELECT a FROM t ORDER BY a LIMIT 1", "SELECT a FROM t LIMIT 1"];
const giving = (answer) => async () => answer;

async function confirmed([left, right], engines, asked = true) {
  const confirmer = async () => ({ name: "Real 1.0", asked, ...engines });
  return checkPair({ ...(await pairOf(T, left, right)), confirmer }, { seed: 1 });
}

describe("a witness on a real engine", () => {
  it("names the engine that shows the difference", async () => {
    for (const engines of [{ left: giving([[0]]), right: giving([[1]]) }, { right: giving([[1]]) }]) {
      const { verdict, witness } = await confirmed(COUNTS, engines);
      assert.deepEqual([verdict, witness.reproducedOn], ["refuted", "Real 1.0"]);
    }
  });

  it("is inconclusive where the engine shows none", async () => {
    for (const engines of [
      { left: giving([[1]]), right: giving([["1"]]) },
      { right: giving([[0]]) },
      { left: giving({ error: "no" }), right: giving([[1]]) },
    ]) {
      const { verdict, reason, witness } = await confirmed(COUNTS, engines);
      assert.deepEqual([verdict, witness.reproducedOn], ["inconclusive", undefined]);
      assert.match(reason, /not on Real 1.0/);
    }
  });

  it("stays refuted, with a note, where the engine cannot run the text", async () => {
    for (const right of ["it is a plan", () => Promise.reject(new Error("it is a plan"))]) {
      const { verdict, notes, witness } = await confirmed(COUNTS, { right });
      assert.deepEqual([verdict, witness.reproducedOn], ["refuted", undefined]);
      assert.deepEqual(notes, ["the witness could not be run on Real 1.0: it is a plan"]);
    }
  });

  it("must raise the witness's error", async () => {
    const guard = ["SELECT a / NULLIF(b, 0) FROM t", "SELECT a / b FROM t"];
    const left = giving([[null]]);
    assert.ok((await confirmed(guard, { left, right: giving({ error: "zero" }) })).witness.reproducedOn);
    assert.equal((await confirmed(guard, { left, right: left })).verdict, "inconclusive");
  });

  it("settles a doubt about the model, if it runs both sides", async () => {
    const pair = await pairOf(T, ...COUNTS);
    const doubts = [{ assumption: "counting works", reason: "counting may not work" }];
    const verdictWith = async (engines) =>
      (
        await checkPair(
          { ...pair, doubts, confirmer: async () => ({ name: "Real", asked: true, ...engines }) },
          { seed: 1 },
        )
      ).verdict;
    assert.equal(await verdictWith({ left: giving([[0]]), right: giving([[1]]) }), "refuted");
    assert.equal(await verdictWith({ left: giving([[1]]), right: giving([[1]]) }), "inconclusive");
    assert.equal(await verdictWith({ right: giving([[1]]) }), "inconclusive");
  });

  it("is dealt to a cluster's workers in other ways, until the engine shows it", async () => {
    const hashedOnAnotherKey = [
      "SELECT 1 FROM t GROUP BY b",
      `LogicalProject(x=[1])
  PinotLogicalAggregate(group=[{1}], aggType=[DIRECT])
    PinotLogicalExchange(distribution=[hash[0]])
      PinotLogicalTableScan(table=[[default, t]])`,
    ];
    const wrongOnLastWorker = async (database) =>
      database.get("t").some(({ worker }) => worker === 3) ? [[1], [1]] : [[1]];
    const { verdict, witness } = await confirmed(hashedOnAnotherKey, { right: wrongOnLastWorker }, false);
    assert.deepEqual([verdict, witness.trial.workers, witness.reproducedOn], ["refuted", 2, "Real 1.0"]);
  });

  it("survives a lucky engine that nobody asked for", async () => {
    const least = async (database) => [
      [
        database
          .get("t")
          .map(({ values }) => values[0])
          .sort((a, b) => (a ?? 9e9) - (b ?? 9e9))[0],
      ],
    ];
    assert.equal((await confirmed(TIE, { right: least }, false)).verdict, "refuted");
    assert.equal((await confirmed(TIE, { right: least }, true)).verdict, "inconclusive");
  });
});
