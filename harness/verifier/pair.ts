/** What the verifier is asked about. */
import type { Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import type { Doubt } from "../../spec/model/doubt.js";
import type { Query } from "../../spec/model/query.js";
import type { Engine } from "../../spec/program/backend.js";

export interface Original {
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly left: Query;
  /** Absent when an engine supplies the right side's rows. */
  readonly right?: Query;
  /** What the caller knows to doubt, beyond what the two sides show. */
  readonly doubts?: readonly CaseDoubt[];
  /** The optimizer's plans on the way from the left side to the right. Throws a located error for one that cannot be read. */
  readonly stages?: () => readonly Query[];
  /** In a reading: its unknown functions are to be tried with all their results, and these output columns are NULL. */
  readonly anyFunctions?: { readonly blanked: readonly number[] };
  /** Starts the real engine on which to try a witness. It is called only once there is one. */
  readonly confirmer?: () => Promise<Confirmer>;
}

/** A real engine, holding whichever sides it can run. */
export interface Confirmer {
  /** With its version. */
  readonly name: string;
  /** Without it, the right side's rows are compared with the model's left side. */
  readonly left?: Engine;
  /** Or why it cannot run that side. */
  readonly right: Engine | string;
  /** The user asked for it. Otherwise a witness that needs luck, such as a tie that falls badly, survives a miss. */
  readonly asked: boolean;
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
