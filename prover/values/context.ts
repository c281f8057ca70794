/** What encoding an expression needs. */
import type { Dialect } from "../../spec/model/dialect.js";
import type { Conjecture } from "../../spec/program/prover.js";
import type { Formula, Term } from "../smt/formula.js";
import type { Hazards } from "./hazards.js";

/** What the two sides of a conjecture share. */
export interface Shared {
  readonly f: Formula;
  readonly dialect: Dialect;
  readonly valueOf: Conjecture["valueOf"];
  /** The most characters of each stored text. */
  readonly lengths: Map<Term, number>;
  readonly assumptions: Set<string>;
}

export interface Context extends Shared {
  readonly hazards: Hazards;
}

/** Equal for data that is equal, whatever the order of its fields. `keep` may drop or replace a field. */
export function keyOf(
  data: unknown,
  keep?: (field: string, value: unknown, holder: object) => unknown,
): string {
  return JSON.stringify(data, function (this: object, field, original: unknown) {
    const value = keep ? keep(field, original, this) : original;
    // JSON would write an infinity as null, and -0 as 0.
    if (typeof value === "number" || typeof value === "bigint")
      return `#${Object.is(value, -0) ? "-0" : value}`;
    if (typeof value === "string") return `'${value}`;
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
