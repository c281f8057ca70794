/** The third backend. It turns a pair of programs into formulas for z3-solver. See docs/proofs.md. */
import type { Prover } from "../spec/program/prover.js";
import { proveForEveryDatabase } from "./every-database.js";
import { NoProof } from "./smt/formula.js";
import { openZ3 } from "./smt/z3.js";
import { proveUpTo } from "./up-to.js";

export const prover: Prover = {
  async attempt(conjecture, rows) {
    const z3 = await openZ3();
    try {
      return rows === "any" ? proveForEveryDatabase(z3, conjecture) : proveUpTo(z3, conjecture, rows);
    } catch (error) {
      if (error instanceof NoProof) return { kind: "open", reason: error.message };
      throw error;
    }
  },
};
