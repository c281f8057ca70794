import assert from "node:assert/strict";
import type { Report } from "../../spec/model/verdict.js";
import { inScratchFolder, relcheck } from "../cli/support.js";

const REWRITES = {
  transposition: /^AggregateUnionTranspose\//,
  "filter extraction": /^AggregateExtractFilter\//,
  colocation: /^ColocatedSetOp\//,
  views: /View/,
};

describe("every mutant", function () {
  this.timeout(1_800_000);
  inScratchFolder();

  it("is caught by the fixtures and by generated queries", async () => {
    const { status, stdout } = await relcheck(["mutants", "--format", "json"]);
    const { results } = JSON.parse(stdout) as Report;
    const survivors = results.filter(({ verdict }) => verdict !== "refuted" && verdict !== "invalid");
    assert.deepEqual(
      survivors.map(({ id, reason }) => `${id}: ${reason}`),
      [],
    );
    assert.equal(status, 0);

    const refuted = results.filter(({ verdict }) => verdict === "refuted");
    assert.ok(results.length >= 40 && refuted.length >= 30);
    for (const [rewrite, pattern] of Object.entries(REWRITES)) {
      assert.ok(refuted.filter(({ id }) => pattern.test(id)).length >= 5, rewrite);
    }
  });
});
