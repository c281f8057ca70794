import assert from "node:assert/strict";
import { renderHtml } from "../../reports/html/page.js";
import { renderJunit } from "../../reports/junit.js";
import { summaryLine } from "../../reports/parts/summary.js";
import { PASSED, reportOf } from "../reports/samples.js";

const report = reportOf([
  { ...PASSED, proof: { rows: 2, workers: 4, steps: 3 } },
  { ...PASSED, proof: { rows: "any", assumptions: ["no value overflows its type"] } },
  { ...PASSED, unproved: "the solver reached its limit" },
]);

describe("proofs in reports", () => {
  it("are counted in the summary, and only if they were asked for", () => {
    assert.match(
      summaryLine(report),
      /2 proved \(1 for every database, 1 up to 2 rows a table\), 1 not proved/,
    );
    assert.doesNotMatch(summaryLine(reportOf([PASSED])), /proved/);
  });

  it("show their extent, their assumptions and the reason for none", () => {
    for (const text of [renderJunit(report), renderHtml(report)]) {
      assert.match(text, /proved up to 2 rows a table on up to 4 workers in 3 steps/);
      assert.match(text, /no value overflows its type/);
      assert.match(text, /the solver reached its limit/);
    }
  });
});
