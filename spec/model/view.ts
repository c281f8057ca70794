import type { Plan } from "./plan.js";

export interface MaterializedView {
  /** The rows that the view holds: its query, over the base rows below the watermark. */
  readonly contents: Plan;
}
