import assert from "node:assert/strict";
import { extendHash, rankKey, shuffleWorker, tieRank } from "../../spec/program/choices.js";
import type { Value } from "../../spec/model/values.js";
import { clusterPrograms } from "./cluster-programs.js";
import { ask, programOf, sorted, TRIAL } from "./support.js";

const hashOf = (...values: Value[]) => values.reduce<number>(extendHash, 0);
const DEPTS = [10, 10, 20, null, 20];

describe("the oracle on a cluster", () => {
  let programs: Awaited<ReturnType<typeof clusterPrograms>>;
  before(async () => (programs = await clusterPrograms()));
  const rowsOf = async (name: keyof typeof programs) => (await ask(programs[name])).rows;
  const saltOf = (name: keyof typeof programs) => [...programs[name].choices.values()][0].salt;

  it("gives a grand total on each worker, even an empty one", async () => {
    assert.deepEqual(await rowsOf("localTotal"), [
      [2, 0],
      [1, 1],
      [0, 2],
    ]);
  });

  it("gives one grand total after a gather", async () => {
    assert.deepEqual(await rowsOf("gatheredTotal"), [[0, 0]]);
  });

  it("copies a broadcast to every worker", async () => {
    assert.deepEqual(await rowsOf("broadcast"), [
      [5, 0],
      [5, 1],
      [5, 2],
    ]);
  });

  it("sends each row to the worker of its hash", async () => {
    const expected = DEPTS.map((dept, i) => [i + 1, dept, shuffleWorker(TRIAL, [dept], false)]);
    assert.deepEqual(sorted(await rowsOf("hashed")), expected);
  });

  it("scatters duplicates by their occurrence", async () => {
    const expected = DEPTS.map((dept, i) => {
      const occurrence = DEPTS.indexOf(dept) === i ? 1 : 2;
      return [dept, tieRank(TRIAL, saltOf("random"), hashOf(dept), occurrence) % 3];
    });
    assert.deepEqual(sorted(await rowsOf("random")), sorted(expected));
  });

  it("joins only the rows of one worker", async () => {
    const expected = [
      [1, 10, 0],
      [2, null, 1],
      [3, null, 2],
      [4, null, 0],
      [5, 20, 1],
      [null, 30, 2],
    ];
    assert.deepEqual(sorted(await rowsOf("localJoin")), expected);
  });

  it("limits each worker to its row of lowest rank", async () => {
    const expected = [[1, 4], [2, 5], [3]].map((ids, worker) => {
      const rank = (id: number) => tieRank(TRIAL, saltOf("localLimit"), hashOf(id, worker), 1);
      return [ids.toSorted((a, b) => rank(a) - rank(b))[0], worker];
    });
    assert.deepEqual(await rowsOf("localLimit"), expected);
  });

  it("shows a subquery whole tables", async () => {
    assert.deepEqual(await rowsOf("subquery"), [
      [10, 2, 0],
      [20, 2, 1],
      [30, 0, 2],
    ]);
  });

  it("follows dictated ranks", async () => {
    for (const pay of [0.1, 0.2, 0.3, 0.5]) {
      const ranks = new Map([[rankKey(saltOf("anyValue"), hashOf(pay, 0), 1), 0]]);
      assert.deepEqual((await ask(programs.anyValue, { ...TRIAL, ranks })).rows, [[pay, 0]]);
    }
  });

  it("lets every call of a window see ties in the same order", async () => {
    const program = await programOf(
      "SELECT ROW_NUMBER() OVER w, COUNT(*) OVER w, id FROM emp WINDOW w AS (ORDER BY dept ROWS UNBOUNDED PRECEDING)",
    );
    const orders = new Set<string>();
    for (let seed = 0; seed < 12; seed++) {
      const rows = sorted((await ask(program, { seed, workers: 1 })).rows);
      assert.ok(rows.every(([position, count]) => position === count));
      orders.add(rows.join());
    }
    assert.equal(orders.size, 4);
  });
});
