import assert from "node:assert/strict";
import fc from "fast-check";
import { DECIMAL_FUNCTIONS, decimalOf, decimalText, OWN_SCALE } from "../../oracle/decimal-library.js";
import { DECIMALS, quotientOf, roundDecimal } from "../../reference-impl/executor/runtime/decimals.js";
import { compareExact, exactText, fromScaled, parseExact, type Exact } from "../../spec/model/exact.js";
import { DECIMAL, DOUBLE, REAL, TIME, TIMESTAMP, UUID } from "../../spec/model/types.js";
import { fromJson, sqlLiteral, toJson } from "../../spec/model/values.js";

/** Mostly near where a number changes its form. */
const decimals = fc
  .tuple(fc.constantFrom(1, 3, 7, 8, 14, 15, 16, 17, 38), fc.bigInt(-(10n ** 38n), 10n ** 38n), fc.nat(24))
  .map(([digits, units, scale]) => fromScaled(units % 10n ** BigInt(digits), scale));
const RUNS = { seed: 1, numRuns: 1500 };
const stored = (value: Exact) => decimalOf(exactText(value));
const read = (text: string) => parseExact(decimalText(text));

describe("exact numbers", () => {
  it("have one form each, which JSON keeps", () => {
    fc.assert(
      fc.property(decimals, (value) => {
        assert.equal(parseExact(exactText(value, 30)), value);
        assert.equal(fromJson(JSON.parse(JSON.stringify(toJson(value, DECIMAL))), DECIMAL), value);
      }),
      RUNS,
    );
  });

  it("are ordered as the oracle's text of them is", () => {
    fc.assert(
      fc.property(decimals, fc.oneof(decimals, fc.constant(undefined)), (a, other) => {
        const b = other ?? DECIMALS.add(a, "0.00000000000000000000000001");
        assert.equal(
          Math.sign(compareExact(a, b)),
          stored(a) < stored(b) ? -1 : Number(stored(a) > stored(b)),
        );
      }),
      RUNS,
    );
  });

  it("are added, multiplied, divided and rounded as decimal.js does it", () => {
    const divide = quotientOf(DECIMAL, [], "halfAway");
    fc.assert(
      fc.property(decimals, decimals, fc.integer({ min: -3, max: 20 }), (a, b, scale) => {
        fc.pre(b !== 0);
        for (const name of ["add", "subtract", "multiply", "mod"] as const)
          assert.equal(
            DECIMALS[name](a, b),
            read(DECIMAL_FUNCTIONS[`decimal_${name}`](stored(a), [stored(b)])),
            name,
          );
        assert.equal(
          divide(a, b),
          read(DECIMAL_FUNCTIONS.decimal_divide(stored(a), [stored(b), OWN_SCALE, "round"])),
        );
        for (const [ours, theirs] of [
          ["halfAway", "round"],
          ["floor", "floor"],
          ["ceil", "ceil"],
          ["truncate", "truncate"],
        ] as const)
          assert.equal(
            roundDecimal(a, scale, ours),
            read(DECIMAL_FUNCTIONS.decimal_round(stored(a), [scale, theirs])),
            ours,
          );
      }),
      RUNS,
    );
  });
});

describe("values in JSON", () => {
  const cases = [
    [DECIMAL, 12.5, "12.5"],
    [DECIMAL, 1e-7, "0.0000001"],
    [DECIMAL, "12345678901234567.89", "12345678901234567.89"],
    [DOUBLE, "NaN", "'NaN'"],
    [DOUBLE, "-Infinity", "'-Infinity'"],
    [DOUBLE, "-0", "'-0'"],
    [REAL, 0.25, "0.25"],
    [TIMESTAMP, "2024-03-10 23:59:59.999", "'2024-03-10 23:59:59.999'"],
    [TIMESTAMP, "9999-12-31 23:59:59.999999", "'9999-12-31 23:59:59.999999'"],
    [TIMESTAMP, "1969-12-31 23:59:59.000001", "'1969-12-31 23:59:59.000001'"],
    [TIME, "00:00:00.000500", "'00:00:00.000500'"],
    [UUID, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'"],
  ] as const;
  for (const [type, json, sql] of cases) {
    it(`keeps ${json}`, () => {
      const value = fromJson(json, type) ?? null;
      assert.deepEqual([toJson(value, type), sqlLiteral(value, type)], [json, sql]);
    });
  }
});
