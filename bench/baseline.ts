/** What a user would do without relcheck: load each database into sql.js, run both queries as written, and compare. */
import type { Workspace } from "../harness/verifier/search/workspace.js";
import { quoteName } from "../oracle/sql-text.js";
import type { Sqlite, SqliteDatabase, SqliteStatement, SqliteValue } from "../oracle/sqlite.js";
import { tableKey, type Table } from "../spec/model/catalog.js";
import { typeName } from "../spec/model/types.js";
import { toJson } from "../spec/model/values.js";
import type { Database } from "../spec/program/program.js";
import { cpuSecondsOf } from "./measure.js";

/** By table, the rows as they are bound. */
type Bound = readonly (readonly SqliteValue[])[][];

interface Loaded {
  readonly table: Table;
  /** Other columns stay NULL, which costs SQLite least. */
  readonly positions: readonly number[];
}

const WARM_UP = 50;

function createTable(
  sqlite: SqliteDatabase,
  { table, positions }: Loaded,
  keyed: boolean,
): SqliteStatement[] {
  const names = (some: readonly number[]): string =>
    some.map((at) => quoteName(table.columns[at].name)).join();
  const columns = table.columns.map(({ name, type }) => `${quoteName(name)} ${quoteName(typeName(type))}`);
  const keys = table.keys.filter((key) => keyed && key.every((at) => positions.includes(at)));
  const name = quoteName(table.name);
  sqlite.run(`CREATE TABLE ${name} (${[...columns, ...keys.map((key) => `UNIQUE (${names(key)})`)].join()})`);
  const values =
    positions.length > 0
      ? `(${names(positions)}) VALUES (${positions.map(() => "?").join()})`
      : "DEFAULT VALUES";
  return [sqlite.prepare(`DELETE FROM ${name}`), sqlite.prepare(`INSERT INTO ${name} ${values}`)];
}

function answerOf(query: SqliteStatement): string {
  const rows: string[] = [];
  query.reset();
  while (query.step()) rows.push(query.get().join());
  return rows.sort().join("\n");
}

function bind(tables: readonly Loaded[], database: Database): Bound {
  return tables.map(({ table, positions }) =>
    (database.get(tableKey(table)) ?? []).map(({ values }) =>
      positions.map((at) => {
        const value = toJson(values[at], table.columns[at].type);
        return typeof value === "boolean" ? Number(value) : value;
      }),
    ),
  );
}

function secondsFor(
  sqlite: SqliteDatabase,
  tables: readonly Loaded[],
  texts: readonly string[],
  databases: readonly Bound[],
  keyed: boolean,
): number {
  sqlite.run("PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY; BEGIN");
  const loaders = tables.map((table) => createTable(sqlite, table, keyed));
  const [left, right] = texts.map((text) => sqlite.prepare(text));
  const agrees = (database: Bound): boolean => {
    loaders.forEach(([clear, insert], at) => {
      clear.run();
      for (const row of database[at]) insert.run(row);
    });
    return answerOf(left) === answerOf(right);
  };
  databases.slice(0, WARM_UP).forEach(agrees);
  return cpuSecondsOf(() => databases.forEach(agrees));
}

/**
 * Databases per CPU-second, with the schema's keys or without them, whichever is faster. It is charged for
 * loading, running and comparing, and not for generating or preparing. Undefined if SQLite cannot run the texts.
 */
export function baselineRate(
  sqlite: Sqlite,
  workspace: Workspace,
  texts: readonly string[],
  databases: readonly Database[],
): number | undefined {
  const tables = workspace.tables
    .filter(({ scanned }) => scanned)
    .map(({ table, fields }) => ({
      table,
      positions: fields.filter(({ read }) => read).map(({ position }) => position),
    }));
  const bound = databases.map((database) => bind(tables, database));
  const hasKeys = tables.some(({ table }) => table.keys.length > 0);
  const seconds = (hasKeys ? [true, false] : [false]).map((keyed) => {
    const opened = sqlite.open();
    try {
      return secondsFor(opened, tables, texts, bound, keyed);
    } catch {
      return Infinity;
    } finally {
      opened.close();
    }
  });
  return databases.length / Math.min(...seconds) || undefined;
}
