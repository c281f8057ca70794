import assert from "node:assert/strict";
import fc from "fast-check";
import { checkPair } from "../../harness/backends/index.js";
import { Draw } from "../../harness/fuzz/generate/draw.js";
import { randomOf } from "../../harness/fuzz/generate/index.js";
import { drawViewCase } from "../../harness/fuzz/generate/views.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { planned } from "./support.js";

describe("the view rewrite on generated views and queries", () => {
  it("is never refuted, and reaches each strategy in each mode", async () => {
    await loadSqlParser();
    const passed = new Set<string>();
    const isSound = fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), async (seed) => {
      const { schema, sql } = drawViewCase(new Draw(randomOf(seed)));
      const { view, pair } = planned(schema, sql, {}, seed % 2 === 0 ? "pinot" : "doris");
      if (view === undefined) return;
      const { verdict, reason } = await checkPair(pair, { seed, databases: 150, shrink: false });
      // A generated filter can contradict itself, and then no database yields a row.
      assert.ok(
        verdict === "passed" || verdict === "inconclusive",
        `${verdict}: ${reason}\n${schema}\n${sql}`,
      );
      if (verdict === "passed") passed.add(`${view.strategy} ${view.mode}`);
    });
    await fc.assert(isSound, { seed: 1, numRuns: 80 });
    const all = ["aggregation", "exact", "scan"].flatMap((strategy) => [
      `${strategy} FULL_REWRITE`,
      `${strategy} SPLIT_REWRITE`,
    ]);
    assert.deepEqual([...passed].sort(), all);
  });
});
