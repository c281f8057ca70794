/** Hazards of arithmetic that several engines share. */
import { doubtThat } from "../../model/doubt.js";
import { mostUnsigned, asDecimal } from "../../model/types.js";
import type { Value } from "../../model/values.js";
import { ARITHMETIC, COMPARING, takes, type Hazard } from "./departure.js";

/** A number with so few bits that a double holds it, and its sums and products, exactly. */
export function isShortInBinary(value: Value): boolean {
  return typeof value === "number" && Number.isInteger(value * 1024) && Math.abs(value) < 2 ** 16;
}

export const INEXACT_REMAINDER: Hazard = {
  of: ["mod"],
  doubt: doubtThat("the remainder of floats is free of rounding error"),
  where: takes("double"),
  when: (values) => !values.every(isShortInBinary),
};

/** The engine brings operands to one scale, and has only so many digits for them and for a product. */
export function decimalLimit(digits: number): Hazard {
  return {
    of: [...COMPARING, ...ARITHMETIC],
    doubt: doubtThat(`a DECIMAL may have more than ${digits} digits`),
    where: (site) => takes("decimal")(site) && !takes("double")(site),
    evenWithNull: true,
    whenAt({ name, args }) {
      const [scale, otherScale] = args.map(({ type }) => asDecimal(type).scale ?? 0);
      const productLimit = name === "multiply" ? 10 ** (digits - scale - otherScale) : Infinity;
      const operandLimit = 10 ** (digits - Math.max(scale, otherScale));
      return (values) => {
        const x = Math.abs(Number(values[0]));
        const y = Math.abs(Number(values[1]));
        return x * y >= productLimit || Math.max(x, y) >= operandLimit;
      };
    },
  };
}

export const UNSIGNED_RANGE = doubtThat(
  "arithmetic on an unsigned number may leave its range",
  "the engine raises an error",
);

/** For an engine that keeps an unsigned operand's own type. */
export const UNSIGNED_ARITHMETIC: Hazard = {
  of: ["add", "subtract", "multiply", "negate"],
  doubt: UNSIGNED_RANGE,
  where: ({ args }) => args.some(({ type }) => type.unsigned),
  when(values, { name, args }) {
    const [a, b] = values.map(Number);
    const result = name === "add" ? a + b : name === "subtract" ? a - b : name === "negate" ? -a : a * b;
    return result < 0 || args.some(({ type }) => type.unsigned && result >= mostUnsigned(type));
  },
};
