/** sql.js, and the parts of its API that its published types leave out. */
import { createRequire } from "node:module";
import type initSqlJs from "sql.js";

export type SqliteValue = number | bigint | string | null;

export interface SqliteStatement {
  run(values?: readonly SqliteValue[]): void;
  step(): boolean;
  get(params?: null, config?: { readonly useBigInt: boolean }): SqliteValue[];
  reset(): void;
  free(): void;
}

export interface SqliteDatabase {
  run(sql: string): void;
  prepare(sql: string): SqliteStatement;
  /** The function's `length` is its argument count. */
  create_function(name: string, apply: (...args: (number | string | null)[]) => number | string | null): void;
  /** Frees its statements and functions too. */
  close(): void;
}

export interface Sqlite {
  open(): SqliteDatabase;
  /** It was stopped in the middle of a call, so its memory cannot be trusted. */
  discarded: boolean;
}

/** sql.js keeps one instance for each time that it is loaded, so a fresh one needs a fresh load. */
export async function startSqlite(): Promise<Sqlite> {
  const require = createRequire(import.meta.url);
  delete require.cache[require.resolve("sql.js")];
  const initialise = require("sql.js") as typeof initSqlJs;
  const { Database } = await initialise({ useOldExtensionFunctions: false });
  return { open: () => new Database() as unknown as SqliteDatabase, discarded: false };
}
