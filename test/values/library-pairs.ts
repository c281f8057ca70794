import assert from "node:assert/strict";
import { check } from "../verifier/pairs.js";

/** Tests that each pair gets the verdict. A text that is no query or plan is selected from t. */
export function expectPairs(
  schema: string,
  verdict: string,
  pairs: readonly (readonly string[])[],
  dialect = "standard",
): void {
  const query = (text: string) => (/^(SELECT|WITH|Logical)/.test(text) ? text : `SELECT ${text} FROM t`);
  for (const [left, right] of pairs) {
    it(`${verdict}: ${left} | ${right}`.replaceAll("\n", " "), async () => {
      const databases = verdict === "refuted" ? 6000 : 300;
      const result = await check(schema, query(left), query(right), { dialect, databases });
      assert.equal(result.verdict, verdict, result.reason);
    });
  }
}
