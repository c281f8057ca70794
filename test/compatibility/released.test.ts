/**
 * 0.1.0/ holds what a user of that release would have kept. The release itself wrote the goldens, the
 * baseline, the shard reports and the witnesses, and ran the configuration, the program and the adapter.
 * Never regenerate those files: a later release gets a folder of its own.
 */
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { packageFile } from "../../harness/io/package-root.js";
import type { CaseResult, Report } from "../../spec/model/verdict.js";
import { importAsUser, inScratchFolder, read, relcheck, write } from "../cli/support.js";

const RELEASE = packageFile("test/compatibility/0.1.0");
const ADAPTER = "node adapter.mjs";

async function run(...argv: string[]) {
  const { status, stdout, stderr } = await relcheck([...argv, "--format", "json"]);
  assert.notEqual(stdout, "", stderr);
  const report = JSON.parse(stdout) as Report;
  return { status, ...report, verdicts: report.results.map(({ verdict }) => verdict) };
}

const saved = (file: string) => JSON.parse(read(file));
const savedResults = (): CaseResult[] => [1, 2].flatMap((shard) => saved(`shard-${shard}.json`).results);

describe("what release 0.1.0 left behind", () => {
  inScratchFolder();
  beforeEach(() => cpSync(RELEASE, ".", { recursive: true }));

  for (const file of readdirSync(`${RELEASE}/witnesses`)) {
    it(`replays the witness ${file}, with the rows that it saved`, async () => {
      const witness = saved(`witnesses/${file}`);
      const command = witness.optimizer?.adapterCmd;
      const flags = command ? ["--adapter-cmd", command] : [];
      const { status, results } = await run("replay", `witnesses/${file}`, ...flags);
      assert.deepEqual([status, results[0].verdict], [1, "refuted"]);
      assert.deepEqual([results[0].witness!.left, results[0].witness!.right], [witness.left, witness.right]);
      if (file.startsWith("cluster")) assert.match(results[0].witness!.divergesAt!, /Aggregate/);
    });
  }

  it("follows the configuration, and passes the goldens", async () => {
    const { status, seed, verdicts, results } = await run("verify");
    assert.deepEqual([status, seed, results[0].databases], [0, 7, 300]);
    assert.deepEqual(verdicts, ["passed", "passed", "passed", "skipped"]);
    assert.ok(existsSync("junit.xml") && existsSync("report.html"));
    assert.deepEqual((await run("audit")).verdicts, ["passed", "passed", "skipped", "skipped"]);
    assert.equal((await run("fuzz")).optimizer, "acme 1.0");
  });

  it("knows the baseline's cases, and reports each with every field that it had", async () => {
    const { status, stale = [], results } = await run("equiv");
    assert.deepEqual([status, stale], [0, []]);
    assert.equal(results.find(({ id }) => id === "nulls")!.accepted!.reason, "Reported upstream");
    for (const old of savedResults()) {
      const now = results.find(({ id }) => id === old.id)!;
      assert.deepEqual([now.verdict, now.key], [old.verdict, old.key]);
      const lost = (before: object = {}, after: object = {}) =>
        Object.entries(before).filter(([key, value]) => typeof after[key as never] !== typeof value);
      // What a search leaves unexercised, or skips, depends on the databases that it drew.
      const { unexercised, skippedDatabases } = now;
      const kept = JSON.parse(JSON.stringify({ ...old, unexercised, skippedDatabases }));
      // So does whether a witness needs a cluster.
      const witness = old.witness && { ...old.witness, divergesAt: now.witness!.divergesAt };
      assert.deepEqual([...lost(kept, now), ...lost(witness, now.witness)], [], old.id);
    }
    await run("equiv", "--update-baseline");
    assert.equal(read("baseline.json"), read(`${RELEASE}/baseline.json`));
  });

  it("merges the shard reports whole, and renders them", async () => {
    const flags = ["--baseline", "baseline.json", "--html", "merged.html", "--junit", "merged.xml"];
    const { status, results } = await run("merge", "shard-1.json", "shard-2.json", ...flags);
    const byId = (some: readonly CaseResult[]) => some.toSorted((a, b) => a.id.localeCompare(b.id));
    assert.deepEqual([status, byId(results)], [0, byId(savedResults())]);
    assert.match(read("merged.html"), /9007199254740993/);
  });

  it("merges one of them with a shard of today", async () => {
    write("today.json", (await relcheck(["equiv", "--shard", "2/2", "--format", "json"])).stdout);
    const { status, results } = await run("merge", "shard-1.json", "today.json");
    assert.deepEqual([status, results.length], [0, 7]);
  });

  it("speaks protocol version 1, for rewrites and for rows", async () => {
    const rewritten = await run("verify", "adapted.json", "--adapter-cmd", ADAPTER);
    assert.deepEqual(rewritten.verdicts, ["passed", "refuted", "unsupported"]);
    assert.equal(rewritten.results[1].rule, "dropSelfEquality");
    const executed = await run("verify", "engine.json", "--adapter-cmd", `${ADAPTER} --execute`);
    assert.deepEqual(executed.verdicts, ["passed", "refuted"]);
  });

  it("runs a program that uses the whole library", () => importAsUser(read("program.mjs")));
});
