import assert from "node:assert/strict";
import initSqlJs from "sql.js";
import { checkEngine, checkPair, replayEngine, replayPair } from "../../harness/backends/index.js";
import { Contest } from "../../harness/verifier/contest.js";
import { confirmDifference, crossCheck, Disagreement } from "../../harness/verifier/cross-check.js";
import { openOracle } from "../../oracle/index.js";
import { executor } from "../../reference-impl/executor/index.js";
import { InputError } from "../../spec/model/errors.js";
import { check, pairOf } from "./pairs.js";

const SHOP = `CREATE TABLE sale (id INT PRIMARY KEY, shop INT NOT NULL REFERENCES shop (id), units INT CHECK (units > 10), note TEXT, day DATE NOT NULL);
  CREATE TABLE shop (id INT PRIMARY KEY, "it's" TEXT NOT NULL)`;
const TOTAL = "SELECT shop, SUM(units) FROM sale GROUP BY shop";
const DISTINCT_TOTAL = "SELECT shop, SUM(DISTINCT units) FROM sale GROUP BY shop";

describe("a witness", () => {
  it("is minimal and simple, and hides the columns that play no part", async () => {
    const { witness } = await check(SHOP, TOTAL, DISTINCT_TOTAL);
    assert.equal(witness.rowCount, 3);
    assert.deepEqual([witness.left, witness.right], [[[0, 22]], [[0, 11]]]);
    assert.deepEqual(witness.tables.find(({ name }) => name === "sale").relevant, [1, 2]);
  });

  it("loads into its schema, and shows its results on the original SQL", async () => {
    const { witness } = await check(SHOP, TOTAL, DISTINCT_TOTAL);
    const database = new (await initSqlJs({ useOldExtensionFunctions: false })).Database();
    database.exec(`PRAGMA foreign_keys = ON; ${SHOP}; ${witness.inserts}`);
    assert.deepEqual(database.exec(TOTAL)[0].values, witness.left);
    assert.deepEqual(database.exec(DISTINCT_TOTAL)[0].values, witness.right);
  });

  it("is the same on every run", async () => {
    assert.deepEqual(await check(SHOP, TOTAL, DISTINCT_TOTAL), await check(SHOP, TOTAL, DISTINCT_TOTAL));
  });

  it("replays as refuted until the right side is fixed", async () => {
    const wrong = await pairOf(SHOP, TOTAL, DISTINCT_TOTAL);
    const { witness } = await checkPair(wrong, { seed: 1 });
    const data = JSON.parse(JSON.stringify(witness));
    assert.deepEqual((await replayPair(wrong, data)).witness, witness);
    assert.equal((await replayPair(await pairOf(SHOP, TOTAL, TOTAL), data)).verdict, "passed");
  });

  it("is refused once the schema forbids its rows", async () => {
    const { witness } = await check(SHOP, TOTAL, DISTINCT_TOTAL);
    for (const stricter of [
      SHOP.replace("units INT", "units INT UNIQUE"),
      SHOP.replace("> 10", "> 20"),
      SHOP.replace("note TEXT", "note TEXT NOT NULL"),
      SHOP.replace("day DATE", "day INT"),
      SHOP.replace(", note TEXT", ""),
    ]) {
      await assert.rejects(replayPair(await pairOf(stricter, TOTAL, DISTINCT_TOTAL), witness), InputError);
    }
  });

  it("shows the workers, and the lowest operator that a missing shuffle breaks", async () => {
    const plan =
      "PinotLogicalAggregate(group=[{0}], agg#0=[COUNT($1)], aggType=[FINAL])\n  PinotLogicalAggregate(group=[{0}], agg#0=[COUNT()], aggType=[LEAF])\n    PinotLogicalTableScan(table=[[default, t]])";
    const { witness } = await check("CREATE TABLE t (a INT)", "SELECT a, COUNT(*) FROM t GROUP BY a", plan, {
      dialect: "pinot",
    });
    assert.deepEqual(witness.tables[0].workers.toSorted(), [0, 1]);
    assert.match(witness.divergesAt, /aggType=\[FINAL\]/);
    assert.equal(witness.operators.right.inputs[0].rowCount, 2);
  });
});

describe("the oracle's say", () => {
  it("turns a difference that SQLite does not see into relcheck's own fault", async () => {
    const contest = new Contest(executor, await pairOf(SHOP, TOTAL, DISTINCT_TOTAL), { seed: 1 });
    do contest.explorer.next();
    while (contest.run().kind !== "different");
    const session = (await openOracle()).session([contest.left, contest.left]);
    assert.throws(() => confirmDifference(contest, session), Disagreement);
    assert.throws(() => crossCheck(contest, session), /disagree about the right side/);
    session.close();
  });
});

describe("an engine that returns rows", () => {
  const schema = "CREATE TABLE t (a INT, d DATE)";
  const rowsOf = (database) => database.get("t").map(({ values }) => values);
  const counting = async (database) => [[`${rowsOf(database).filter(([a]) => a !== null).length}.00`]];
  const countingNulls = async (database) => [[rowsOf(database).length]];
  const original = async () => {
    const { catalog, dialect, left } = await pairOf(schema, "SELECT COUNT(a) FROM t", "SELECT 1");
    return { catalog, dialect, left };
  };

  it("passes when they are right, however it spells them", async () => {
    const outcome = await checkEngine(await original(), counting, { seed: 1, databases: 20 });
    assert.deepEqual([outcome.verdict, outcome.databases], ["passed", 20]);
  });

  it("is refuted with a shrunk witness that replays", async () => {
    const { witness } = await checkEngine(await original(), countingNulls, { seed: 1 });
    assert.equal(witness.inserts, "INSERT INTO t VALUES (NULL, NULL);");
    assert.equal((await replayEngine(await original(), countingNulls, witness)).verdict, "refuted");
    assert.equal((await replayEngine(await original(), counting, witness)).verdict, "passed");
  });

  it("never passes if it only raises errors, or returns other columns", async () => {
    assert.equal(
      (await checkEngine(await original(), async () => ({ error: "no" }), { seed: 1 })).verdict,
      "inconclusive",
    );
    assert.equal((await checkEngine(await original(), async () => [[1, 2]], { seed: 1 })).verdict, "invalid");
  });
});
