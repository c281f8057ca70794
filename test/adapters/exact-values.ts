import assert from "node:assert/strict";
import { Connection } from "../../harness/optimizers/connection.js";
import { builtInCommand } from "../../harness/optimizers/commands.js";
import { wireTables } from "../../harness/optimizers/protocol.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";

/** An adapter's own answers to requests, with nothing of the verifier in between. */
export async function rawAdapter(name: string, dialect: DialectName) {
  await loadSqlParser();
  const connection = new Connection(await builtInCommand(name));
  await connection.start();
  const ask = (schema: string, sql: string, data: unknown[][][], more = {}) => {
    const tables = wireTables(parseCatalog(schema, DIALECTS[dialect]));
    return connection.ask({
      schema,
      tables,
      dialect,
      sql,
      data,
      options: {},
      skipRules: [],
      steps: false,
      ...more,
    } as never);
  };
  return {
    ask,
    close: () => connection.close(),
    async returnsUnchanged(values: [type: string, value: unknown][]) {
      const schema = `CREATE TABLE t (${values.map(([type], index) => `c${index} ${type}`)})`;
      const row = values.map(([, value]) => value);
      const { rows, ...rest } = await ask(schema, "SELECT * FROM t", [[row]]);
      assert.deepEqual(rows, [row], JSON.stringify(rest));
    },
  };
}

export const WIDE_VALUES: [string, unknown][] = [
  ["DECIMAL(38, 10)", "-1234567890123456789012345678.0123456789"],
  ["DECIMAL(7, 2)", 12.5],
  ["BIGINT", "-9223372036854775808"],
  ["TIMESTAMP(6)", "2024-02-29 23:59:59.999999"],
  ["DATE", "1999-12-31"],
  ["DOUBLE PRECISION", 0.1 + 0.2],
  ["VARCHAR(20)", "it's \\ ? é😀 "],
  ["INT", null],
];
