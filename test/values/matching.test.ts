import assert from "node:assert/strict";
import fc from "fast-check";
import { BagMatcher } from "../../harness/verifier/judging/matcher.js";
import { Rows } from "../../spec/program/rows.js";

const near = (a: unknown, b: unknown) => Math.abs(Number(a) - Number(b)) <= 1;

function canMatch(left: number[], right: number[]): boolean {
  return (
    right.length === 0 ||
    left.some((a, i) => near(a, right[0]) && canMatch(left.toSpliced(i, 1), right.slice(1)))
  );
}

describe("bags under a tolerance", () => {
  it("match whenever some pairing of their rows does", () => {
    const bag = fc.array(fc.nat(5), { maxLength: 6 });
    const rows = (values: number[]) =>
      Rows.of(
        1,
        values.map((value) => [value]),
      );
    fc.assert(
      fc.property(bag, bag, (left, right) => {
        const found = new BagMatcher([near]).includes(
          rows(left),
          0,
          left.length,
          rows(right),
          [...right.keys()],
          0,
          right.length,
        );
        assert.equal(found, canMatch(left, right));
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});
