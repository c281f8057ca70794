import { openOracle } from "../../oracle/index.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { prepare } from "../../spec/program/prepare/index.js";
import type { Database, Program } from "../../spec/program/program.js";
import { valueText, type Row } from "../../spec/model/values.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

export const SCHEMA = `
  CREATE TABLE emp (id INT, name VARCHAR(9), dept INT, pay DECIMAL(7, 2), hired DATE);
  CREATE TABLE dept (id INT, name VARCHAR(9));
  CREATE TABLE big (n BIGINT, at TIMESTAMP, clock TIME, flag BOOLEAN);`;
/** Only the standard dialect tells the last two apart. */
const AWKWARD_NAMES = 'CREATE TABLE "scan_1" ("a`b" INT, "true" INT, "X" INT, "x" INT);';

const MAX = 2n ** 63n - 1n;
const ROWS: Record<string, Row[]> = {
  emp: [
    [1, "ann", 10, 0.1, -1],
    [2, "bo", 10, 0.2, 18_300],
    [3, "ann", 20, 0.3, null],
    [4, null, null, null, null],
    [5, "é,'", 20, 0.5, null],
  ],
  dept: [
    [10, "ops"],
    [20, "law"],
    [30, null],
  ],
  big: [
    [MAX, 1_577_934_245_678, 3_723_000, true],
    [MAX - 1n, null, null, false],
    [-MAX, null, null, null],
  ],
  scan_1: [[1, 2, 3, 4]],
};

/** Rows are dealt to three workers in turn. */
export const DATABASE: Database = new Map(
  Object.entries(ROWS).map(([table, rows]) => [table, rows.map((values, i) => ({ values, worker: i % 3 }))]),
);

export const TRIAL = { seed: 7, workers: 3 };

export async function statementOf(sql: string, dialect: DialectName = "standard") {
  await loadSqlParser();
  const catalog = parseCatalog(SCHEMA + (dialect === "standard" ? AWKWARD_NAMES : ""), DIALECTS[dialect]);
  return parseStatement(sql, catalog, DIALECTS[dialect]);
}

export async function programOf(sql: string, dialect: DialectName = "standard"): Promise<Program> {
  return prepare(await statementOf(sql, dialect), DIALECTS[dialect]);
}

export const sorted = <T extends readonly unknown[]>(rows: readonly T[]): T[] =>
  rows.toSorted((a, b) => (a.map(String).join() < b.map(String).join() ? -1 : 1));

/** The program's whole answer, and a script that should repeat it. */
export async function ask(program: Program, trial = TRIAL, database = DATABASE) {
  const session = (await openOracle()).session([program]);
  try {
    session.load(database);
    const rows = session.run(0, trial);
    return { rows, script: session.script(database, [{ title: "the query", program: 0, trial }]) };
  } finally {
    session.close();
  }
}

/** What a script should print for these rows, with numbers to the digits that every SQLite shows. */
export function printed(program: Program, rows: readonly Row[]): unknown[][] {
  const shown = rows.map((row) =>
    program.output.map(({ type }, i) => {
      const value = row[i];
      const isText = ["boolean", "decimal", "date", "time", "timestamp"].includes(type.kind);
      return value !== null && isText ? valueText(value, type) : value;
    }),
  );
  return rounded(shown);
}

export function rounded(rows: readonly (readonly unknown[])[]): unknown[][] {
  const isNumber = (value: unknown) => typeof value === "number" || typeof value === "bigint";
  return sorted(
    rows.map((row) =>
      row.map((value) => (isNumber(value) ? Number(Number(value).toPrecision(14)) + 0 : value)),
    ),
  );
}
