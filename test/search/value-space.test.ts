import assert from "node:assert/strict";
import { ValueSpace } from "../../harness/verifier/search/value-space.js";
import { DIALECTS } from "../../spec/model/dialect.js";

describe("a run of values", () => {
  it("repeats no text, though the column is too short to lengthen the first", () => {
    const space = new ValueSpace({ kind: "text", length: 2 }, DIALECTS.standard);
    for (const start of ["b", "ab", "TN"]) {
      const run = Array.from({ length: 600 }, (_, distance) => space.after(start, distance));
      assert.equal(new Set(run).size, run.length, start);
    }
  });
});
