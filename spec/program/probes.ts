/** What a run reached, for the search to steer by and for the report of what it never reached. */
import type { Expr } from "../model/expr.js";
import type { Plan } from "../model/plan.js";
import type { Value } from "../model/values.js";

export const SAW_FALSE = 1;
export const SAW_TRUE = 2;
export const SAW_NULL = 4;
/** The two sides of a comparison were equal, which is where it flips. */
export const SAW_EQUAL = 8;

export type Probe =
  /** Counts the rows that left the operator. */
  | { readonly kind: "rows"; readonly node: Plan }
  /** SAW_TRUE when the limit dropped a row. */
  | { readonly kind: "limit"; readonly node: Plan }
  /** The SAW_ bits of one test within the node. */
  | { readonly kind: "predicate"; readonly node: Plan; readonly expr: Expr };

export class Probes {
  readonly list: Probe[] = [];
  /** By probe, for the latest run. */
  readonly readings: number[] = [];
  /** At `2 * probe` and the next: the operands that a comparison saw last. */
  readonly operands: Value[] = [];

  add(probe: Probe): number {
    this.readings.push(0);
    this.operands.push(null, null);
    return this.list.push(probe) - 1;
  }

  /** The probe that counts the plan's rows, or -1. An operator that keeps every row has its input's. */
  rowsOf(plan: Plan): number {
    const index = this.list.findIndex(({ kind, node }) => kind === "rows" && node === plan);
    return index < 0 && "input" in plan ? this.rowsOf(plan.input) : index;
  }
}
