/** Cases are plain data that hold text, so that they cross to worker threads and into witness files. */
import type { DialectName } from "../../spec/model/dialect.js";
import type { CaseResult, Verdict } from "../../spec/model/verdict.js";
import type { OperatorNames } from "../../spec/readers/explain/index.js";
import type { Source } from "../io/source.js";

export interface CaseHead {
  readonly id: string;
  readonly description?: string;
  /** Where the case stands in its file. */
  readonly file?: string;
  readonly line?: number;
  /** The verdict that counts as a success. */
  readonly expect?: Verdict;
}

interface RunnableHead extends CaseHead {
  /** DDL. */
  readonly schema: Source;
  /** The case's own dialect, which `--dialect` replaces. */
  readonly dialect?: DialectName;
  /** The configuration's `operators`. */
  readonly operators?: OperatorNames;
}

/** Is `right` a sound rewrite of `left`? Each is SQL or EXPLAIN text. */
export interface PairCase extends RunnableHead {
  readonly kind: "pair";
  readonly left: Source;
  readonly right: Source;
  /** The schema in which SQL looks for unqualified table names. */
  readonly defaultSchema?: string;
  /** Another project's engine accepted the SQL, so whatever relcheck rejects in it is `unsupported`. */
  readonly foreignSql?: boolean;
}

/** A query for an optimizer to plan, with what it should print or throw. */
export interface FixtureCase extends RunnableHead {
  readonly kind: "fixture";
  readonly sql: string;
  /** The golden text, joined. */
  readonly output?: string;
  /** A regular expression for the start of the error's message. It outranks `output`. */
  readonly expectedException?: string;
  /** The optimizer's rules to use, where a fuzzer chose them. */
  readonly rules?: readonly string[];
  /** The name of the mutant that stands in for a reference rule. */
  readonly mutant?: string;
}

/** A query and the plan that Pinot printed for it, to be run as they stand. */
export interface PinotAuditCase extends RunnableHead {
  readonly kind: "pinot-audit";
  readonly sql: string;
  readonly plan: string;
}

/** A case whose verdict was plain on reading it: it is ignored, has nothing to run, or is malformed. */
export interface SettledCase extends CaseHead {
  readonly kind: "settled";
  readonly verdict: Verdict;
  readonly reason: string;
}

export type RunnableCase = PairCase | FixtureCase | PinotAuditCase;
export type Case = RunnableCase | SettledCase;

/** A result before its witness is saved. `script` and `case` go into the witness's files and leave the result. */
export interface Finding extends CaseResult {
  /** The witness as a script for the sqlite3 shell. */
  readonly script?: string;
  /** What `replay` runs again. */
  readonly case?: RunnableCase;
}
