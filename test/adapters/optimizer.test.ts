import assert from "node:assert/strict";
import { referenceOptimizer } from "../../harness/optimizers/reference.js";
import {
  checkOptimized,
  EXECUTION,
  openOptimizer,
  TRANSLATION,
  type Optimizer,
} from "../../harness/optimizers/index.js";
import { defineRule } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { InputError } from "../../spec/model/errors.js";
import { answered, fakeCommand, OPTIONS, SCHEMA } from "./support.js";

const QUERY = "SELECT a FROM t";
const RIGHT = "SELECT a FROM t WHERE b = b";
const WRONG = "SELECT a FROM t WHERE a = a";
const plan = (ordinal: number) => `LogicalProject(a=[$${ordinal}])\n  LogicalTableScan(table=[[t]])\n`;

function opened(hello: string) {
  let optimizer: Optimizer;
  before(async () => (optimizer = await openOptimizer({ adapterCmd: fakeCommand(hello) })));
  after(() => optimizer.close());
  return (input: Parameters<typeof checkOptimized>[1], options = {}) =>
    checkOptimized(optimizer, input, { ...OPTIONS, ...options });
}

describe("opening an optimizer", () => {
  const refusals: [object, RegExp][] = [
    [{ adapter: "oracle" }, /no adapter named "oracle".*calcite, .*duckdb, .*sqlglot/],
    [{ adapter: "duckdb", adapterCmd: "x" }, /Give only one/],
    [{ adapterCmd: " " }, /is empty/],
    [{ adapterCmd: "echo no licence >&2; exit 3" }, /exited with status 3\n.*\nno licence/],
  ];
  for (const [choice, message] of refusals) {
    it(`refuses ${JSON.stringify(choice)}`, () =>
      assert.rejects(
        openOptimizer(choice),
        (error) => error instanceof InputError && message.test(error.describe()),
      ));
  }
});

describe("an adapter that rewrites", () => {
  const check = opened("dialect=standard golden=sql");

  it("passes a right rewrite, as SQL or as a plan, and gives its text", async () => {
    for (const answer of [{ sql: RIGHT }, { plan: plan(0) }]) {
      const { verdict, text, databases } = await check(answered(QUERY, answer));
      assert.deepEqual([verdict, text, databases], ["passed", answer.sql ?? answer.plan, 60]);
    }
  });

  it("reads its operators by the names that the configuration maps", async () => {
    const input = answered(QUERY, { plan: plan(0).replace("LogicalProject", "Picker") });
    assert.equal((await check(input)).verdict, "unsupported");
    assert.equal((await check({ ...input, operators: { Picker: "Project" } })).verdict, "passed");
  });

  const blamed = async (steps: object[], initial = QUERY) => {
    const { verdict, rule } = await check(answered(QUERY, { sql: WRONG, initial: { sql: initial }, steps }));
    assert.equal(verdict, "refuted");
    return rule;
  };

  it("blames the first step that changed the result", async () => {
    const steps = [
      { rule: "Tidy", sql: RIGHT },
      { rule: "Drop", sql: WRONG },
      { rule: "Other", sql: WRONG },
    ];
    assert.equal(await blamed(steps), "Drop");
    assert.equal(await blamed(steps, WRONG), TRANSLATION);
  });

  it("shares the blame with a step that cannot be read", async () => {
    const steps = [
      { rule: "Tidy", plan: "LogicalMystery(a=[1])" },
      { rule: "Drop", sql: WRONG },
    ];
    assert.equal(await blamed(steps), "Tidy or Drop");
  });

  it("shares the blame with a step that passes on a function that only it calls", async () => {
    const steps = [
      { rule: "Tidy", sql: "SELECT a FROM t WHERE a IS NULL OR mystery(a)" },
      { rule: "Drop", sql: WRONG },
    ];
    assert.equal(await blamed(steps), "Tidy or Drop");
  });

  it("blames the first malformed plan", async () => {
    const steps = [
      { rule: "Tidy", plan: plan(0) },
      { rule: "Drop", plan: plan(9) },
    ];
    const { verdict, rule } = await check(answered(QUERY, { plan: plan(9), steps }));
    assert.deepEqual([verdict, rule], ["invalid", "Drop"]);
  });

  it("calls rewritten SQL that names no column invalid", async () => {
    const { verdict, reason } = await check(answered(QUERY, { sql: "SELECT z FROM t" }));
    assert.equal(verdict, "invalid");
    assert.match(reason!, /the rewritten SQL is not valid/);
  });

  it("leaves the translation from SQL unchecked when asked to", async () => {
    const input = answered(QUERY, { sql: WRONG, initial: { sql: WRONG } });
    assert.equal((await check(input, { rulesOnly: true })).verdict, "passed");
  });

  it("replays a witness against today's answer", async () => {
    const { witness: replay } = await check(answered(QUERY, { sql: WRONG }));
    assert.equal(replay?.rowCount, 1);
    assert.equal((await check(answered(QUERY, { sql: WRONG }), { replay })).verdict, "refuted");
    assert.equal((await check(answered(QUERY, { sql: RIGHT }), { replay })).verdict, "passed");
  });

  it("tells a declined query, a refused one, a rule that threw and a crash apart", async () => {
    const declined = await check(answered(QUERY, { unsupported: "tables" }));
    assert.deepEqual([declined.verdict, declined.rejection], ["unsupported", undefined]);
    const refused = await check(answered(QUERY, { rejected: "No such hint" }));
    assert.deepEqual([refused.verdict, refused.rejection], ["error", "No such hint"]);
    const threw = await check(answered(QUERY, { error: "null pointer", rule: "Drop" }));
    assert.deepEqual([threw.verdict, threw.rule, threw.ruleThrew], ["error", "Drop", true]);
    const crashed = await check({ schema: SCHEMA, sql: `SET fake='crash'; ${QUERY}` });
    assert.equal(crashed.verdict, "error");
    assert.match(crashed.reason!, /segmentation fault/);
    assert.equal((await check(answered(QUERY, { rows: [] }))).verdict, "error");
  });

  it("refutes nothing that is right in the adapter's own dialect", async () => {
    const half = { ...answered("SELECT 7 / 2 FROM t", { sql: "SELECT 3 FROM t" }), dialect: DIALECTS.mysql };
    const { verdict, reason } = await check(half);
    assert.equal(verdict, "unsupported");
    assert.match(reason!, /mysql dialect .* standard/);
    assert.equal(
      (await check({ ...answered(QUERY, { sql: WRONG }), dialect: DIALECTS.pinot })).verdict,
      "refuted",
    );
  });
});

