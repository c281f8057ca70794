import assert from "node:assert/strict";
import type { CaseResult } from "../../spec/model/verdict.js";
import { inScratchFolder, relcheck } from "../cli/support.js";

async function fuzz(...flags: string[]) {
  const { stdout, stderr } = await relcheck(["fuzz", "--format", "json", ...flags]);
  assert.notEqual(stdout, "", stderr);
  return (JSON.parse(stdout).results as CaseResult[]).map((result) => ({ ...result, ms: 0 }));
}

describe("fuzzing on two threads", function () {
  this.timeout(600_000);
  inScratchFolder();

  // 30 queries take three rounds, so the fuzzer learns twice.
  const optimizers = {
    "the reference planner": ["--queries", "60"],
    duckdb: ["--adapter", "duckdb", "--queries", "30", "--databases", "8"],
    sqlglot: ["--adapter", "sqlglot", "--queries", "30"],
  };
  for (const [name, flags] of Object.entries(optimizers)) {
    it(`decides queries of several rules of ${name}, with the same results as on one`, async () => {
      const results = await fuzz(...flags, "--jobs", "2");
      assert.ok(results.filter(({ databases = 0 }) => databases > 0).length >= 5);
      assert.deepEqual(results, await fuzz(...flags, "--jobs", "1"));
    });
  }
});
