/** What the verifier is asked about. */
import type { Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import type { Doubt } from "../../spec/model/doubt.js";
import type { Query } from "../../spec/model/query.js";

export interface Original {
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly left: Query;
  /** Absent when an engine supplies the right side's rows. */
  readonly right?: Query;
  /** What the caller knows to doubt, beyond what the two sides show. */
  readonly doubts?: readonly CaseDoubt[];
}

export interface Pair extends Original {
  readonly right: Query;
}

/** A doubt about what a case means, whatever its data. */
export interface CaseDoubt extends Doubt {
  /** What else the case may mean. A difference must show in each. Without them, no difference is trusted. */
  readonly readings?: readonly Original[];
  /** The verdict if every difference is doubtful. By default it is `inconclusive`. */
  readonly verdict?: "unsupported";
}

/** A doubt that bears on some databases and not on others. */
export interface DataDoubt {
  readonly doubt: Doubt;
  /** The plans read what it concerns. */
  readonly touched: boolean;
  /** Whether it bears on the workspace's database. */
  applies(): boolean;
}
