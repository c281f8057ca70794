import assert from "node:assert/strict";
import { RULE_NAMES } from "../../reference-impl/planner/index.js";
import type { CaseResult } from "../../spec/model/verdict.js";
import { check, inScratchFolder, relcheck } from "../cli/support.js";

async function fuzz(...flags: string[]) {
  const { status, stdout, stderr } = await relcheck(["fuzz", "--format", "json", ...flags]);
  assert.notEqual(stdout, "", stderr);
  return { status, results: JSON.parse(stdout).results as CaseResult[] };
}

const withVerdict = (results: CaseResult[], wanted: string) =>
  results.filter(({ verdict }) => verdict === wanted);
const described = ({ id, reason, sql }: CaseResult) => `${id}: ${reason}\n${sql}`;

describe("fuzzing campaigns", function () {
  this.timeout(1_800_000);
  inScratchFolder();

  it("fires every rule of the reference planner in 10,000 queries, and finds nothing", async () => {
    const { status, results } = await fuzz("--queries", "10000");
    assert.deepEqual(results.filter(({ verdict }) => verdict !== "passed").map(described), []);
    assert.deepEqual(
      results.map(({ rule }) => rule),
      RULE_NAMES,
    );
    assert.equal(status, 0);
  });

  it("gives the same results on two threads as on one", async () => {
    const run = (jobs: string) => fuzz("--queries", "200", "--jobs", jobs);
    assert.deepEqual(await run("2"), await run("1"));
  });

  it("fires 100 of Calcite's CoreRules and refutes four, within the default budget", async () => {
    const { status, results } = await fuzz("--adapter", "calcite");
    const coreRules = (some: CaseResult[]) =>
      new Set(some.flatMap(({ rule = "" }) => (/^[A-Z_0-9]+$/.test(rule) ? [rule] : [])));
    const refuted = withVerdict(results, "refuted");
    assert.equal(status, 1);
    assert.ok(coreRules(results.filter(({ fired = 0 }) => fired > 0)).size >= 100);
    assert.ok(coreRules(refuted).size >= 4 && coreRules(refuted).has("AGGREGATE_UNION_TRANSPOSE"));
    // An error that names no rule would be relcheck's own.
    assert.deepEqual(
      withVerdict(results, "error")
        .filter(({ reason }) => !/^rule \w+ failed/.test(reason!))
        .map(described),
      [],
    );

    const file = refuted.find(({ rule }) => rule === "AGGREGATE_UNION_TRANSPOSE")!.witness!.file!;
    assert.deepEqual((await check(["replay", file])).verdicts, ["refuted"]);
    assert.deepEqual((await check(["replay", file, "--adapter", "calcite-engine"])).verdicts, ["refuted"]);
  });

  for (const adapter of ["duckdb", "sqlglot"]) {
    it(`decides several rules of ${adapter}, with the same results on one thread as on two`, async () => {
      const run = async (jobs: string) => {
        const { results } = await fuzz("--adapter", adapter, "--queries", "60", "--jobs", jobs);
        return results.map((result) => ({ ...result, ms: 0 }));
      };
      const results = await run("2");
      assert.ok(withVerdict(results, "passed").length >= 5);
      assert.deepEqual(results, await run("1"));
    });
  }
});
