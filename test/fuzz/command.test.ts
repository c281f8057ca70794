import assert from "node:assert/strict";
import { check, inScratchFolder, relcheck, SCHEMA, write } from "../cli/support.js";

describe("relcheck fuzz", () => {
  inScratchFolder();

  it("tests one rule of the reference planner over a user's schema", async () => {
    const schema = write("schema.sql", SCHEMA);
    const { status, report } = await check([
      "fuzz",
      "--rule",
      "AggregateUnionTranspose",
      "--queries",
      "32",
      "--schema",
      schema,
    ]);
    const [{ rule, verdict, fired }, ...others] = report.results;
    assert.deepEqual([status, rule, verdict, others], [0, "AggregateUnionTranspose", "passed", []]);
    assert.ok(fired! > 0);
    assert.match(report.notes![0], /^32 queries generated/);
  });

  it("exits 3 when a rule never fired, and lets --grep choose the rules", async () => {
    const schema = write("schema.sql", SCHEMA);
    const { status, results } = await check([
      "fuzz",
      "--grep",
      "^ViewS",
      "--queries",
      "2",
      "--schema",
      schema,
    ]);
    assert.equal(status, 3);
    assert.deepEqual(
      results.map(({ id, verdict, fired }) => [id, verdict, fired]),
      [
        ["ViewScan", "inconclusive", 0],
        ["ViewSplitRewrite", "inconclusive", 0],
      ],
    );
  });

  it("exits 2 for an unknown rule or a bad schema", async () => {
    const unknown = await relcheck(["fuzz", "--jobs", "1", "--rule", "UnionMerger"]);
    assert.equal(unknown.status, 2);
    assert.match(unknown.stderr, /has no rule named UnionMerger\. Choose one of UnionMerge/);
    const bad = await relcheck([
      "fuzz",
      "--jobs",
      "1",
      "--schema",
      write("bad.sql", "CREATE TABLE t (a INT,, b);"),
    ]);
    assert.equal(bad.status, 2);
    assert.match(bad.stderr, /bad\.sql:1:/);
  });
});
