/** What the command line gives a checking command, and what it wants back. */
import type { DialectName } from "../../../spec/model/dialect.js";
import type { OperatorNames } from "../../../spec/readers/explain/index.js";
import type { Finding } from "../../cases/case.js";

export const DEFAULT_OUT = "relcheck-out";

/** The flags of every checking command, validated, with the configuration file and defaults applied. */
export interface CheckingOptions {
  readonly seed: number;
  readonly databases?: number;
  readonly timeoutSeconds?: number;
  readonly jobs: number;
  readonly dialect?: DialectName;
  readonly operators?: OperatorNames;
  readonly strict?: boolean;
  readonly prove?: boolean;
  /** The adapter on which to try each witness. */
  readonly confirm?: string;
}

export interface AdapterOptions {
  readonly adapter?: string;
  readonly adapterCmd?: string;
}

export interface Run {
  readonly options: CheckingOptions;
  /** Aborted by Ctrl-C. A command then returns what it has found. */
  readonly signal: AbortSignal;
  /** The items that `--grep` (on id and description) and `--shard` keep. Call it once, with all of them. */
  select<T extends { readonly id: string; readonly description?: string }>(items: readonly T[]): T[];
  /** Reads a user's file, or standard input for `-`, in any common encoding. */
  read(path: string): Promise<string>;
  /** Shown only on long runs, so it may be called often. */
  progress(done: number, total: number, detail?: string): void;
}

/** The command line saves the witnesses, applies the baseline, prints the reports and sets the exit status. */
export interface Findings {
  /** Which optimizer was tested, or whose plans. */
  readonly optimizer: string;
  readonly results: readonly Finding[];
  /** What the command looks for in its files, to say if it found none. */
  readonly sought?: string;
  /** What concerns the run as a whole. */
  readonly notes?: readonly string[];
}
