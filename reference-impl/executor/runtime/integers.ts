/** Integers, which overflow at their type's width. */
import { exactInteger } from "../../../spec/model/exact.js";
import { OVERFLOW } from "../../../spec/program/aborts.js";

export type Integer = number | bigint;

export function fitInteger(value: Integer, bits: number): Integer {
  const exact = BigInt(value);
  if (BigInt.asIntN(bits, exact) !== exact) throw OVERFLOW;
  return exactInteger(exact);
}

type Operation = (a: Integer, b: Integer) => Integer;

function integers(bits: number): Record<"add" | "subtract" | "multiply" | "divide" | "mod", Operation> {
  const most = Math.min(2 ** (bits - 1) - 1, Number.MAX_SAFE_INTEGER);
  // Each operation is spelled out, so that each call site stays simple enough to be inlined.
  return {
    add(a, b) {
      const sum = typeof a === "number" && typeof b === "number" ? a + b : Infinity;
      return sum <= most && sum >= -most ? sum : fitInteger(BigInt(a) + BigInt(b), bits);
    },
    subtract(a, b) {
      const difference = typeof a === "number" && typeof b === "number" ? a - b : Infinity;
      return difference <= most && difference >= -most ? difference : fitInteger(BigInt(a) - BigInt(b), bits);
    },
    multiply(a, b) {
      if (a === 0 || b === 0) return 0;
      const product = typeof a === "number" && typeof b === "number" ? a * b : Infinity;
      return product <= most && product >= -most ? product : fitInteger(BigInt(a) * BigInt(b), bits);
    },
    divide(a, b) {
      if (typeof a === "number" && typeof b === "number" && b !== -1) return (a - (a % b)) / b + 0;
      return fitInteger(BigInt(a) / BigInt(b), bits);
    },
    mod: (a, b) =>
      typeof a === "number" && typeof b === "number" ? (a % b) + 0 : exactInteger(BigInt(a) % BigInt(b)),
  };
}

export const INTEGERS = { 8: integers(8), 16: integers(16), 32: integers(32), 64: integers(64) };
