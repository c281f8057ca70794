import fc from "fast-check";
import assert from "node:assert/strict";
import { solveWhole } from "../../harness/verifier/search/equations.js";

const four = (most: number) =>
  fc.array(fc.integer({ min: -most, max: most }), { minLength: 4, maxLength: 4 });
const sumOf = (row: number[], values: number[]) =>
  values.reduce((sum, value, at) => sum + value * row[at], 0);

describe("equations in whole numbers", () => {
  it("are solved whenever they have a solution", () => {
    const solves = (rows: number[][], known: number[]) => {
      const found = solveWhole(
        rows.map((row) => [...row, sumOf(row, known)]),
        4,
      );
      return found.every(Number.isInteger) && rows.every((row) => sumOf(row, found) === sumOf(row, known));
    };
    fc.assert(fc.property(fc.array(four(30), { maxLength: 5 }), four(5000), solves), { seed: 1 });
  });

  it("may have fractions for coefficients", () => {
    assert.deepEqual(
      solveWhole(
        [
          [0.1, 0.25, 1.55],
          [1, -1, -2],
        ],
        2,
      ),
      [3, 5],
    );
  });

  it("are given up where rounding keeps the remainders from falling", () => {
    const found = solveWhole([[0.03, 94.99050094990343, -0.9499050094990525, -9499.050094990502]], 3);
    assert.ok(found === undefined || found.every(Number.isInteger));
  });

  it("have no solution if only fractions would do", () => {
    assert.equal(solveWhole([[4, 6, 7]], 2), undefined);
  });
});
