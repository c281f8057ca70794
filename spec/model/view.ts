import type { Literal } from "./expr.js";
import type { Plan } from "./plan.js";
import type { SelectBlock } from "./select-block.js";

/** Where a view's rows end. A base row is in the view if its time is below the watermark; a NULL time is not. */
export interface Watermark {
  readonly milliseconds: number;
  /** The position of the base table's time column, and the watermark in that column's terms. */
  readonly baseColumn: number;
  readonly inBase: Literal;
  /** The same for the view's time column, which may be a bucket or have another unit. */
  readonly viewColumn: number;
  readonly inView: Literal;
}

export interface MaterializedView {
  /** The rows that the view holds: its query, over the base rows below the watermark. */
  readonly contents: Plan;
  /** Its query as written. The select list gives the view's columns, in order. */
  readonly definition: SelectBlock;
  /** Absent when the view covers its whole table. */
  readonly watermark?: Watermark;
  readonly rewriteEnabled: boolean;
  /** How far the watermark may lag behind the present. 0 for no bound. */
  readonly stalenessThresholdMs: number;
}
