import assert from "node:assert/strict";
import { check, inScratchFolder, writePairs } from "../cli/support.js";

describe("--confirm postgres", () => {
  inScratchFolder();

  it("reproduces, contradicts or declines each witness", async () => {
    const pairs = writePairs([
      { id: "rows", left: "SELECT COUNT(a) FROM t", right: "SELECT COUNT(*) FROM t" },
      { id: "error", left: "SELECT a / NULLIF(b, 0) FROM t", right: "SELECT a / b FROM t" },
      { id: "order", left: "SELECT b FROM t ORDER BY b", right: "SELECT b FROM t ORDER BY b DESC" },
      // MySQL sorts NULL first, and PostgreSQL does not.
      {
        id: "dialect",
        dialect: "mysql",
        left: "SELECT a FROM t ORDER BY a LIMIT 1",
        right: "SELECT MIN(a) FROM t HAVING COUNT(*) > 0",
      },
      { id: "plan", left: "SELECT a, b FROM t WHERE a > 0", right: "LogicalTableScan(table=[[t]])" },
    ]);
    const { results, verdicts } = await check(["equiv", "--pairs", pairs, "--confirm", "postgres"]);
    assert.deepEqual(verdicts, ["refuted", "refuted", "refuted", "inconclusive", "refuted"]);
    for (const { witness } of results.slice(0, 3)) assert.match(witness.reproducedOn, /^PostgreSQL \d+/);
    assert.match(results[3].reason, /but not on PostgreSQL/);
    assert.match(results[4].notes[0], /could not be run on PostgreSQL .*a side is a plan/);
  });
});
