/** What the planner returns. */
import type { PlanStyle } from "../../../spec/readers/explain/index.js";
import type { Plan } from "../../../spec/model/plan.js";
import type { Query } from "../../../spec/model/query.js";

/** A rule whose shape matched. */
export interface TraceEvent {
  readonly phase: string;
  readonly rule: string;
  readonly outcome: "fired" | "declined";
  /** The guard or check that stopped the rule. */
  readonly guard?: string;
  /** What the rule looked at: an operator's line of EXPLAIN text, or a view's name. */
  readonly at?: string;
}

/** The whole plan after a rule fired. */
export interface Step {
  readonly rule: string;
  readonly plan: Plan;
  /** The plan has its exchanges, and is meant to run on a cluster. */
  readonly distributed?: boolean;
}

export interface ViewUse {
  readonly materializedViewQueried: string;
  readonly strategy: string;
  readonly mode: string;
}

export interface Planned {
  readonly query: Query;
  readonly style: PlanStyle;
  /** `Execution Plan`, then one operator a line. */
  readonly text: string;
  /** Each once, in the order in which they first fired. */
  readonly rulesFired: string[];
  /** Exchanges that move rows between workers, short of the last gather to the client. */
  readonly shuffles: number;
  readonly steps: Step[];
  /** Empty unless asked for. */
  readonly trace: TraceEvent[];
  readonly view?: ViewUse;
}
