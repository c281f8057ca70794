import type { Expr } from "../../../spec/model/expr.js";
import type { Plan, ProjectItem } from "../../../spec/model/plan.js";
import type { Rule } from "../driver/rule.js";
import { overView, residualOf, type Candidate } from "./candidate.js";
import { orderedResult, resultItems, unorderedResult } from "./clauses.js";

/**
 * How to answer a query from partial rows, which the view and the base table can each supply for
 * their own share of the data. A mode decides where they come from.
 */
export interface Rewriting {
  readonly candidate: Candidate;
  /** The view's partial rows: a filter and a projection over `candidate.stored`. */
  readonly residual: readonly Expr[];
  readonly items: readonly ProjectItem[];
  /** Shrinks the view's partial rows before they meet the base table's. */
  readonly condense?: (partial: Plan) => Plan;
  /** The same columns, from the base rows that meet a condition. */
  readonly fromBase: (condition: Expr) => Plan;
  /** Turns all the partial rows into the query's answer. */
  readonly finish: (partial: Plan) => Plan;
}

/** One way in which a view can stand in for its table. */
export interface Strategy {
  /** What `explain` reports. */
  readonly name: string;
  /** The cheapest strategy that any view allows is used. */
  readonly cost: number;
  readonly rule: Rule<Candidate, Rewriting>;
}

/** For a view whose rows are already rows of the answer, so that only ORDER BY and LIMIT are left. */
export function rowForRow(candidate: Candidate, residual = residualOf(candidate)): Rewriting {
  const { query } = candidate;
  return {
    candidate,
    residual: residual.map((expr) => overView(candidate, expr)),
    items: resultItems(query).map(({ column, expr }) => ({ column, expr: overView(candidate, expr) })),
    fromBase: (condition) => unorderedResult(query, condition),
    finish: (partial) => orderedResult(query, partial),
  };
}
