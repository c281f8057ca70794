import type { Doubt } from "./doubt.js";
import type { Position } from "./errors.js";
import type { Hints, Plan } from "./plan.js";

export interface QueryDoubt extends Doubt {
  /** The other plans that the text may stand for. Without them, the doubt could explain any difference. */
  readonly readings?: readonly Plan[];
}

/** A constant that no condition guards, and that can never be evaluated. */
export interface FailingConstant {
  readonly cause: string;
  readonly position: Position;
}

/** One side of a check: a plan, and how to read it. */
export interface Query {
  readonly plan: Plan;
  /** SQL promises an order only through its outermost ORDER BY. A plan's operators pass order upward. */
  readonly source: "sql" | "plan";
  /** SQL only: the outermost query has ORDER BY. */
  readonly ordered?: boolean;
  /** It runs on a cluster: each operator per worker, with rows moving only at exchanges. */
  readonly distributed?: boolean;
  /** A CTE with several right answers is read twice, and an engine may give both readers the same one. */
  readonly sharesChoices?: boolean;
  /** As an original, such a query has no answer to keep. */
  readonly failingConstant?: FailingConstant;
  /** What a `passed` verdict takes for granted, in words. */
  readonly assumptions?: readonly string[];
  /** The values of its session that it reads, such as the time. A planner may have folded in its own. */
  readonly sessionValues?: readonly Doubt[];
  /** What its text hides or leaves open. */
  readonly doubts?: readonly QueryDoubt[];
}

/** A bound SQL statement. */
export interface Statement extends Query {
  /** The `SET name=value;` options before it, with names in lower case. */
  readonly options: Readonly<Record<string, string>>;
  /** Every hint of the statement in text order, with the `tableKey` of the table that it follows, if any. */
  readonly hints: readonly { readonly hints: Hints; readonly table?: string }[];
}