describe("an adapter that executes", () => {
  const check = opened("executes=true");
  const run = (settings: string, options = {}) =>
    check({ schema: SCHEMA, sql: `${settings} ${QUERY}` }, options);

  it("passes right rows, and has no text for a golden", async () => {
    const { verdict, text } = await run("");
    assert.deepEqual([verdict, text], ["passed", undefined]);
  });

  it("is not refuted by an error on some data", async () => {
    const { verdict, notes } = await run("SET overflow='yes';");
    assert.equal(verdict, "passed");
    assert.match(notes!.join(), /overflow/);
  });

  for (const [buggy, rule] of [
    ["Drop", "Drop"],
    ["Tidy,Other", "Tidy and Other"],
    ["Storage", EXECUTION],
  ]) {
    it(`blames ${rule} for wrong rows`, async () => {
      const checked = await run(`SET buggy='${buggy}';`);
      assert.deepEqual([checked.verdict, checked.rule], ["refuted", rule]);
      assert.deepEqual([checked.witness?.left, checked.witness?.right], [[[null]], []]);
      assert.equal((await run("", { replay: checked.witness })).verdict, "passed");
    });
  }

  describe("and takes batches and watches", () => {
    const newer = opened("executes=true batches=true watches=true");

    for (const settings of ["", "SET overflow='yes';", "SET buggy='Drop';"]) {
      it(`gets the verdict of one that does neither, after ${settings || "no setting"}`, async () => {
        const input = { schema: SCHEMA, sql: `${settings} ${QUERY}` };
        const [one, many] = [
          await check(input, { watch: ["Tidy"] }),
          await newer(input, { watch: ["Tidy"] }),
        ];
        assert.notEqual(one.verdict, "error");
        for (const field of ["verdict", "databases", "rule", "notes"] as const)
          assert.deepEqual(many[field], one[field], field);
        assert.equal(many.witness?.inserts, one.witness?.inserts);
      });
    }

    it("is asked about every rule only when the case fails", async () => {
      const fired = async (settings: string) =>
        (await newer({ schema: SCHEMA, sql: `${settings} ${QUERY}` }, { watch: ["Tidy"] })).rulesFired;
      assert.deepEqual(await fired(""), ["Tidy"]);
      assert.deepEqual(await fired("SET buggy='Drop';"), ["Tidy", "Drop", "Other"]);
    });
  });
});

describe("the reference planner", () => {
  const union = {
    schema: SCHEMA,
    sql: "SELECT a, COUNT(*) FROM (SELECT a FROM t UNION ALL SELECT b FROM t) u GROUP BY a",
  };

  it("passes, also as printed, and lets a case switch rules", async () => {
    const optimizer = await openOptimizer();
    const checked = await checkOptimized(optimizer, union, { ...OPTIONS, checkText: true });
    assert.deepEqual([checked.verdict, checked.notes ?? []], ["passed", []]);
    assert.match(checked.text!, /^Execution Plan\n/);
    assert.ok(checked.rulesFired!.includes("AggregateUnionTranspose"));
    const skipping = await checkOptimized(
      optimizer,
      { ...union, skipRules: ["AggregateUnionTranspose"] },
      OPTIONS,
    );
    assert.ok(!skipping.rulesFired!.includes("AggregateUnionTranspose"));
  });

  it("blames a rule that was added to it", async () => {
    const dropFilter = defineRule({
      name: "DropFilter",
      match: (node) => (node.kind === "filter" ? node : undefined),
      requires: {},
      rewrite: (filter) => filter.input,
    });
    const optimizer = await openOptimizer({ overrides: [dropFilter] });
    const { verdict, rule } = await checkOptimized(
      optimizer,
      { schema: SCHEMA, sql: `${QUERY} WHERE b > 1` },
      OPTIONS,
    );
    assert.deepEqual(
      [verdict, rule, optimizer.name],
      ["refuted", "DropFilter", "reference planner with DropFilter"],
    );
  });

  it("is refuted if a right plan is printed wrongly", async () => {
    const reference = referenceOptimizer();
    const misprinting: Optimizer = {
      ...reference,
      async optimize(request) {
        const answer = await reference.optimize(request);
        return {
          ...answer,
          printed: () => ({
            source: "plan",
            plan: { kind: "sort", input: request.statement.plan, keys: [], fetch: 1 },
          }),
        };
      },
    };
    assert.equal((await checkOptimized(misprinting, union, OPTIONS)).verdict, "passed");
    const { verdict, reason } = await checkOptimized(misprinting, union, { ...OPTIONS, checkText: true });
    assert.equal(verdict, "refuted");
    assert.match(reason!, /not as it is printed/);
  });
});
