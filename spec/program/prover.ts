/** What the verifier asks of the backend that reasons about all databases at once. */
import type { Catalog } from "../model/catalog.js";
import type { Expr } from "../model/expr.js";
import type { Value } from "../model/values.js";
import type { Database, Program } from "./program.js";

/** Every answer of the right side is one that the left side permits. */
export interface Conjecture {
  /** It has the last word on each table's constraints and placement. */
  readonly catalog: Catalog;
  /** Its outermost limit may be left open, as `slice`. */
  readonly left: Program & { readonly slice?: { readonly offset: number; readonly fetch: number } };
  readonly right: Program;
  /** The right side may raise no error at all, not even an overflow or one of the left side's own. */
  readonly strict: boolean;
  /** The `layoutOf` each table that is stored by the hash function that shuffles use. */
  readonly shuffledLayouts: ReadonlySet<string>;
  /** The value of an expression that reads nothing. Undefined if it fails, or is in doubt. */
  readonly valueOf: (constant: Expr) => Value | undefined;
}

/** The most rows in each table. */
export type Extent = number | "any";

export type Attempt =
  | { readonly kind: "proved"; readonly assumptions: readonly string[]; readonly workers?: number }
  /** It may rest on a function that the prover does not interpret, so it counts only once it has been run. */
  | {
      readonly kind: "candidate";
      readonly shows: "difference" | "error";
      readonly database: Database;
      readonly workers: number;
    }
  | { readonly kind: "open"; readonly reason: string };

export interface Prover {
  /** Its effort is limited by counts, so the outcome is the same on any machine. */
  attempt(conjecture: Conjecture, rows: Extent): Promise<Attempt>;
}
