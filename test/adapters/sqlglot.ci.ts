import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../harness/io/package-root.js";
import { checkOptimized, openOptimizer, type Optimizer } from "../../harness/optimizers/index.js";
import { relcheck } from "./command-line.js";
import { OPTIONS, SCHEMA as schema } from "./support.js";

const sql = "SELECT a FROM (SELECT a, b FROM t) AS u WHERE b > 1 + 1";

describe("the sqlglot adapter", () => {
  let sqlglot: Optimizer;
  before(async () => (sqlglot = await openOptimizer({ adapter: "sqlglot" })));
  after(() => sqlglot.close());

  it("rewrites a query rule by rule", async () => {
    const { verdict, text, rulesFired } = await checkOptimized(sqlglot, { schema, sql }, OPTIONS);
    assert.equal(verdict, "passed");
    assert.equal(text?.replace(/\s+/g, " "), 'SELECT "t"."a" AS "a" FROM "t" AS "t" WHERE "t"."b" > 2');
    assert.ok(rulesFired?.includes("merge_subqueries"));
  });

  it("runs only the rules chosen", async () => {
    const { rulesFired } = await checkOptimized(sqlglot, { schema, sql, rules: ["simplify"] }, OPTIONS);
    assert.deepEqual(rulesFired, ["qualify", "simplify"]);
  });

  it("says how to install sqlglot when it is missing", async () => {
    const adapterCmd = `"${process.env.RELCHECK_PYTHON ?? "python3"}" -I -S "${packageFile("adapters/sqlglot/adapter.py")}"`;
    await assert.rejects(openOptimizer({ adapterCmd }), /pip install sqlglot/);
  });

  it("keeps a user's golden file through verify --update", function () {
    this.timeout(600_000);
    const folder = mkdtempSync(join(tmpdir(), "relcheck-goldens-"));
    const file = join(folder, "plans.json");
    writeFileSync(join(folder, "schema.sql"), schema);
    writeFileSync(file, JSON.stringify({ mine: { schema: "schema.sql", queries: [{ sql }] } }, null, 2));
    const verify = (...flags: string[]) =>
      relcheck("verify", file, "--adapter", "sqlglot", "--databases", "60", ...flags);
    try {
      assert.equal(verify().results[0].verdict, "mismatch");
      assert.equal(verify("--update").status, 0);
      assert.equal(verify().status, 0);
      const updated = readFileSync(file, "utf8");
      writeFileSync(file, updated.replace("> 2", "> 3"));
      assert.equal(verify().results[0].verdict, "mismatch");
      verify("--update");
      assert.equal(readFileSync(file, "utf8"), updated);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
