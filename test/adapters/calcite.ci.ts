import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { calciteClasspath } from "../../harness/optimizers/calcite-build.js";
import { checkOptimized, openOptimizer, readCase, type Optimizer } from "../../harness/optimizers/index.js";
import { OPTIONS, withEnv } from "./support.js";

const schema = `
  CREATE TABLE emp (id INT PRIMARY KEY, dept INT, name VARCHAR(5), pay DECIMAL(7, 2), hired DATE, seen TIMESTAMP);
  CREATE TABLE hr.dept (id INT NOT NULL, budget BIGINT, open BOOLEAN)`;

const USER_RULES = `
  import org.apache.calcite.plan.*;
  import org.apache.calcite.rel.core.*;
  public class DropFilter extends RelOptRule {
    public DropFilter() { super(operand(Filter.class, any())); }
    @Override public void onMatch(RelOptRuleCall call) {
      System.out.println("noise on standard output");
      if (call.<Filter>rel(0).getCondition().toString().contains("13")) throw new IllegalStateException("unlucky");
      call.transformTo(call.rel(0).getInput(0));
    }
  }`;

const USER_OPERATOR = `
  import org.apache.calcite.plan.*;
  import org.apache.calcite.rel.RelNode;
  import org.apache.calcite.rel.core.Filter;
  import org.apache.calcite.rel.logical.LogicalFilter;
  import org.apache.calcite.rex.RexNode;
  public class ToSieve extends RelOptRule {
    static class Sieve extends Filter {
      Sieve(RelTraitSet traits, RelNode input, RexNode condition) { super(input.getCluster(), traits, input, condition); }
      @Override public Filter copy(RelTraitSet traits, RelNode input, RexNode condition) { return new Sieve(traits, input, condition); }
    }
    public ToSieve() { super(operand(LogicalFilter.class, any())); }
    @Override public void onMatch(RelOptRuleCall call) {
      Filter filter = call.rel(0);
      call.transformTo(new Sieve(filter.getTraitSet(), filter.getInput(), filter.getCondition()));
    }
  }`;

