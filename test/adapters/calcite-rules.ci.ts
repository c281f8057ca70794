import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fuzzOptimizer } from "../../harness/fuzz/index.js";
import { checkOptimized, type Optimizer } from "../../harness/optimizers/index.js";
import { fuzzUntilFound, openPlanted, PLANTED } from "../../scripts/campaigns/planted-rules.js";
import { OPTIONS } from "./support.js";

const schema = "CREATE TABLE t (id INT PRIMARY KEY, a INT); CREATE TABLE u (id INT PRIMARY KEY, a INT);";
/** These need a particular expression, or a sweep of the query on which they fire. */
const LATER_RULES = [18, 22, 24, 29];

describe("Calcite's rules", function () {
  this.timeout(900_000);
  let folder: string;
  let calcite: Optimizer;

  before(async () => {
    folder = mkdtempSync(join(tmpdir(), "relcheck-planted-"));
    calcite = await openPlanted(folder);
  });
  after(async () => {
    await calcite?.close();
    rmSync(folder, { recursive: true });
  });

  const fired = async (sql: string, ...rules: string[]) =>
    (await checkOptimized(calcite, { schema, sql, rules }, { ...OPTIONS, skipIf: () => true })).rulesFired;

  it("are described by their operands, the user's too", () => {
    const { operands, helpers } = calcite.ruleDetails!["Odd.K6"];
    assert.deepEqual(operands, { operator: "filter", inputs: [{ operator: "aggregate", inputs: [] }] });
    assert.ok(helpers!.includes("FILTER_PROJECT_TRANSPOSE"));
    assert.ok(calcite.ruleDetails!["Odd.K5"].helpers!.includes("AGGREGATE_PROJECT_MERGE"));
  });

  it("pair each family of sub-query rules with its own decorrelator", async () => {
    const sql = "SELECT id FROM t WHERE id IN (SELECT a FROM u WHERE t.id < u.a)";
    const [classic, mark] = ["FILTER_SUB_QUERY_TO_CORRELATE", "FILTER_SUB_QUERY_TO_MARK_CORRELATE"];
    const [bottomUp, topDown] = ["RelDecorrelator", "TopDownGeneralDecorrelator"];
    assert.deepEqual([...new Set(await fired(sql, bottomUp, mark, topDown))], [mark, topDown]);
    assert.deepEqual([...new Set(await fired(sql, topDown, classic, bottomUp))], [classic, bottomUp]);
  });

  it("remove only the semi joins that were added as redundant", async () => {
    const needed = await fired(
      "SELECT id FROM t INTERSECT SELECT id FROM u",
      "INTERSECT_TO_SEMI_JOIN",
      "SEMI_JOIN_REMOVE",
    );
    const redundant = await fired(
      "SELECT * FROM t JOIN u ON t.a = u.a",
      "JOIN_ADD_REDUNDANT_SEMI_JOIN",
      "SEMI_JOIN_REMOVE",
    );
    assert.deepEqual(
      [needed, redundant],
      [["INTERSECT_TO_SEMI_JOIN"], ["JOIN_ADD_REDUNDANT_SEMI_JOIN", "SEMI_JOIN_REMOVE"]],
    );
  });

  it("give a finding the rules that show it in a plain HepPlanner", async () => {
    const text = `${schema} SELECT * FROM (SELECT COUNT(*) AS n, a FROM t GROUP BY ROLLUP (a)) s WHERE a IS NULL`;
    const options = { rule: "Odd.K6", queries: 1, examples: { file: "q.sql", text } };
    const [{ ruleSequence, notes, sql }] = (await fuzzOptimizer(calcite, "adapter", options)).results;
    assert.equal(ruleSequence!.at(-1), "Odd.K6");
    assert.ok(
      notes!.includes(
        `a plain HepPlanner shows it with these rules, in this order: ${ruleSequence!.join(", ")}`,
      ),
    );
    const verdict = async (rules: readonly string[]) =>
      (
        await checkOptimized(
          calcite,
          { schema, sql: sql!, rules, plain: true },
          { ...OPTIONS, shrink: false, blame: false },
        )
      ).verdict;
    assert.deepEqual(
      [await verdict(ruleSequence!), await verdict(ruleSequence!.slice(1))],
      ["refuted", "passed"],
    );
  });

  it("are refuted on the engine even if it cannot run the query without them", async () => {
    const sql = "SELECT id FROM t WHERE (a, a) IN (SELECT a, 5 FROM u) OR TRUE";
    const rules = ["FILTER_SUB_QUERY_TO_CORRELATE"];
    const options = { ...OPTIONS, databases: 2000, rulesOnly: true };
    const { verdict, rule, witness } = await checkOptimized(calcite, { schema, sql, rules }, options);
    assert.deepEqual([verdict, rule, witness!.reproducedOn], ["refuted", rules[0], "Calcite 1.42.0 engine"]);
  });

  // The campaign calcite-planted runs the twins, and the rules that take longer to refute.
  for (const { wrong } of PLANTED.filter((_, at) => at < 10 || LATER_RULES.includes(at + 1))) {
    it(`are refuted when wrong, as ${wrong} is, with default options on two seeds`, async () => {
      for (const seed of [1, 2]) {
        const [{ rule, verdict }] = await fuzzUntilFound(calcite, { rule: wrong, seed });
        assert.deepEqual([rule, verdict], [wrong, "refuted"], `seed ${seed}`);
      }
    });
  }
});
