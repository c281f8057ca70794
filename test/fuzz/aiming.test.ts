import assert from "node:assert/strict";
import { fuzzOptimizer, type FuzzOptions } from "../../harness/fuzz/index.js";
import { generateCase } from "../../harness/fuzz/generate/index.js";
import type { Operand, Optimizer } from "../../harness/optimizers/index.js";
import { InputError } from "../../spec/model/errors.js";
import { check, inScratchFolder, SCHEMA, write } from "../cli/support.js";
import { replacing, textOptimizer, type TextRule } from "./text-optimizer.js";

const fuzz = (optimizer: Optimizer, options: FuzzOptions) =>
  fuzzOptimizer(optimizer, "adapter", { databases: 30, ...options });

/** The queries that an optimizer of one idle rule is given. */
async function queriesFor(
  options: FuzzOptions,
  more: Partial<Optimizer> = {},
  rule: TextRule = () => undefined,
) {
  const seen: string[] = [];
  await fuzz(
    { ...textOptimizer({ Q7: rule }, (sql) => seen.push(sql)), ...more },
    { rule: "Q7", databases: 2, ...options },
  );
  return seen;
}
const share = (queries: string[], pattern: RegExp) =>
  queries.filter((sql) => pattern.test(sql)).length / queries.length;

describe("aiming at a rule whose name says nothing", () => {
  it("follows the operands that its adapter describes", async () => {
    const operands = { operator: "except", inputs: [{ operator: "any" }, { operator: "sort" }] };
    const shape = /EXCEPT( ALL)? \(SELECT.*(ORDER BY|LIMIT|OFFSET)/;
    assert.ok(share(await queriesFor({ queries: 40 }, { ruleDetails: { Q7: { operands } } }), shape) > 0.4);
  });

  const drawnFor = (operands: Operand) =>
    Array.from({ length: 200 }, (_, seed) => generateCase(seed, { portable: true, operands }).sql);

  it("gives an aggregate over another the calls that total its results", () => {
    const queries = drawnFor({ operator: "aggregate", inputs: [{ operator: "aggregate" }] });
    const found = share(queries, /(SUM|MIN|MAX)\(s\.(x\d*)\) .*FROM \(SELECT .*\b\1\([^()]*\) AS \2\b/);
    assert.ok(found > 0.03, `only ${found}`);
  });

  it("puts offsets, groups and set operations at the top of subqueries", () => {
    const queries = drawnFor({ operator: "subquery" });
    for (const clause of ["OFFSET", "GROUP BY", "(UNION|INTERSECT|EXCEPT)"])
      assert.ok(
        share(queries, new RegExp(`(EXISTS|IN|ANY|ALL) \\(SELECT ([^()]|\\([^()]*\\))* ${clause} `)) > 0,
        clause,
      );
  });

  it("packs queries with expressions while the rule does not fire", async () => {
    const seen = await queriesFor(
      { queries: 120 },
      { ruleDetails: { Q7: { operands: { operator: "filter" } } } },
    );
    for (const idiom of [
      /EXTRACT\(YEAR FROM [^()]*\) \S+ 20\d\d/,
      /IN \((\S+, ){2,}\S+\)/,
      /WHEN (\S+) .* THEN \1 /,
    ])
      assert.ok(share(seen, idiom) > 0, idiom.source);
  });

  it("learns from the queries on which it fired", async () => {
    const seen = await queriesFor({ queries: 56 }, {}, replacing(" EXCEPT ", "  EXCEPT "));
    assert.ok(share(seen.slice(24), /EXCEPT/) > 0.5);
  });

  it("does not pass a rule that fired on too few different queries", async () => {
    let firings = 0;
    const once: TextRule = (sql) => (sql.includes(" WHERE ") && firings++ < 2 ? `${sql} ` : undefined);
    const [{ verdict, reason }] = (await fuzz(textOptimizer({ Q7: once }), { queries: 12 })).results;
    assert.equal(verdict, "inconclusive");
    assert.match(
      reason!,
      /fired 2 times in 2 queries, but only \d different quer\w+ passed, and a rule needs 5/,
    );
  });
});

describe("a rule with two faults", () => {
  it("has both reported, each once, under the one key that a baseline knows", async () => {
    const both: TextRule = (sql) =>
      replacing("COUNT(DISTINCT ", "COUNT(")(sql) ?? replacing(" OFFSET 1", "")(sql);
    const text =
      "SELECT COUNT(DISTINCT a) FROM t; SELECT b FROM t ORDER BY b OFFSET 1; SELECT b, COUNT(DISTINCT a) FROM t GROUP BY b;";
    const options = { rule: "Q7", queries: 3, examples: { file: "q.sql", text }, schema: { text: SCHEMA } };
    const { results } = await fuzz(textOptimizer({ Q7: both }), options);
    assert.deepEqual(
      results.map(({ id, verdict, sql }) => [id, verdict, /DISTINCT|OFFSET/.exec(sql!)![0]]),
      [
        ["Q7", "refuted", "DISTINCT"],
        ["Q7:2", "refuted", "OFFSET"],
      ],
    );
    assert.equal(results[0].key, results[1].key);
  });
});

describe("a user's examples", () => {
  inScratchFolder();
  const examples = (text: string, file = "q.sql") => ({ examples: { file, text }, schema: { text: SCHEMA } });

  it("are varied until the rule goes wrong, and the finding is shrunk", async () => {
    // Only the example has this constant. The rule is wrong once the join is an outer one.
    const rule: TextRule = (sql) =>
      sql.includes("'where; join'") ? sql.replace(/(LEFT |RIGHT |FULL )?JOIN u/, "INNER  JOIN u") : undefined;
    const sql = "SELECT t.a, t.b, u.c, 'where; join' FROM t JOIN u ON t.a = u.a WHERE t.b > 0 ORDER BY t.b";
    const [found] = (await fuzz(textOptimizer({ Q7: rule }), { rule: "Q7", queries: 56, ...examples(sql) }))
      .results;
    assert.equal(found.verdict, "refuted");
    assert.match(found.sql!, /^SELECT\s+'where; join' FROM t (LEFT|RIGHT|FULL) JOIN u ON [^,]{1,40}$/);
  });

  it("have a range turned into one of its bounds", async () => {
    const seen = await queriesFor({ queries: 60, ...examples("SELECT a FROM t WHERE b BETWEEN 41 AND 43") });
    assert.ok(share(seen, /b (> 41|= 41|< 43)/) > 0);
  });

  it("are counted if the budget ends before they do", async () => {
    const options = { rule: "Q7", queries: 1, ...examples("SELECT a FROM t; SELECT b FROM t") };
    const { notes } = await fuzz(textOptimizer({ Q7: () => undefined }), options);
    assert.ok(notes.includes("only the first 1 of 2 examples were run"));
  });

  it("come from either kind of golden file, and those that cannot be read are counted", async () => {
    const queries = ["SELECT b + 41 FROM t", "SELECT nope FROM t"];
    const tests = queries.map(
      (sql, at) => `<TestCase name="t${at}"><Resource name="sql">${sql}</Resource>
        <Resource name="planBefore">LogicalTableScan(table=[[t]])</Resource></TestCase>`,
    );
    const files = [
      `<Root>${tests.join("")}</Root>`,
      JSON.stringify({ g: { queries: queries.map((sql) => ({ sql })) } }),
    ];
    for (const text of files) {
      const seen: string[] = [];
      const optimizer = textOptimizer({ Q7: () => undefined }, (sql) => seen.push(sql));
      const { notes } = await fuzz(optimizer, { rule: "Q7", queries: 1, ...examples(text, "golden") });
      assert.deepEqual(seen, [queries[0]]);
      assert.match(
        notes.join("\n"),
        /Q7 fired on none of the examples[^]*1 of 2 examples could not be read.*nope/,
      );
    }
  });

  it("are refused if there are none, or no schema", async () => {
    const optimizer = textOptimizer({});
    await assert.rejects(fuzz(optimizer, examples("-- nothing")), /holds no query/);
    await assert.rejects(fuzz(optimizer, { ...examples("SELECT 1"), schema: undefined }), InputError);
  });

  it("may hold their own tables and options", async () => {
    const text =
      "CREATE TABLE w (n INT); SET usePlannerRules='AggregateUnionAggregate';\n" +
      "SELECT DISTINCT n FROM (SELECT DISTINCT n FROM w UNION ALL SELECT n FROM w) s;";
    const flags = ["--grep", "^AggregateUnionAggregate$", "--queries", "1"];
    const { results } = await check(["fuzz", "--examples", write("q.sql", text), ...flags]);
    assert.ok(results[0].fired! > 0);
  });
});
