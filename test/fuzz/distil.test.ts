import assert from "node:assert/strict";
import { distilled } from "../../harness/fuzz/distil.js";
import { binds, generateCases, type GeneratedCase } from "../../harness/fuzz/generate/index.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";

describe("distilling a query", () => {
  before(loadSqlParser);

  it("keeps what makes the rule fire and the whole schema, and little else", async () => {
    const fires = ({ sql }: GeneratedCase) => sql.includes("ABS(");
    const stream = generateCases({ seed: 1, portable: true, style: "dense" });
    let large = stream.next().value;
    while (!fires(large) || large.sql.length < 400) large = stream.next().value;
    const least = await distilled(large, async (smaller) => fires(smaller));
    assert.ok(fires(least) && binds(least) && least.sql.length < large.sql.length / 3, least.sql);
    assert.deepEqual([least.schema, least.outline], [large.schema, undefined]);
  });
});
