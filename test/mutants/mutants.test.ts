import assert from "node:assert/strict";
import { builtInFixtures } from "../../harness/cases/fixtures.js";
import { hunt } from "../../harness/mutants/hunt.js";
import { MUTANTS } from "../../harness/mutants/index.js";
import { REFERENCE_RULES } from "../../reference-impl/planner/index.js";
import { filterMerge } from "../../reference-impl/planner/rules/filter-merge.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { check, inScratchFolder, write } from "../cli/support.js";

const GUARDS = REFERENCE_RULES.flatMap((rule) => rule.guards.map((guard) => `${rule.name}/${guard}`));

describe("the mutants", () => {
  it("drop every soundness guard", () => {
    const ids = MUTANTS.map(({ id }) => id);
    const undropped = GUARDS.filter((guard) => !ids.includes(guard.replace("/", "/without-")));
    assert.deepEqual(undropped, []);
    assert.equal(new Set(ids).size, ids.length);
  });

  it("catch nothing when the rule is not broken", async () => {
    await loadSqlParser();
    const fixtures = builtInFixtures()
      .filter((fixture) => fixture.kind === "fixture")
      .slice(0, 20);
    const found = await hunt({ id: "intact", description: "", rule: filterMerge }, fixtures, { seed: 1 });
    assert.deepEqual(found, { tried: 20, changed: 0, databases: 0 });
  });
});

describe("relcheck mutants", () => {
  inScratchFolder();

  it("catches each mutant of the transposition and the filter extraction by a fixture", async () => {
    const { status, results } = await check([
      "mutants",
      "--by",
      "fixtures",
      "--databases",
      "1000",
      "--grep",
      "^Aggregate(UnionTranspose|ExtractFilter)/",
    ]);
    assert.deepEqual(
      results.filter(({ verdict }) => verdict !== "refuted"),
      [],
    );
    assert.ok(results.length >= 10);
    assert.equal(status, 0);
  });

  it("needs a fixture and a generated query, and saves a witness that replays", async () => {
    write("relcheck.config.json", { adapterCmd: "not for mutants" });
    const { status, results } = await check(["mutants", "--grep", "count-rolled-up-as-count"]);
    assert.equal(status, 0);
    assert.match(results[0].reason!, /^caught by fixture \S+; caught by generated query \d+$/);
    assert.deepEqual((await check(["replay", results[0].witness!.file!])).verdicts, ["refuted"]);
  });

  it("counts a malformed plan as a catch", async () => {
    const { status, verdicts } = await check([
      "mutants",
      "--by",
      "fixtures",
      "--grep",
      "without-readsOnlyKeys",
    ]);
    assert.deepEqual([status, verdicts], [0, ["invalid"]]);
  });

  it("fails when a mutant survives", async () => {
    const { status, results } = await check([
      "mutants",
      "--by",
      "queries",
      "--queries",
      "1",
      "--grep",
      "filter-lost",
    ]);
    assert.equal(status, 1);
    assert.match(results[0].reason!, /^survived 1 generated/);
  });
});
