import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { shellCommand } from "../../harness/optimizers/commands.js";
import { Connection } from "../../harness/optimizers/connection.js";
import { fakeCommand } from "./support.js";

const request = (fake: string, answer?: object) => ({
  schema: "",
  tables: [],
  dialect: "standard" as const,
  sql: "SELECT 1",
  options: { fake, answer: JSON.stringify(answer ?? {}) },
  skipRules: [],
  steps: true,
});

/** A zombie has ended: it only waits for a parent that a container may lack. */
function isRunning(pid: number): boolean {
  try {
    const state = existsSync("/proc/self")
      ? readFileSync(`/proc/${pid}/stat`, "utf8").replace(/^.*\) /s, "")
      : execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).trim();
    return !state.startsWith("Z");
  } catch {
    return false;
  }
}

/** Returns only once both have ended, so a survivor fails the test by its timeout. */
async function assertEnds(family: string, end: () => unknown) {
  const pids = family.trim().split(" ").map(Number);
  assert.deepEqual(pids.map(isRunning), [true, true]);
  await end();
  while (pids.some(isRunning)) await sleep(20);
}

describe("the connection to an adapter", () => {
  let connection: Connection;
  beforeEach(() => (connection = new Connection(shellCommand(fakeCommand()))));
  afterEach(() => connection.close());

  const failures: [string, ReturnType<typeof request>, RegExp][] = [
    ["a crash", request("crash"), /exited with status 7\nIts standard error:\nsegmentation fault in Drop$/],
    ["garbage", request("garbage"), /not JSON: hello, world\nIts standard error:\ndebugging left on$/],
    ["an endless line", request("flood"), /a line of more than 64 MB/],
    ["no answer in a response", request("canned", {}), /must have exactly one of plan, sql, rows/],
    ["two answers", request("canned", { sql: "", plan: "" }), /must have exactly one of plan, sql, rows/],
    [
      "a step with no plan",
      request("canned", { sql: "", steps: [{ rule: "A" }] }),
      /steps\/0 .* plan or sql/,
    ],
    ["a value of the wrong type", request("canned", { rows: [[{}]] }), /rows\/0\/0 must be/],
    ["another request's id", request("canned", { sql: "", id: 99 }), /answered request 99 when 1 was asked/],
  ];
  for (const [name, message, expected] of failures) {
    it(`reports ${name}, and restarts the adapter`, async () => {
      await assert.rejects(connection.ask(message), expected);
      assert.equal((await connection.ask(request("echo"))).sql, "SELECT 1");
    });
  }

  it("ends an adapter that hangs, with what it started, and restarts it", async () => {
    const { sql = "" } = await connection.ask(request("family"));
    await assertEnds(sql, () => assert.rejects(connection.ask(request("hang"), 0.3), /no answer in 0.3 s/));
    assert.equal((await connection.ask(request("echo"))).sql, "SELECT 1");
  });

  it("answers requests made at once in their order, though one fails", async () => {
    const asked = [request("canned", { sql: "a" }), request("crash"), request("canned", { sql: "b" })];
    const answers = await Promise.allSettled(asked.map((message) => connection.ask(message)));
    assert.deepEqual(
      answers.map((answer) => (answer.status === "fulfilled" ? answer.value.sql : "failed")),
      ["a", "failed", "b"],
    );
  });

  it("keeps the answers that came before a crash in a batch, and restarts the adapter", async () => {
    connection = new Connection(shellCommand(fakeCommand("executes=true batches=true")));
    const databases = [1, "crash", 3].map((value) => ({ data: [[[value]]] }));
    const answers = await Promise.allSettled(connection.askEach({ ...request("execute"), databases }));
    assert.deepEqual(
      answers.map((answer) => (answer.status === "fulfilled" ? answer.value.rows : "failed")),
      [[[1]], "failed", "failed"],
    );
    assert.equal((await connection.ask(request("echo"))).sql, "SELECT 1");
  });

  it("refuses another version of the protocol", async () => {
    connection = new Connection(shellCommand(fakeCommand("protocol=2")));
    await assert.rejects(connection.start(), /this relcheck speaks protocol 1/);
  });

  it("stops an adapter that prints without end", async () => {
    connection = new Connection(shellCommand("yes"));
    await assert.rejects(connection.start(), /not JSON: y/);
  });

  it("leaves no process behind when closed", async () => {
    const { sql = "" } = await connection.ask(request("family"));
    await assertEnds(sql, () => connection.close());
  });
});

describe("an adapter that is never closed", () => {
  const module = new URL("../../harness/optimizers/child.ts", import.meta.url).href;
  const owner = (then: string) => `(async () => {
    const { tsImport } = await import("tsx/esm/api");
    const { AdapterProcess } = await tsImport(${JSON.stringify(module)}, ${JSON.stringify(module)});
    const child = new AdapterProcess({ label: "fake", run: ${JSON.stringify(fakeCommand())} });
    await child.read(60);
    child.send(${JSON.stringify(JSON.stringify(request("family")))});
    const family = JSON.parse(await child.read(60)).sql;
    child.send(${JSON.stringify(JSON.stringify(request("hang")))});
    ${then}
  })()`;

  for (const ending of ["SIGINT", "SIGKILL", "running out of work"] as const) {
    it(`ends with a process that ends by ${ending}`, async () => {
      const parent = spawn(process.execPath, ["-e", owner("console.log(family); process.stdin.resume()")]);
      const [family] = await once(parent.stdout, "data");
      await assertEnds(String(family), () =>
        ending === "running out of work" ? parent.stdin.end() : parent.kill(ending),
      );
    });
  }

  it("ends with a worker thread that is terminated", async () => {
    const busy = `require("node:worker_threads").parentPort.postMessage(family); for (;;);`;
    const worker = new Worker(owner(busy), { eval: true });
    const [family] = await once(worker, "message");
    await assertEnds(family, () => worker.terminate());
  });
});
