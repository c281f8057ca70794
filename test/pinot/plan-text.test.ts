import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { check, inScratchFolder, write, writePairs } from "../cli/support.js";
import { SOUND, SOUND_SCHEMA } from "./faults.js";

const schema = "CREATE TABLE t (id INT NOT NULL, flag BOOLEAN, a INT)";
const plan = (...lines) =>
  [
    "Execution Plan",
    ...[...lines, "PinotLogicalTableScan(table=[[default, t]])"].map(
      (line, depth) => "  ".repeat(depth) + line,
    ),
    "",
  ].join("\n");

async function judged(left, right, ddl = schema) {
  return (await check(["equiv", "--pairs", writePairs([{ id: "case", schema: ddl, left, right }])]))
    .results[0];
}

describe("a plan of Pinot's over a schema in another order", () => {
  inScratchFolder();

  it("may name a function without its underscores", async () => {
    const measured = plan("LogicalProject(n=[CHARLENGTH($0)])");
    const verdicts = [];
    for (const sql of ["SELECT CHAR_LENGTH(s) AS n FROM t", "SELECT 1 AS n FROM t"])
      verdicts.push((await judged(sql, measured, "CREATE TABLE t (s VARCHAR(9))")).verdict);
    assert.deepEqual(verdicts, ["passed", "refuted"]);
  });

  it("counts columns by name", async () => {
    const result = await judged(
      "SELECT id FROM t WHERE a > 0",
      plan("LogicalProject(id=[$2])", "LogicalFilter(condition=[>($0, 0)])"),
    );
    assert.equal(result.verdict, "passed", result.reason);
    assert.match(String(result.assumptions), /order of their names/);
    assert.equal(
      (await judged("SELECT * FROM t WHERE a > 0", plan("LogicalFilter(condition=[>($0, 0)])"))).verdict,
      "passed",
    );
  });

  it("counts them as declared where its names show that, or nothing else is right", async () => {
    const shown = await judged(
      "SELECT id FROM t WHERE a > 0",
      plan("LogicalProject(id=[$0])", "LogicalFilter(condition=[>($2, 0)])"),
    );
    assert.deepEqual([shown.verdict, /order/.test(String(shown.assumptions))], ["passed", false]);
    const hidden = await judged("SELECT * FROM t WHERE a > 0", plan("LogicalFilter(condition=[>($2, 0)])"));
    assert.match(String(hidden.assumptions), /in the schema's order/);
  });

  it("is not misled by an alias", async () => {
    for (const item of ["a AS id", "a id"])
      assert.equal(
        (await judged(`SELECT ${item} FROM t`, plan("LogicalProject(id=[$0])"))).verdict,
        "passed",
      );
  });

  it("is refuted in the order that it shows, with rows that load into the schema and replay", async () => {
    const { verdict, witness } = await judged(
      "SELECT id FROM t WHERE a > 0",
      plan("LogicalProject(id=[$2])", "LogicalFilter(condition=[>($2, 0)])"),
    );
    assert.equal(verdict, "refuted");
    assert.match(witness.inserts, /^INSERT INTO t \(a, flag, id\) VALUES/);
    assert.equal((await check(["replay", witness.file])).results[0].verdict, "refuted");
  });
});

describe("Pinot's own EXPLAIN text", () => {
  inScratchFolder();
  const exchanges = readFileSync(new URL("recorded/plans.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse);
  const goldenOf = (name) => exchanges.find(({ sql }) => sql === SOUND[name]).response.golden;
  const audited = async (name, output) => {
    write("plans.json", { group: { queries: [{ sql: SOUND[name], output }] } });
    return (await check(["audit", "plans.json", "--schema", write("schema.sql", SOUND_SCHEMA)])).results[0];
  };

  for (const name of ["grouping sets", "a constant sort key", "an empty branch"]) {
    it(`is read with ${name}`, async () => {
      const result = await audited(name, goldenOf(name));
      assert.equal(result.verdict, "passed", result.reason);
    });
  }

  it("is refuted if the states of grouping sets are not brought together", async () => {
    const forgetful = goldenOf("grouping sets").replace("hash[0, 1, 2]", "random");
    assert.equal((await audited("grouping sets", forgetful)).verdict, "refuted");
  });

  it("may not have more columns than ORDER BY explains", async () => {
    assert.equal(
      (await judged("SELECT a FROM t", plan("LogicalProject(a=[$0], id=[$2])"))).verdict,
      "invalid",
    );
  });
});
