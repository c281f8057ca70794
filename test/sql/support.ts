import assert from "node:assert/strict";
import { runOnExecutor } from "../../harness/backends/run-once.js";
import { printPlan } from "../../spec/readers/explain/index.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { outputOf } from "../../spec/model/plan.js";
import { fromJson, toJson, type JsonValue } from "../../spec/model/values.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

export const SCHEMA = `
  CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, s VARCHAR(10), d DATE);
  CREATE TABLE u (a INT, c DECIMAL(5, 2));`;

export const ROWS: Record<string, JsonValue[][]> = {
  t: [
    [1, 1, 10, "ab", "2020-01-31"],
    [2, 1, 20, "Ab%", "2020-02-01"],
    [3, 2, null, null, "2021-06-15"],
    [4, null, 20, " x ", null],
  ],
  u: [
    [1, 1.5],
    [3, 2.25],
    [null, null],
  ],
};

export function bind(sql: string, dialect: DialectName = "standard", schema = SCHEMA) {
  return parseStatement(sql, parseCatalog(schema, DIALECTS[dialect]), DIALECTS[dialect]);
}

export function planText(sql: string, dialect: DialectName = "calcite", schema = SCHEMA) {
  return printPlan(bind(sql, dialect, schema).plan, "calcite");
}

/** Rows as `1,a | 2,null`, sorted unless the query orders them. */
export function rowsText(rows: readonly (readonly JsonValue[])[], ordered: boolean) {
  const lines = rows.map((row) => row.map(String).join(","));
  return (ordered ? lines : lines.sort()).join(" | ");
}

/** The query's result on ROWS. */
export function answer(sql: string, dialect: DialectName = "standard") {
  const catalog = parseCatalog(SCHEMA, DIALECTS[dialect]);
  const statement = parseStatement(sql, catalog, DIALECTS[dialect]);
  const database = new Map(
    catalog.tables.map(({ name, columns }) => [
      name,
      ROWS[name].map((row) => ({
        worker: 0,
        values: row.map((json, i) => fromJson(json, columns[i].type) ?? null),
      })),
    ]),
  );
  const { rows } = runOnExecutor(statement, catalog, DIALECTS[dialect], database);
  const columns = outputOf(statement.plan);
  return rowsText(
    rows.map((row) => row.map((value, i) => toJson(value, columns[i].type))),
    statement.ordered === true,
  );
}

/** Asserts an error of this class at the ^ in `marked`, which is removed before the text is read. */
export function assertErrorAt(
  marked: string,
  read: (text: string) => unknown,
  kind: new (message: string) => LocatedError,
  message: RegExp,
) {
  const lines = marked.slice(0, marked.indexOf("^")).split("\n");
  assert.throws(
    () => read(marked.replace("^", "")),
    (error) => {
      assert.ok(error instanceof kind, String(error));
      assert.match(error.describe(), message);
      assert.deepEqual(error.position, { line: lines.length, column: lines[lines.length - 1].length + 1 });
      return true;
    },
  );
}
