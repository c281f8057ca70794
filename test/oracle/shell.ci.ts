import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import type { Program } from "../../spec/program/program.js";
import { clusterPrograms } from "./cluster-programs.js";
import { EXAMPLES } from "./examples.js";
import { ask, printed, programOf, rounded, TRIAL } from "./support.js";

/** Runs a script in the sqlite3 shell, with its output as JSON. Columns are read by position, since titles may repeat. */
function runInShell(script: string): unknown[][] {
  const input = script.replace(".mode column", ".mode json");
  const output = execFileSync("sqlite3", ["-bail"], { input, encoding: "utf8" });
  const rows = output.split("\n").slice(1, -1);
  return rows.map((row) => {
    const values = [...row.matchAll(/"(?:[^"\\]|\\.)*":("(?:[^"\\]|\\.)*"|[^,}]+)/g)];
    return values.map((match) => JSON.parse(match[1]));
  });
}

async function assertRepeats(program: Program) {
  const { rows, script } = await ask(program);
  assert.deepEqual(rounded(runInShell(script)), printed(program, rows), script);
}

describe("witness scripts in the sqlite3 shell", () => {
  for (const [topic, examples] of Object.entries(EXAMPLES)) {
    it(`repeat the oracle's answers on ${topic}`, async () => {
      for (const [sql, , dialect] of examples) await assertRepeats(await programOf(sql, dialect));
    });
  }

  it("load long runs of rows from one statement each", async () => {
    const program = await programOf("SELECT * FROM emp");
    const rows = Array.from({ length: 90 }, (_, at) => [100 - 2 * at, "x", at < 50 ? null : 1, 0.5, at - 9]);
    const database = new Map([["emp", rows.map((values) => ({ values, worker: 0 }))]]);
    const { script } = await ask(program, TRIAL, database);
    assert.equal(script.match(/INSERT INTO `emp`/g).length, 2);
    assert.deepEqual(rounded(runInShell(script)), printed(program, rows));
  });

  it("repeat the arbitrary choices of a cluster", async () => {
    for (const program of Object.values(await clusterPrograms())) await assertRepeats(program);
  });
});
