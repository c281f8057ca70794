import assert from "node:assert/strict";
import { noteDoubt, takeDoubts } from "../../reference-impl/executor/runtime/doubts.js";
import { remembered } from "../../reference-impl/executor/runtime/remembered.js";
import { doubtThat } from "../../spec/model/doubt.js";
import type { Value } from "../../spec/model/values.js";

function counted(compute: (a: Value, b: Value) => Value) {
  const calls: Value[][] = [];
  return { calls, ask: remembered((a, b) => (calls.push([a, b]), compute(a, b))) };
}

describe("a remembered function", () => {
  it("computes each pair of values once, even where the result is NULL", () => {
    const { calls, ask } = counted((a, b) => (a === b ? null : `${typeof a}${a}${b}`));
    const questions: [Value, Value][] = [
      [1, null],
      ["1", null],
      [1n, null],
      [1, 1],
      [1, 2],
      [2, 1],
      [null, 1],
    ];
    const first = questions.map(([a, b]) => ask(a, b));
    assert.deepEqual(first, [
      "number1null",
      "string1null",
      "bigint1null",
      null,
      "number12",
      "number21",
      "objectnull1",
    ]);
    assert.deepEqual(
      questions.map(([a, b]) => ask(a, b)),
      first,
    );
    assert.deepEqual(calls, questions);
  });

  it("tells -0 from 0", () => {
    const { ask } = counted((a, b) => [a, b].map((value) => Object.is(value, -0)).join());
    assert.deepEqual(
      [ask(0, 0), ask(-0, 0), ask(0, -0), ask(0, 0)],
      ["false,false", "true,false", "false,true", "false,false"],
    );
  });

  it("notes a doubt in every run, though the run had noted it already", () => {
    const doubt = doubtThat("it holds", "it may not");
    const { ask } = counted((a) => (noteDoubt(doubt), a));
    noteDoubt(doubt);
    ask("a", null);
    takeDoubts();
    ask("a", null);
    assert.deepEqual(takeDoubts(), [doubt]);
  });

  it("raises an error each time", () => {
    const { ask } = counted(() => {
      throw new RangeError("no");
    });
    for (let time = 0; time < 2; time++) assert.throws(() => ask("a", null), RangeError);
  });

  it("holds no long text, and only so many results", () => {
    const { calls, ask } = counted((a) => a);
    const values = ["x".repeat(1000), ...Array(10_000).keys()];
    for (const value of [...values, ...values]) assert.equal(ask(value, null), value);
    const timesOf = (value: Value) => calls.filter(([a]) => a === value).length;
    assert.deepEqual([values[0], 1, 9999].map(timesOf), [2, 1, 2]);
  });
});
