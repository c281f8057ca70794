import assert from "node:assert/strict";
import { check } from "../verifier/pairs.js";
import { HARD_PAIRS } from "./hard-pairs.js";

describe("the search, on its default budget", () => {
  for (const [name, schema, left, right, fewestRows] of HARD_PAIRS) {
    it(`finds ${name}`, async () => {
      const outcome = await check(schema, left, right, { databases: undefined });
      assert.equal(outcome.verdict, "refuted", outcome.reason);
      if (fewestRows !== undefined) assert.equal(outcome.witness.rowCount, fewestRows);
    });
  }
});
