/** A database that sessions take in turn. Opening one and registering its functions costs more than most checks run in it. */
import type { HostFunction, HostValue } from "./host-functions.js";
import type { Sqlite, SqliteDatabase, SqliteStatement } from "./sqlite.js";

export type Host = (fn: HostFunction, args: HostValue[]) => HostValue;

const SETTINGS = `PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY; PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA case_sensitive_like = ON`;

const idle = new WeakMap<Sqlite, Connection>();

export class Connection {
  private readonly database: SqliteDatabase;
  private readonly registered = new Set<HostFunction>();
  private readonly statements = new Map<string, SqliteStatement>();
  private host?: Host;

  private constructor(private readonly sqlite: Sqlite) {
    this.database = sqlite.open();
    this.database.run(SETTINGS);
  }

  /** An empty database, in which `host` answers the calls of these functions. */
  static take(sqlite: Sqlite, functions: Iterable<HostFunction>, host: Host): Connection {
    const connection = idle.get(sqlite) ?? new Connection(sqlite);
    idle.delete(sqlite);
    connection.host = host;
    for (const fn of functions) connection.register(fn);
    connection.run("BEGIN");
    return connection;
  }

  run(sql: string): void {
    this.database.run(sql);
  }

  /** Each text is prepared once. */
  prepare(sql: string): SqliteStatement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  /** Undoes all that was done since it was taken. */
  release(): void {
    if (this.sqlite.discarded) return;
    for (const statement of this.statements.values()) statement.free();
    this.statements.clear();
    this.host = undefined;
    if (!idle.has(this.sqlite) && this.rollsBack()) idle.set(this.sqlite, this);
    else this.database.close();
  }

  /** After some errors, SQLite has ended the transaction itself. */
  private rollsBack(): boolean {
    try {
      this.run("ROLLBACK");
      return true;
    } catch {
      return false;
    }
  }

  private register(fn: HostFunction): void {
    if (this.registered.has(fn)) return;
    this.registered.add(fn);
    const apply = (...args: HostValue[]): HostValue => (this.host as Host)(fn, args);
    // To SQLite, -1 means any number of arguments.
    this.database.create_function(fn, Object.defineProperty(apply, "length", { value: -1 }));
  }
}
