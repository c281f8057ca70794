import assert from "node:assert/strict";
import { BackstopError, Pool, runTasks } from "../../harness/app/run/pool.js";
import { act, MODULE } from "./tasks.js";

const task = { module: MODULE, run: act };
const recover = (error: unknown) => (error instanceof BackstopError ? "stopped" : "failed");

async function all(results: AsyncIterable<string>): Promise<string[]> {
  const list = [];
  for await (const result of results) list.push(result);
  return list;
}

describe("the pool", () => {
  it("starts no thread for one job or one input", async () => {
    assert.deepEqual(await all(runTasks(task, [1, "throw", 0], { jobs: 1, recover })), [
      "1 here",
      "failed",
      "0 here",
    ]);
    assert.deepEqual(await all(runTasks(task, [1], { jobs: 4 })), ["1 here"]);
  });

  it("keeps input order on threads, and goes on after a task that throws, exits or hangs", async () => {
    const pool = new Pool(2);
    try {
      const results = await all(pool.map(task, [50, "throw", 1, "exit", 0], { recover }));
      assert.deepEqual(results, ["50 there", "failed", "1 there", "failed", "0 there"]);
      assert.deepEqual(await all(pool.map(task, ["hang", "hang"], { recover, backstopSeconds: 0.05 })), [
        "stopped",
        "stopped",
      ]);
      assert.deepEqual(await all(pool.map(task, [0])), ["0 there"]);
    } finally {
      await pool.close();
    }
  });

  it("throws a task's error where nothing recovers it", async () => {
    await assert.rejects(all(runTasks(task, [0, "throw"], { jobs: 1 })), /thrown/);
  });

  it("starts nothing more once it is interrupted", async () => {
    const controller = new AbortController();
    const results = [];
    for await (const result of runTasks(task, [0, 1, 2], { jobs: 1, signal: controller.signal })) {
      results.push(result);
      controller.abort();
    }
    assert.deepEqual(results, ["0 here"]);
  });
});
