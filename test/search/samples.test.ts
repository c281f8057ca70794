import assert from "node:assert/strict";
import { Contest } from "../../harness/verifier/contest.js";
import { search } from "../../harness/verifier/pair-search.js";
import { Tally } from "../../harness/verifier/tally.js";
import { executor } from "../../reference-impl/executor/index.js";
import { pairOf } from "../verifier/pairs.js";

const SCHEMA = ["a", "b", "c"].map((name) => `CREATE TABLE ${name} (id INT PRIMARY KEY, n INT);`).join("");
const JOINED = "FROM a, b, c WHERE a.id = b.id AND b.id = c.id";

/** For each database that SQLite would be given: the combinations of its rows, and whether the query returns any. */
async function samplesOf(sql: string, seed: number) {
  const contest = new Contest(executor, await pairOf(SCHEMA, sql, sql), { seed });
  const { workspace } = contest;
  const snapshots = [];
  search(contest, new Tally(contest), 3000, () => snapshots.push(workspace.snapshot()));
  return snapshots.map((snapshot) => {
    workspace.restore(snapshot);
    contest.explorer.coverage.clearReadings();
    contest.run();
    const combinations = workspace.tables.reduce((product, { rows }) => product * rows.count, 1);
    return { combinations, productive: contest.productive };
  });
}

describe("the sample for SQLite", () => {
  it("leaves out a large product where a small database returns rows", async () => {
    for (const seed of [1, 2, 3]) {
      const samples = await samplesOf(`SELECT a.n ${JOINED} ORDER BY a.id LIMIT 100`, seed);
      assert.ok(samples.some(({ productive }) => productive));
      assert.ok(samples.every(({ combinations }) => combinations <= 100_000));
    }
  });

  it("holds a large database where no other returns rows", async () => {
    const samples = await samplesOf(`SELECT a.n ${JOINED} ORDER BY a.id OFFSET 100`, 1);
    assert.equal(
      samples.filter(({ productive, combinations }) => productive && combinations > 100_000).length,
      1,
    );
  });
});
