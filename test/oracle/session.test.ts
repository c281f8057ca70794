import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { openOracle } from "../../oracle/index.js";
import { UnsupportedError } from "../../spec/model/errors.js";
import { literal, predicate, ref } from "../../spec/model/expr.js";
import { newColumn, outputOf, type Plan } from "../../spec/model/plan.js";
import type { Program } from "../../spec/program/program.js";
import { BOOLEAN, TEXT } from "../../spec/model/types.js";
import { ask, DATABASE, programOf, sorted, TRIAL } from "./support.js";

const withPlan = (program: Program, plan: Plan): Program => ({ ...program, plan, output: outputOf(plan) });

describe("oracle sessions", () => {
  it("keep their rows apart, and replace them on each load", async () => {
    const oracle = await openOracle();
    const programs = [
      await programOf("SELECT COUNT(*) FROM emp"),
      await programOf("SELECT MAX(id) FROM dept"),
    ];
    const [first, second] = [oracle.session(programs), oracle.session(programs)];
    first.load(DATABASE);
    second.load(DATABASE);
    second.load(new Map());
    assert.deepEqual(
      [first.run(0, TRIAL), first.run(1, TRIAL), second.run(0, TRIAL)],
      [[[5]], [[30]], [[0]]],
    );
    first.close();
    second.close();
    second.close();
  });

  it("leave nothing behind for the next one", async () => {
    const oracle = await openOracle();
    const first = oracle.session([await programOf("SELECT MAX(id) FROM emp")]);
    first.load(DATABASE);
    first.close();
    const second = oracle.session([await programOf("SELECT COUNT(dept) FROM emp")]);
    assert.deepEqual(second.run(0, TRIAL), [[0]]);
    second.close();
  });

  it("start afresh after a run was stopped inside SQLite", async () => {
    const tables = Array.from({ length: 16 }, (_, i) => `emp e${i}`);
    const endless = (await openOracle()).session([await programOf(`SELECT COUNT(*) FROM ${tables.join()}`)]);
    endless.load(DATABASE);
    assert.throws(
      () => runInNewContext("run()", { run: () => endless.run(0, TRIAL) }, { timeout: 50 }),
      /timed out/,
    );
    (await openOracle()).discard();
    endless.close();
    assert.deepEqual((await ask(await programOf("SELECT COUNT(*) FROM emp"))).rows, [[5]]);
  });

  it("run a mark join as a three-valued OR", async () => {
    const [left, right] = [await programOf("SELECT id FROM dept"), await programOf("SELECT dept FROM emp")];
    const condition = predicate("eq", ref(left.output[0]), ref(right.output[0]));
    const mark = newColumn("found", BOOLEAN);
    const join: Plan = {
      kind: "join",
      joinType: "mark",
      left: left.plan,
      right: right.plan,
      condition,
      mark,
    };
    assert.deepEqual(sorted((await ask(withPlan(left, join))).rows), [
      [10, true],
      [20, true],
      [30, null],
    ]);
  });

  it("combine more set inputs than SQLite takes at once", async () => {
    const base = await programOf("SELECT dept FROM emp");
    const columns = [newColumn("dept", base.output[0].type)];
    const constant = (value: number): Plan => ({ kind: "values", columns, rows: [[value]] });
    const inputs = [base.plan, ...Array.from({ length: 600 }, (_, i) => constant(i === 0 ? 20 : i))];
    const except: Plan = { kind: "setOp", op: "except", all: true, inputs, columns };
    assert.deepEqual(sorted((await ask(withPlan(base, except))).rows), [[10], [null]]);
  });

  it("refuse what SQLite cannot hold", async () => {
    const oracle = await openOracle();
    const base = await programOf("SELECT id FROM dept");
    const selecting = (texts: string[]) => {
      const items = texts.map((text) => ({ column: newColumn("c", TEXT), expr: literal(text, TEXT) }));
      return () => oracle.session([withPlan(base, { kind: "project", input: base.plan, items })]);
    };
    assert.throws(selecting(["a\0b"]), UnsupportedError);
    assert.throws(selecting(Array.from({ length: 2001 }, String)), /beyond SQLite's limits/);
  });

  it("write scripts in the user's names, with dates as dates", async () => {
    const { script } = await ask(await programOf("SELECT hired FROM emp WHERE hired > DATE '2020-01-01'"));
    assert.match(
      script,
      /INSERT INTO `emp` VALUES \(2, 'bo', 10, 'P0001~0\.2', unixepoch\('2020-02-08'\) \/ 86400\);/,
    );
    assert.match(script, /18262 \/\* 2020-01-01 \*\//);
    assert.doesNotMatch(script, /CREATE TABLE `dept`/);
  });
});
