/** What the verifier asks of the backends that give a program its meaning. */
import type { Table } from "../model/catalog.js";
import type { Dialect } from "../model/dialect.js";
import type { Doubt } from "../model/doubt.js";
import type { Expr } from "../model/expr.js";
import type { Plan } from "../model/plan.js";
import type { Row, Value } from "../model/values.js";
import type { Callback, JsonRow } from "../model/verdict.js";
import type { RunAborted } from "./aborts.js";
import type { Chooser, Trial } from "./choices.js";
import type { Probes } from "./probes.js";
import type { Database, Program } from "./program.js";
import type { Prover } from "./prover.js";
import type { Rows } from "./rows.js";

export interface CompileOptions {
  /** The buffer that a table is read from: its columns, and then the row's worker. */
  readonly tableRows: (table: Table) => Rows;
  readonly probes?: Probes;
  /** Receives every row of every operator, with all its columns. */
  readonly trace?: (node: Plan, row: Value[], worker: number) => void;
  readonly workLimit?: number;
}

/** A program that is ready to run many times. Its fields describe the latest run. */
export interface Compiled {
  /** The program's answer, in a buffer that the next run overwrites. Throws RunAborted. */
  run(trial: Trial, chooser?: Chooser): Rows;
  /** The same, but it returns the abort: a throw costs as much as several runs. */
  attempt(trial: Trial, chooser?: Chooser): Rows | RunAborted;
  /** The steps that the next run may take. */
  workLimit: number;
  /** The steps that it took. */
  readonly work: number;
  /** Some arbitrary choice had options that differ. */
  readonly chose: boolean;
  readonly coincidence: Coincidence;
  readonly rowsShuffled: number;
  /** Where the engine may have computed something else. */
  readonly doubts: readonly Doubt[];
}

/** Whether the row whose cells start at `at` passes. Throws RunAborted. */
export type RowTest = (cells: readonly Value[], at: number) => boolean;

/** An expression's value on the row whose cells start at `at`. Throws RunAborted. */
export type RowValue = (cells: readonly Value[], at: number) => Value;

/** The fast backend, which runs every database of a search. */
export interface Executor {
  compile(program: Program, options: CompileOptions): Compiled;
  /** A table's CHECK constraints. */
  compileChecks(table: Table, dialect: Dialect): RowTest;
  /** An expression over a table's columns. */
  compileRowValue(table: Pick<Table, "columns">, expr: Expr, dialect: Dialect): RowValue;
  /** The doubts that row tests and row values note during `action`. */
  doubtsDuring(action: () => void): readonly Doubt[];
}

export interface ScriptRun {
  readonly title: string;
  readonly program: number;
  readonly trial: Trial;
}

export interface OracleSession {
  /** What the runs on the rows loaded last asked JavaScript for. */
  readonly callbacks: ReadonlySet<Callback>;
  load(database: Database): void;
  /** The answer of the program at this index, on the rows loaded last. */
  run(program: number, trial: Trial): Row[];
  /** Loads `database`, and gives a script for the sqlite3 shell that repeats these runs on it. */
  script(database: Database, runs: readonly ScriptRun[]): string;
  close(): void;
}

/** The independent backend, which must agree with the executor on a sample and on every witness. */
export interface Oracle {
  /** Throws an UnsupportedError if a program cannot be printed. Sessions may overlap in time. */
  session(programs: readonly Program[]): OracleSession;
  /** Gives up an oracle that was stopped in the middle of a call. Closing its sessions then does nothing. */
  discard(): void;
}

/** `others` are the results of other ways to run the query, such as over more partitions. */
export type EngineRows = readonly JsonRow[] & { readonly others?: readonly (readonly JsonRow[])[] };

/** An `error` is the engine's refusal of this data, such as an overflow. */
export type EngineAnswer = EngineRows | { readonly error: string };

/** A real engine that holds one query. */
export interface Engine {
  (database: Database): Promise<EngineAnswer>;
  /** Takes many in one round trip. Each answer settles on its own, and need not be awaited. */
  readonly batch?: (databases: readonly Database[]) => Promise<EngineAnswer>[];
}

export interface Backends {
  readonly executor: Executor;
  openOracle(): Promise<Oracle>;
  /** Called only when a proof is asked for. */
  openProver(): Promise<Prover>;
}

/** Whether two volatile values were equal that never really are. It is `avoidable` if there were enough others to draw. */
export type Coincidence = "none" | "possible" | "avoidable";
