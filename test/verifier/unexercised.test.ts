import assert from "node:assert/strict";
import { check } from "./pairs.js";

const SCHEMA = `CREATE TABLE p (id INT PRIMARY KEY, n INT CHECK (n > 0), lo SMALLINT, hi SMALLINT, CHECK (lo < hi));
  CREATE TABLE c (id INT PRIMARY KEY, p INT NOT NULL REFERENCES p (id), x INT)`;

describe("what a pass lists as unexercised", () => {
  for (const sql of [
    "SELECT id IS NULL FROM p",
    "SELECT id FROM p WHERE n > 0",
    "SELECT id FROM p WHERE n >= 0 OR lo = 1",
    "SELECT id FROM p WHERE hi >= lo",
    "SELECT lo < 40000 FROM p",
    "SELECT n FROM p WHERE id = 1 LIMIT 2",
    "SELECT id, COUNT(*) > 1 FROM p GROUP BY id",
    "SELECT p.id IS NULL FROM c LEFT JOIN p ON c.p = p.id",
    "SELECT id FROM c WHERE EXISTS (SELECT 1 FROM p WHERE p.id = c.p)",
    "SELECT id FROM c WHERE p IN (SELECT id FROM p)",
  ]) {
    it(`leaves out what the schema forbids in ${sql}`, async () => {
      const { verdict, unexercised } = await check(SCHEMA, sql, sql);
      assert.deepEqual([verdict, unexercised], ["passed", undefined]);
    });
  }

  it("keeps a gap that some database could close", async () => {
    const sql = "SELECT id IS NULL, x * x * x = 1860867 + id * id * id * id FROM c LIMIT 900000";
    const { unexercised } = await check(SCHEMA, sql, sql, { databases: 50 });
    assert.doesNotMatch(unexercised.join("\n"), /NULL/);
    assert.match(unexercised.join("\n"), /limit never dropped a row\n[^]*left: .*1860867.* was never TRUE/);
  });
});
