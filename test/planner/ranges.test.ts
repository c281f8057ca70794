import assert from "node:assert/strict";
import fc from "fast-check";
import {
  asRangeTest,
  compareValues,
  complement,
  intersectionOf,
  rangeTestExpr,
  unionOf,
} from "../../reference-impl/planner/support/ranges.js";
import { literal, predicate, ref, type Range } from "../../spec/model/expr.js";
import { newColumn } from "../../spec/model/plan.js";
import { COMPARISONS } from "../../spec/model/scalar-functions.js";
import { DOUBLE } from "../../spec/model/types.js";

const operand = ref(newColumn("x", DOUBLE));
const POINTS = Array.from({ length: 13 }, (_, index) => (index - 2) / 2);

const comparison = fc
  .tuple(fc.constantFrom(...COMPARISONS), fc.integer({ min: 0, max: 4 }))
  .map(([fn, value]) => asRangeTest(predicate(fn, operand, literal(value, DOUBLE)))!.ranges);
const rangeSet = fc
  .array(fc.array(comparison, { minLength: 1, maxLength: 3 }).map(intersectionOf), { maxLength: 3 })
  .map(unionOf);

function holds(ranges: readonly Range[], x: number) {
  return ranges.some(
    ({ low, high }) =>
      (!low || x > Number(low.value) || (low.closed && x === low.value)) &&
      (!high || x < Number(high.value) || (high.closed && x === high.value)),
  );
}

describe("sets of ranges", () => {
  it("obey union, intersection and complement at and between their bounds", () => {
    const property = fc.property(rangeSet, rangeSet, (a, b) => {
      for (const x of POINTS) {
        assert.equal(holds(unionOf([a, b]), x), holds(a, x) || holds(b, x));
        assert.equal(holds(intersectionOf([a, b]), x), holds(a, x) && holds(b, x));
        assert.equal(holds(complement(a), x), !holds(a, x));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("survive being written as an expression", () => {
    const property = fc.property(rangeSet, (ranges) => {
      const read = asRangeTest(rangeTestExpr({ operand, ranges }))!.ranges;
      for (const x of POINTS) assert.equal(holds(read, x), holds(ranges, x));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("order text by code point", () => {
    assert.deepEqual(["😀", "\uffff", "ab", "a", "😁"].sort(compareValues), [
      "a",
      "ab",
      "\uffff",
      "😀",
      "😁",
    ]);
  });
});