describe("the calcite adapter", function () {
  // The first use downloads Calcite.
  this.timeout(900_000);
  let folder: string;
  let planner: Optimizer;
  let engine: Optimizer;

  before(async () => {
    folder = mkdtempSync(join(tmpdir(), "relcheck rules "));
    writeFileSync(join(folder, "DropFilter.java"), USER_RULES);
    writeFileSync(join(folder, "ToSieve.java"), USER_OPERATOR);
    const classpath = (await calciteClasspath()).join(delimiter);
    execFileSync("javac", ["-nowarn", "-proc:none", "-cp", classpath, "DropFilter.java", "ToSieve.java"], {
      cwd: folder,
      stdio: "pipe",
    });
    const variables = {
      RELCHECK_CALCITE_CLASSPATH: folder,
      RELCHECK_CALCITE_RULES: "DropFilter, ToSieve, org.apache.calcite.rel.rules.PruneEmptyRules",
    };
    await withEnv(variables, async () => {
      planner = await openOptimizer({ adapter: "calcite" });
      engine = await openOptimizer({ adapter: "calcite-engine" });
    });
  });
  after(async () => {
    await Promise.all([planner?.close(), engine?.close()]);
    rmSync(folder, { recursive: true });
  });

  const check = (sql: string, rules: string[]) => checkOptimized(planner, { schema, sql, rules }, OPTIONS);

  it("offers the CoreRules by field name, and the user's rules", () => {
    assert.equal(planner.name, "Calcite 1.42.0");
    assert.ok(planner.rules.filter((rule) => /^[A-Z_]+$/.test(rule)).length > 150);
    for (const rule of ["AGGREGATE_UNION_TRANSPOSE", "DropFilter", "PruneEmptyRules.UNION_INSTANCE"]) {
      assert.ok(planner.rules.includes(rule), rule);
    }
  });

  it("gives the plan before any rule and after each firing", async () => {
    const sql = "SELECT id FROM (SELECT id, dept FROM emp WHERE id > 1) e WHERE dept < 5";
    const rules = ["FILTER_MERGE", "FILTER_PROJECT_TRANSPOSE"];
    const answer = await planner.optimize({
      ...(await readCase(planner, { schema, sql, rules })),
      steps: true,
    });
    assert.ok(answer.kind === "rewrite");
    assert.deepEqual(
      answer.steps.map(({ rule }) => rule),
      rules.toReversed(),
    );
    const filters = [answer.initial!, ...answer.steps].map((stage) => stage.text().match(/Filter/g)?.length);
    assert.deepEqual(filters, [2, 2, 1]);
  });

  it("knows the catalog's keys and nullability", async () => {
    const fired = async (sql: string, rule: string) => (await check(sql, [rule])).rulesFired?.length;
    assert.equal(await fired("SELECT DISTINCT id FROM emp", "AGGREGATE_REMOVE"), 1);
    assert.equal(await fired("SELECT DISTINCT id FROM dept", "AGGREGATE_REMOVE"), 0);
    assert.doesNotMatch(
      (await check("SELECT id IS NULL FROM dept", ["PROJECT_REDUCE_EXPRESSIONS"])).text!,
      /NULL/,
    );
    assert.match((await check("SELECT dept IS NULL FROM emp", ["PROJECT_REDUCE_EXPRESSIONS"])).text!, /NULL/);
  });

  it("prints the columns of an empty Values", async () => {
    const sql = "SELECT d.budget, e.name FROM (SELECT name FROM emp WHERE 1 = 0) e RIGHT JOIN dept d ON TRUE";
    const { verdict, text } = await check(sql, ["FILTER_REDUCE_EXPRESSIONS"]);
    assert.match(text!, /LogicalValues\(type=\[RecordType\(INTEGER id, /);
    assert.equal(verdict, "passed");
  });

  it("prints a correlated column by its present name", async () => {
    const sql = `SELECT * FROM (SELECT id AS budget, budget AS id, "open" FROM dept) d
      WHERE EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.id)`;
    const { verdict, text } = await check(sql, ["FILTER_SUB_QUERY_TO_CORRELATE", "PROJECT_REMOVE"]);
    assert.match(text!, /\$cor0\.budget/);
    assert.equal(verdict, "passed");
  });

  it("prints what Calcite's Window hides", async () => {
    const sql = `SELECT COUNT(DISTINCT dept) OVER (PARTITION BY name), LAG(dept) IGNORE NULLS OVER (ORDER BY id),
      COUNT(dept) OVER (ORDER BY pay RANGE UNBOUNDED PRECEDING EXCLUDE TIES) FROM emp`;
    const { verdict, text, assumptions = [] } = await check(sql, ["PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW"]);
    for (const shown of [/COUNT\(DISTINCT \$/, /\) IGNORE NULLS/, /EXCLUDE TIES aggs/])
      assert.match(text!, shown);
    assert.equal(verdict, "passed");
    assert.doesNotMatch(assumptions.join(), /Window/);
  });

  it("knows an engine's own operator by its class", async () => {
    const { verdict, text } = await check("SELECT id FROM emp WHERE dept > 1", ["ToSieve"]);
    assert.match(text!, /SieveFilter\(condition=/);
    assert.equal(verdict, "passed");
  });

  it("bounds a rule that loops", async () => {
    const sql = "SELECT name FROM emp JOIN dept ON dept = budget";
    assert.equal((await check(sql, ["JOIN_COMMUTE"])).rulesFired?.length, 12);
    assert.equal((await check(`SET maxFirings=3; ${sql}`, ["JOIN_COMMUTE"])).rulesFired?.length, 3);
  });

  it("blames a user's wrong rule, and Calcite's own engine confirms it", async () => {
    const input = {
      schema,
      sql: "SELECT name FROM emp WHERE pay > 1.5",
      rules: ["PROJECT_TO_CALC", "DropFilter"],
    };
    const { verdict, rule, witness: replay } = await checkOptimized(planner, input, OPTIONS);
    assert.deepEqual([verdict, rule, replay?.rowCount], ["refuted", "DropFilter", 1]);
    const confirmed = await checkOptimized(engine, input, { ...OPTIONS, replay });
    assert.deepEqual([confirmed.verdict, confirmed.rule], ["refuted", "DropFilter"]);
    assert.equal(
      (await checkOptimized(engine, { ...input, rules: [] }, { ...OPTIONS, replay })).verdict,
      "passed",
    );
  });

  it("reports a rule that throws, and SQL that Calcite lacks", async () => {
    const { verdict, rule, reason } = await check("SELECT id FROM emp WHERE dept = 13", ["DropFilter"]);
    assert.deepEqual(
      [verdict, rule, reason],
      ["error", "DropFilter", "rule DropFilter failed: IllegalStateException: unlucky"],
    );
    assert.equal((await check("SELECT id::text FROM emp", [])).verdict, "unsupported");
  });

  it("carries every type through the engine", async () => {
    const sql = "SELECT * FROM emp FULL JOIN dept ON dept = budget";
    const { verdict, notes = [] } = await checkOptimized(engine, { schema, sql, rules: [] }, OPTIONS);
    assert.deepEqual([verdict, notes], ["passed", []]);
  });

  it("runs another release, with a rule class that has a default Config", async () => {
    const variables = {
      RELCHECK_CALCITE_VERSION: "1.37.0",
      RELCHECK_CALCITE_RULES: "org.apache.calcite.rel.rules.FilterCalcMergeRule",
    };
    const older = await withEnv(variables, () => openOptimizer({ adapter: "calcite" }));
    const input = { schema, sql: "SELECT id FROM (SELECT id, dept FROM emp) e WHERE dept > 1" };
    const rules = ["PROJECT_TO_CALC", "FilterCalcMergeRule"];
    const { verdict, rulesFired } = await checkOptimized(older, { ...input, rules }, OPTIONS);
    await older.close();
    assert.deepEqual([verdict, rulesFired?.at(-1)], ["passed", "FilterCalcMergeRule"]);
    assert.equal(older.name, "Calcite 1.37.0");
    assert.ok(older.rules.length < planner.rules.filter((rule) => /^[A-Z_]+$/.test(rule)).length);
  });

  it("names a rule class that is not on the classpath", async () => {
    const opening = withEnv({ RELCHECK_CALCITE_RULES: "com.acme.Lost" }, () =>
      openOptimizer({ adapter: "calcite" }),
    );
    await assert.rejects(opening, /com\.acme\.Lost was not found.*RELCHECK_CALCITE_CLASSPATH/);
  });
});
