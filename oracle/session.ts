/** Some programs, prepared once in a database of their own and run on many sets of rows. */
import { tableKey } from "../spec/model/catalog.js";
import type { OracleSession, ScriptRun } from "../spec/program/backend.js";
import type { Trial } from "../spec/program/choices.js";
import { UnsupportedError } from "../spec/model/errors.js";
import type { Database, Program } from "../spec/program/program.js";
import type { SqlType } from "../spec/model/types.js";
import type { Row } from "../spec/model/values.js";
import type { Callback } from "../spec/model/verdict.js";
import { Names } from "./chain.js";
import { Connection } from "./connection.js";
import { fromSqlite, toSqlite } from "./operands.js";
import type { Sqlite, SqliteStatement, SqliteValue } from "./sqlite.js";
import {
  directCall,
  evaluateHost,
  purposeOf,
  type CallHost,
  type HostFunction,
  type HostValue,
} from "./host-functions.js";
import { printProgram, type PrintedProgram } from "./print-program.js";
import { scriptText, type RecordedCall } from "./script.js";
import { StoredTables, type StoredTable } from "./tables.js";

interface Loader {
  readonly key: string;
  readonly positions: readonly number[];
  readonly types: readonly SqlType[];
  readonly placed: boolean;
  readonly clear: string;
  readonly insert: string;
  isEmpty: boolean;
}

interface Prepared {
  /** They fill the tables of a query that is too large for one statement. */
  readonly before: readonly SqliteStatement[];
  readonly query: SqliteStatement;
  readonly types: readonly SqlType[];
}

const SQLITE_LIMITS = /too many|too large|too big|too deep|at most \d+ tables/i;

/** sql.js binds -0 as the integer 0, so it goes as this text, which the INSERT turns back. */
const MINUS_ZERO = "-0";

/** sql.js binds a number beyond 32 bits as a REAL, which would not divide as an integer. */
function bindable(value: SqliteValue): SqliteValue {
  if (Object.is(value, -0)) return MINUS_ZERO;
  return typeof value === "number" && value !== (value | 0) && Number.isSafeInteger(value)
    ? BigInt(value)
    : value;
}

const mayBeRounded = (value: SqliteValue): boolean => typeof value === "number" && Math.abs(value) >= 2 ** 53;

export class Session implements OracleSession {
  readonly callbacks = new Set<Callback>();
  private readonly tables: StoredTables;
  private readonly database: Connection;
  private readonly callsHost: boolean;
  private readonly loaders: readonly Loader[];
  private readonly printed: readonly PrintedProgram[];
  private readonly prepared: readonly Prepared[];
  private trial: Trial = { seed: 0, workers: 1 };
  private recorded: RecordedCall[] | undefined;
  private closed = false;

  constructor(
    sqlite: Sqlite,
    private readonly programs: readonly Program[],
  ) {
    this.tables = new StoredTables(programs);
    const names = new Names(this.tables.takenNames);
    const called = new Set<HostFunction>();
    const callHost: CallHost = (fn, ...args) => {
      called.add(fn);
      return directCall(fn, ...args);
    };
    this.printed = programs.map((program) => printProgram(program, this.tables, names, callHost));
    this.callsHost = called.size > 0;
    this.database = Connection.take(sqlite, called, (fn, args) => this.answer(fn, args));
    try {
      this.loaders = this.tables.all.map((table) => this.createTable(table));
      this.prepared = this.printed.map((program) => this.prepare(program));
    } catch (error) {
      this.close();
      if (!(error instanceof Error) || !SQLITE_LIMITS.test(error.message)) throw error;
      throw new UnsupportedError(`a plan beyond SQLite's limits (${error.message})`);
    }
  }

  load(database: Database): void {
    this.callbacks.clear();
    for (const loader of this.loaders) {
      const { key, positions, types, placed, clear, insert } = loader;
      const rows = database.get(key) ?? [];
      if (!loader.isEmpty) this.database.prepare(clear).run();
      loader.isEmpty = rows.length === 0;
      for (const { values, worker } of rows) {
        const bound = positions.map((position, i) => bindable(toSqlite(values[position], types[i])));
        if (placed) bound.push(worker);
        this.database.prepare(insert).run(bound);
      }
    }
  }

  run(program: number, trial: Trial): Row[] {
    const { before, query, types } = this.prepared[program];
    this.trial = trial;
    for (const statement of before) statement.run();
    const rows: Row[] = [];
    query.reset();
    while (query.step()) {
      const plain = query.get();
      const values = plain.some(mayBeRounded) ? query.get(null, { useBigInt: true }) : plain;
      rows.push(types.map((type, i) => fromSqlite(values[i], type)));
    }
    return rows;
  }

  script(database: Database, runs: readonly ScriptRun[]): string {
    if (this.callsHost) this.load(database);
    const recordedRuns = runs.map(({ title, program, trial }) => {
      const calls: RecordedCall[] = (this.recorded = []);
      if (this.callsHost) this.run(program, trial);
      this.recorded = undefined;
      return {
        title,
        program: this.programs[program],
        calls,
        printed: this.callsHost ? undefined : this.printed[program],
      };
    });
    return scriptText(this.tables, database, recordedRuns);
  }

  close(): void {
    if (!this.closed) this.database.release();
    this.closed = true;
  }

  private answer(fn: HostFunction, args: HostValue[]): HostValue {
    const result = evaluateHost(fn, this.trial, args);
    if (result !== null) this.callbacks.add(purposeOf(fn));
    this.recorded?.push({ fn, args, result });
    return result;
  }

  /** Holds only the columns that are read. */
  private createTable({ table, name, columns, worker, read, placed }: StoredTable): Loader {
    const positions = [...read];
    const declared = [...positions.map((position) => columns[position]), ...(placed ? [worker] : [])];
    this.database.run(`CREATE TABLE ${name} (${declared.join(", ") || "no_columns"})`);
    const types = positions.map((position) => table.columns[position].type);
    const parameter = (_: string, i: number): string =>
      types[i]?.kind === "double" ? `iif(?${i + 1} = '${MINUS_ZERO}', -1.0 * 0.0, ?${i + 1})` : `?${i + 1}`;
    const parameters = declared.map(parameter).join(", ") || "NULL";
    return {
      key: tableKey(table),
      positions,
      types,
      placed,
      clear: `DELETE FROM ${name}`,
      insert: `INSERT INTO ${name} VALUES (${parameters})`,
      isEmpty: true,
    };
  }

  private prepare({ chain, answer, from }: PrintedProgram): Prepared {
    const list = answer.map(({ sql }) => sql).join(", ") || "NULL";
    const { tables, query } = chain.render(`SELECT ${list} ${from}`, false);
    const before = tables.flatMap(({ name, query }) => {
      this.database.run(`CREATE TABLE ${name} AS SELECT * FROM (${query}) LIMIT 0`);
      return [`DELETE FROM ${name}`, `INSERT INTO ${name} ${query}`].map((sql) => this.database.prepare(sql));
    });
    return { before, query: this.database.prepare(query), types: answer.map(({ type }) => type) };
  }
}
