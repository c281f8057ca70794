/** A witness as a stand-alone script for the sqlite3 shell, 3.39 or later with the math functions. */
import { tableKey } from "../spec/model/catalog.js";
import type { Database, Program } from "../spec/program/program.js";
import { FEW_ROWS, runsOf } from "../spec/model/row-runs.js";
import { INTEGER, typeName, type SqlType } from "../spec/model/types.js";
import { valueText, type Row, type Value } from "../spec/model/values.js";
import { Names } from "./chain.js";
import { datetimeText } from "./dates.js";
import {
  recordedCall,
  type CallHost,
  type HostFunction,
  type HostSignature,
  type HostValue,
} from "./host-functions.js";
import { exactDigits, literalSql, type Operand } from "./operands.js";
import { printProgram, type PrintedProgram } from "./print-program.js";
import { oneLine, quoteName, selectList, textLiteral, valueLiteral } from "./sql-text.js";
import type { StoredTable, StoredTables } from "./tables.js";

export interface RecordedCall {
  readonly fn: HostFunction;
  readonly args: readonly HostValue[];
  readonly result: HostValue;
}

export interface RecordedRun {
  readonly title: string;
  readonly program: Program;
  readonly calls: readonly RecordedCall[];
  /** Given if it calls no function of the host, and so runs anywhere as it is. */
  readonly printed?: PrintedProgram;
}

const HEADER = `-- relcheck witness script, format 1. Run it with: sqlite3 < FILE
-- Each query is one plan, with a step for each operator, lowest first. Booleans are 0 and 1.
-- Dates are stored as days since 1970, and times and timestamps as microseconds.
-- A decimal is text that sorts as the numbers do: its value follows the ~.
.headers on
.mode column
.nullvalue NULL
PRAGMA case_sensitive_like = ON;`;

function storedValue(value: Value, type: SqlType): string {
  if (value === null || !["date", "time", "timestamp"].includes(type.kind)) return literalSql(value, type);
  const [text, fraction] = valueText(value, type).split(".");
  if (!/^\d/.test(text)) return literalSql(value, type);
  if (type.kind === "date") return `unixepoch('${text}') / 86400`;
  const seconds = `unixepoch('${type.kind === "time" ? "1970-01-01 " : ""}${text}')`;
  return `${seconds} * 1000000${fraction === undefined ? "" : ` + ${Number(fraction.padEnd(6, "0"))}`}`;
}

/** A long run of rows that are alike, or count up in whole numbers, is one statement. */
function insertsText(name: string, types: readonly SqlType[], rows: readonly Row[]): string[] {
  const plain = (row: Row): string =>
    `INSERT INTO ${name} VALUES (${types.map((type, at) => storedValue(row[at], type)).join(", ")});`;
  if (rows.length <= FEW_ROWS) return rows.map(plain);
  return runsOf(rows.length, types.length, (row, at) => rows[row][at]).flatMap(({ from, count }) => {
    if (count === 1) return plain(rows[from]);
    const items = types.map((type, at) => {
      const [first, second] = [rows[from][at], rows[from + 1][at]];
      if (first === second) return storedValue(first, type);
      if (!["integer", "date"].includes(type.kind) || typeof first !== "number") return undefined;
      return `${storedValue(first, type)} + ${Number(second) - first} * n`;
    });
    if (items.includes(undefined)) return rows.slice(from, from + count).map(plain);
    const numbers = `WITH RECURSIVE copies (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < ${count})`;
    return `INSERT INTO ${name} ${numbers} SELECT ${items.join(", ")} FROM copies;`;
  });
}

function tableText({ table, name, columns, worker, placed }: StoredTable, database: Database): string {
  const notes = table.columns.map(({ type }) => oneLine(typeName(type)));
  const declared = placed ? [...columns, worker] : columns;
  const lines = declared.map(
    (column, i) =>
      `  ${column}${i < declared.length - 1 ? "," : ""} -- ${notes[i] ?? "the worker that holds the row"}`,
  );
  const types = [...table.columns.map(({ type }) => type), ...(placed ? [INTEGER] : [])];
  const stored = database.get(tableKey(table)) ?? [];
  const rows = stored.map((row) => [...row.values, ...(placed ? [row.worker] : [])]);
  if (placed && rows.length > FEW_ROWS) rows.sort((a, b) => Number(a.at(-1)) - Number(b.at(-1)));
  const inserts = insertsText(name, types, rows);
  return [`CREATE TABLE ${name} (`, ...lines, ");", ...inserts].join("\n");
}

function lookupText(name: string, { fn, arity }: HostSignature, calls: readonly RecordedCall[]): string {
  const columns = [...Array.from({ length: arity }, (_, i) => `arg${i + 1}`), "result"];
  const inserts = calls
    .filter((call) => call.fn === fn && call.args.length === arity)
    .map(
      ({ args, result }) => `INSERT INTO ${name} VALUES (${[...args, result].map(valueLiteral).join(", ")});`,
    );
  const comment = `-- The calls of relcheck's ${fn} that the next query makes, as recorded on this data.`;
  const index = `CREATE INDEX ${quoteName(`index of ${name}`)} ON ${name} (${columns.join(", ")});`;
  const created = [
    `CREATE TABLE ${name} (${columns.join(", ")});`,
    ...(inserts.length > FEW_ROWS ? [index] : []),
  ];
  return [comment, ...created, ...new Set(inserts)].join("\n");
}

function shown(operand: Operand): string {
  const { kind } = operand.type;
  if (kind === "boolean") return `CASE ${operand.sql} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END`;
  if (kind === "date" || kind === "time" || kind === "timestamp")
    return datetimeText(operand, (atom) => atom);
  return kind === "decimal" ? exactDigits(operand, { bind: (atom) => atom }) : operand.sql;
}

function runText(
  { title, program, calls, printed }: RecordedRun,
  tables: StoredTables,
  names: Names,
): string {
  const lookups = new Map<string, HostSignature & { readonly name: string }>();
  const callHost: CallHost = (fn, ...args) => {
    const key = `${fn}/${args.length}`;
    const lookup = lookups.get(key) ?? { fn, arity: args.length, name: names.fresh(fn) };
    lookups.set(key, lookup);
    return recordedCall(lookup.name, args);
  };
  const { chain, answer, from } = printed ?? printProgram(program, tables, names, callHost);
  const items = program.output.map(({ name }, i) => `${shown(answer[i])} AS ${quoteName(name)}`);
  const statements = chain.render(`SELECT ${items.join(", ") || selectList([])} ${from}`, true);
  return [
    `-- ${oneLine(title)}`,
    ...[...lookups.values()].map((lookup) => lookupText(lookup.name, lookup, calls)),
    ...statements.tables.map(({ name, query }) => `CREATE TABLE ${name} AS ${query};`),
    `SELECT ${textLiteral(oneLine(title))} AS answer_of;`,
    `${statements.query};`,
  ].join("\n");
}

export function scriptText(tables: StoredTables, database: Database, runs: readonly RecordedRun[]): string {
  const names = new Names(tables.takenNames);
  const data = tables.all.map((table) => tableText(table, database));
  return `${[HEADER, ...data, ...runs.map((run) => runText(run, tables, names))].join("\n\n")}\n`;
}
