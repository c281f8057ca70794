/** Runs one generated case on two or three implementations, and says how they differ. */
import type { PGlite } from "@electric-sql/pglite";
import { runOnExecutor, runOnOracle, sampleDatabases } from "../../harness/backends/run-once.js";
import type { GeneratedCase } from "../../harness/fuzz/generate/index.js";
import { RunAborted } from "../../spec/program/aborts.js";
import { planQuery } from "../../reference-impl/planner/index.js";
import { tableKey, type Catalog } from "../../spec/model/catalog.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { outputOf } from "../../spec/model/plan.js";
import type { Database } from "../../spec/program/program.js";
import type { Query } from "../../spec/model/query.js";
import type { SqlType } from "../../spec/model/types.js";
import { parseValue, sqlLiteral, type Row, type Value } from "../../spec/model/values.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

export interface Agreement {
  /** Databases on which every implementation ran and the query returned a row. */
  readonly compared: number;
  readonly difference?: string;
  /** Why the case could not be run at all. */
  readonly refused?: string;
}

const DATABASES = 4;

function sameValue(a: Value, b: Value, type: SqlType): boolean {
  if (type.kind !== "double" || a === null || b === null) return a === b;
  const tolerance = type.coarse ? 1e-5 : 1e-8;
  return Math.abs(Number(a) - Number(b)) <= tolerance * Math.max(1, Math.abs(Number(a)));
}

function sameRows(
  a: readonly Row[],
  b: readonly Row[],
  types: readonly SqlType[],
  ordered: boolean,
): boolean {
  const same = (x: Row, y: Row) => types.every((type, column) => sameValue(x[column], y[column], type));
  if (a.length !== b.length) return false;
  if (ordered) return a.every((row, position) => same(row, b[position]));
  const unmatched = [...b];
  return a.every((row) => {
    const position = unmatched.findIndex((other) => same(row, other));
    return position >= 0 && unmatched.splice(position, 1);
  });
}

/** Its ORDER BY fixes the place of every row. */
function isTotallyOrdered({ outline }: GeneratedCase, width: number): boolean {
  return (
    outline?.query.form === "sort" && new Set(outline.query.keys.map((key) => key.field.id)).size === width
  );
}

function insertsOf(catalog: Catalog, database: Database): string {
  const statements = catalog.tables.flatMap((table) =>
    (database.get(tableKey(table)) ?? []).map(({ values }) => {
      const literals = values.map((value, column) => sqlLiteral(value, table.columns[column].type));
      return `INSERT INTO ${table.name} VALUES (${literals.join(", ")});`;
    }),
  );
  return statements.join(" ");
}

const show = (rows: readonly Row[]) => JSON.stringify(rows, (_, v) => (typeof v === "bigint" ? `${v}n` : v));

type Other = (database: Database, catalog: Catalog, types: readonly SqlType[]) => Promise<Row[] | undefined>;

async function compare(generated: GeneratedCase, distributed: boolean, postgres?: Other): Promise<Agreement> {
  const dialect = DIALECTS[generated.dialect];
  const catalog = parseCatalog(generated.schema, dialect);
  const statement = parseStatement(generated.sql, catalog, dialect);
  const query: Query = distributed ? planQuery(statement, catalog, dialect).query : statement;
  let compared = 0;
  for (const [seed, sampled] of sampleDatabases(query, catalog, dialect, 1, DATABASES).entries()) {
    const trial = { seed, workers: distributed ? 2 + (seed % 3) : 1 };
    const database: Database = new Map(
      [...sampled].map(([table, rows]) => [
        table,
        rows.map(({ values }, i) => ({ values, worker: (i + seed) % trial.workers })),
      ]),
    );
    let expected: Row[];
    try {
      expected = runOnExecutor(query, catalog, dialect, database, trial).rows;
    } catch (error) {
      if (error instanceof RunAborted) continue;
      throw error;
    }
    const types = outputOf(query.plan)
      .map((column) => column.type)
      .slice(0, expected[0]?.length);
    const answers = {
      oracle: await runOnOracle(query, catalog, dialect, database, trial),
      PostgreSQL: await postgres?.(database, catalog, types),
    };
    for (const [name, rows] of Object.entries(answers)) {
      if (!rows || sameRows(expected, rows, types, !distributed && isTotallyOrdered(generated, types.length)))
        continue;
      const difference = `${insertsOf(catalog, database)}\nexecutor: ${show(expected)}\n${name}: ${show(rows)}`;
      return { compared, difference };
    }
    if (expected.length > 0 && (!postgres || answers.PostgreSQL)) compared++;
  }
  return { compared };
}

async function unlessRefused(agreement: Promise<Agreement>): Promise<Agreement> {
  try {
    return await agreement;
  } catch (error) {
    if (!(error instanceof LocatedError)) throw error;
    return { compared: 0, refused: error.message };
  }
}

export const onOneNode = (generated: GeneratedCase) => unlessRefused(compare(generated, false));
export const onCluster = (generated: GeneratedCase) => unlessRefused(compare(generated, true));

/** Booleans, integers, floats, numerics, dates and timestamps, left as PostgreSQL's text. */
const AS_TEXT = Object.fromEntries(
  [16, 20, 21, 23, 700, 701, 1700, 1082, 1114, 1184].map((oid) => [oid, String]),
);
/** An inequality FULL JOIN, and the data errors that depend on the order of evaluation. */
const BEYOND_POSTGRES = /^(0A000|21000|22...)$/;

function fromPostgres(text: string | null, type: SqlType): Value {
  if (text === null) return null;
  if (type.kind === "boolean") return text === "t";
  return (
    parseValue(type.kind === "timestamp" ? text.replace(/\+00$/, "") : text, type) ?? `unreadable ${text}`
  );
}

/** PostgreSQL reads the schema and the query from their text, and so also checks that the data obeys the schema. */
export async function withPostgres(postgres: PGlite, generated: GeneratedCase): Promise<Agreement> {
  const run: Other = async (database, catalog, types) => {
    await postgres.exec(`ROLLBACK TO empty; ${insertsOf(catalog, database)}`);
    try {
      const [{ rows }] = await postgres.exec(generated.sql, { rowMode: "array", parsers: AS_TEXT });
      return (rows as (string | null)[][]).map((row) =>
        row.map((text, column) => fromPostgres(text, types[column])),
      );
    } catch (error) {
      if (BEYOND_POSTGRES.test((error as { code?: string }).code ?? "")) return undefined;
      throw error;
    }
  };
  await postgres.exec(`BEGIN; ${generated.schema} SAVEPOINT empty`);
  try {
    return await unlessRefused(compare(generated, false, run));
  } finally {
    await postgres.exec("ROLLBACK");
  }
}
