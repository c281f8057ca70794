// Runs on the Pinot in RELCHECK_PINOT_CLASSPATH. With RELCHECK_RECORD=1 it also writes recorded/*.jsonl anew.
// The faults that it expects are those of commit 210c2951e7.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { shellCommand } from "../../harness/io/shell.js";
import { checkOptimized, openOptimizer } from "../../harness/optimizers/index.js";
import { pinotCommand } from "../../harness/optimizers/pinot-build.js";
import { exchangeTests, recorded, type Recording } from "./exchanges.js";
import { FAULTS, SCHEMA } from "./faults.js";

async function liveCommand(name: Recording): Promise<string> {
  const command = [...(await pinotCommand()), ...(name === "rows" ? ["--execute"] : [])];
  return process.env.RELCHECK_RECORD ? recorded(name, command) : shellCommand(command);
}

/** The sockets of a process that have an address on a network. */
function networkSockets(pid: number): string[] {
  const tables = ["tcp", "tcp6", "udp", "udp6"].map((name) => `/proc/${pid}/net/${name}`).filter(existsSync);
  const inodes = tables.flatMap((table) =>
    readFileSync(table, "utf8")
      .split("\n")
      .map((line) => line.trim().split(/\s+/)[9]),
  );
  const open = readdirSync(`/proc/${pid}/fd`).map((descriptor) =>
    readlinkSync(`/proc/${pid}/fd/${descriptor}`),
  );
  return open.filter((target) => inodes.some((inode) => target === `socket:[${inode}]`));
}

if (!process.env.RELCHECK_PINOT_CLASSPATH) {
  describe("the Pinot adapters, with NO LIVE PINOT: RELCHECK_PINOT_CLASSPATH is not set, so recorded answers are replayed", () => {
    exchangeTests(recorded);
  });
} else {
  describe("the Pinot adapters, on the LIVE Pinot in RELCHECK_PINOT_CLASSPATH", function () {
    this.timeout(300_000);
    exchangeTests(liveCommand);

    it("confirms a wrong plan on the engine, and finds a wrong result under a right plan", async () => {
      const [planner, engine] = [
        await openOptimizer({ adapter: "pinot" }),
        await openOptimizer({ adapter: "pinot-engine" }),
      ];
      const planned = await checkOptimized(planner, { schema: SCHEMA, sql: FAULTS[1].sql }, { seed: 1 });
      assert.equal(planned.witness?.reproducedOn, engine.name);
      const ran = await checkOptimized(engine, { schema: SCHEMA, sql: FAULTS.at(-1).sql }, { seed: 1 });
      assert.deepEqual([ran.verdict, ran.rule], ["refuted", "(execution)"]);
      await Promise.all([planner.close(), engine.close()]);
    });

    it("runs a query on its servers with no socket", async function () {
      if (!existsSync("/proc/self/net")) this.skip();
      const [java, ...flags] = await pinotCommand();
      const child = spawn(java, [...flags, "--execute"], { stdio: ["pipe", "pipe", "ignore"] });
      const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
      const tables = [{ name: "t", columns: [{ name: "a", type: "INTEGER", nullable: true }] }];
      const sql = "SELECT a, COUNT(*) FROM t GROUP BY a";
      child.stdin.write(`${JSON.stringify({ id: 1, tables, sql, options: {}, data: [[[7], [7]]] })}\n`);
      await lines.next();
      assert.deepEqual(JSON.parse((await lines.next()).value).rows, [[7, 2]]);
      assert.deepEqual(networkSockets(child.pid), []);
      child.stdin.end();
      await once(child, "exit");
    });
  });
}
