import assert from "node:assert/strict";
import fc from "fast-check";
import { InputError } from "../../spec/model/errors.js";
import { literal } from "../../spec/model/expr.js";
import {
  buildSketch,
  estimateSketch,
  mergeSketches,
  sketchOf,
  sketchPercentile,
} from "../../spec/program/sketches/index.js";
import { INTEGER, TEXT } from "../../spec/model/types.js";

const SHAPES = [
  ["set", 0],
  ["list", 0],
  ["hll", 4],
  ["hll", 8],
  ["hll_plus", 14],
  ["hll_plus", 2004],
  ["theta", 16],
] as const;
const range = (from: number, count: number) => Array.from({ length: count }, (_, i) => from + i);

describe("sketches", () => {
  it("merge, in any split and order, into exactly the sketch of all the values", () => {
    const value = fc.oneof(
      fc.integer({ min: 0, max: 60 }),
      fc.string(),
      fc.double({ noNaN: true }),
      fc.constant(null),
    );
    const parts = fc.array(fc.array(value, { maxLength: 30 }), { minLength: 1, maxLength: 5 });
    const merges = fc.property(fc.constantFrom(...SHAPES), parts, ([kind, size], lists) => {
      const [first, ...rest] = lists.map((values) => buildSketch(kind, size, values)).reverse();
      const merged = rest.reduce((state, part) => mergeSketches([state, part])!, first);
      assert.equal(merged, buildSketch(kind, size, lists.flat()));
    });
    fc.assert(merges, { seed: 1, numRuns: 500 });
  });

  // The published relative standard errors: 1.04 / sqrt(registers), and 1 / sqrt(nominal entries).
  for (const [kind, size, standardError] of [
    ["hll", 8, 1.04 / 16],
    ["hll", 12, 1.04 / 64],
    ["hll_plus", 14, 1.04 / 128],
    ["theta", 4096, 1 / 64],
  ] as const) {
    it(`estimate 100,000 values within three standard errors: ${kind}(${size})`, () => {
      for (const values of [range(1, 100_000), range(0, 100_000).map((i) => `N${i}`)]) {
        const parts = range(0, 4).map((i) =>
          buildSketch(kind, size, values.slice(i * 20_000, (i + 2) * 20_000)),
        );
        const error = estimateSketch(mergeSketches(parts)!) / 100_000 - 1;
        assert.ok(Math.abs(error) < 3 * standardError, String(error));
      }
    });
  }

  it("err by about one standard error over many sets", () => {
    for (const [kind, size, standardError] of [
      ["hll", 6, 1.04 / 8],
      ["hll_plus", 6, 1.04 / 8],
      ["theta", 64, 1 / 8],
    ] as const) {
      const errors = range(0, 100).map(
        (set) => estimateSketch(buildSketch(kind, size, range(set * 2000, 2000))) / 2000 - 1,
      );
      const ratio = Math.hypot(...errors) / Math.sqrt(errors.length) / standardError;
      assert.ok(ratio > 0.75 && ratio < 1.25, `${kind}: ${ratio}`);
    }
  });

  it("count nothing as 0, and a repeated value once", () => {
    for (const [kind, size] of SHAPES) {
      assert.deepEqual(
        [[], [null], ["a,b", "a,b"]].map((values) => estimateSketch(buildSketch(kind, size, values))),
        [0, 0, kind === "list" ? 2 : 1],
      );
    }
  });

  it("are the same for values as SQLite holds them, yet tell large integers apart", () => {
    for (const [kind, size] of SHAPES)
      assert.equal(buildSketch(kind, size, [true, 2n ** 60n]), buildSketch(kind, size, [1, 2 ** 60]));
    assert.equal(estimateSketch(buildSketch("set", 0, [2n ** 60n, 2n ** 60n + 1n, 1, "1"])), 4);
  });

  it("refuse to merge another kind or size", () => {
    assert.equal(mergeSketches([]), null);
    for (const other of [buildSketch("hll", 9, []), buildSketch("hll_plus", 8, []), "text"]) {
      assert.throws(() => mergeSketches([buildSketch("hll", 8, []), other]), RangeError);
    }
  });

  it("give the element at floor(n * percent / 100)", () => {
    const state = buildSketch("list", 0, [10, 9, -1.5, 100]);
    assert.deepEqual(
      [0, 49, 50, 100].map((percent) => sketchPercentile(state, percent)),
      [-1.5, 9, 10, 100],
    );
    assert.equal(sketchPercentile(buildSketch("list", 0, []), 50), null);
  });

  it("read their precision arguments", () => {
    const args = (...values: (number | string)[]) =>
      [0, ...values].map((value) => literal(value, typeof value === "string" ? TEXT : INTEGER));
    assert.deepEqual(sketchOf("raw_hll", args()), { kind: "hll", size: 8 });
    assert.deepEqual(sketchOf("hll_plus", args(14, 0)), sketchOf("raw_hll_plus", args()));
    assert.deepEqual(sketchOf("hll_plus", args(12, 25)), { kind: "hll_plus", size: 2512 });
    assert.deepEqual(sketchOf("theta", args("nominalEntries=1000")), { kind: "theta", size: 1024 });
    assert.throws(() => sketchOf("hll", args(-1)), InputError);
    assert.throws(() => sketchOf("hll_plus", args(12, 99)), InputError);
    assert.throws(() => sketchOf("theta", args("x > 1")), InputError);
  });
});
