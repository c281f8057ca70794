/** What the executor and the oracle are given: a runnable plan, and data. */
import type { Dialect } from "../model/dialect.js";
import type { Column, ColumnId, Plan, SortKey } from "../model/plan.js";
import type { Row } from "../model/values.js";

/**
 * How one operator makes its arbitrary choice (choices.ts). A row's hash covers `columns` in order;
 * they are input columns or correlated ones. On a cluster, the row's worker is hashed last, except
 * for an exchange.
 * - A sort with a limit, and a window: ties are ordered by `tieRank`, with occurrences counted over
 *   all the input of one evaluation.
 * - A random exchange: the row goes to `tieRank % workers`, with occurrences counted over all senders.
 * - ANY_VALUE, as call i of an aggregate: the hash covers `columns` (the correlated ones), the keys of
 *   the current grouping set in `keys` order, the value, and then the worker. The value with the
 *   lowest `tieRank(trial, salt + i, hash, 1)` wins.
 */
export interface Choice {
  readonly salt: number;
  readonly columns: readonly ColumnId[];
}

/**
 * A plan with nothing left implicit (see prepare/): no views, aggregate phases, trims or derived
 * aggregates, and no operator that depends on the order of its input. So every relation is a bag;
 * a sort without a limit, and an exchange's `order`, do nothing.
 *
 * Its answer is a list of rows: the `output` columns, then the `order` columns, then, if it is
 * distributed, the worker. Rows are sorted by that worker and then by `order`; ties may fall any way.
 */
export interface Program {
  readonly plan: Plan;
  readonly dialect: Dialect;
  readonly output: readonly Column[];
  /** Over columns of the plan's output, which need not be in `output`. */
  readonly order: readonly SortKey[];
  /**
   * If not, there are no exchanges and a scan sees its whole table. If so, a scan sees its worker's
   * rows, Values and a gather put theirs on one worker, and no subquery or lateral input holds an exchange.
   */
  readonly distributed: boolean;
  /**
   * The nodes that run on one worker alone, each with its home (`homeWorker`), where the others run on all. It
   * matters to Values, to an aggregate with an empty grouping set, which yields a row per worker, and to an exchange.
   */
  readonly singleWorker: ReadonlyMap<Plan, number>;
  /** A window that is absent gives the same rows however its ties fall. */
  readonly choices: ReadonlyMap<Plan, Choice>;
}

export interface StoredRow {
  /** One for each column of the table. */
  readonly values: Row;
  readonly worker: number;
}

/** Rows by `tableKey`. A table that is absent is empty. */
export type Database = ReadonlyMap<string, readonly StoredRow[]>;
