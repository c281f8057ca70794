import { PGlite } from "@electric-sql/pglite";
import { quoteText } from "../../../spec/model/values.js";
import { tableOf, type Cell } from "../probe.js";
import type { ProbeTable, RealEngine, Reply } from "./engine.js";

const TYPE_NAMES: Readonly<Record<number, string>> = {
  16: "BOOLEAN",
  20: "BIGINT",
  21: "SMALLINT",
  23: "INTEGER",
  25: "VARCHAR",
  700: "REAL",
  701: "DOUBLE",
  1007: "INTEGER ARRAY",
  1009: "VARCHAR ARRAY",
  1015: "VARCHAR ARRAY",
  1042: "CHAR",
  1043: "VARCHAR",
  1082: "DATE",
  1083: "TIME",
  1114: "TIMESTAMP",
  1184: "TIMESTAMP",
  1186: "INTERVAL",
  1700: "DECIMAL",
};

const PARSERS = {
  ...Object.fromEntries(Object.keys(TYPE_NAMES).map((oid) => [oid, String])),
  16: (text: string) => String(text === "t"),
  1184: (text: string) => text.replace("+00", ""),
};

/** The class of errors in a statement's text. */
const REFUSAL = /^42/;

export async function openPostgres(): Promise<RealEngine> {
  const postgres = await PGlite.create();
  await postgres.exec("SET TIME ZONE 'UTC'");
  const { rows } = await postgres.query<{ server_version: string }>("SHOW server_version");
  let created = "";

  async function ask(sql: string, { types, rows }: ProbeTable): Promise<Reply> {
    const table = tableOf(types);
    if (table !== created) await postgres.exec(`DROP TABLE IF EXISTS t; ${(created = table)}`);
    const tuples = rows.map(
      (row, id) => `(${[id, ...row.map((cell) => (cell === null ? "NULL" : quoteText(cell)))].join()})`,
    );
    await postgres.exec(`DELETE FROM t; ${rows.length > 0 ? `INSERT INTO t VALUES ${tuples.join()}` : ""}`);
    try {
      const [result] = await postgres.exec(sql, { rowMode: "array", parsers: PARSERS });
      const oid = result.fields[0].dataTypeID;
      return { type: TYPE_NAMES[oid] ?? `type ${oid}`, rows: result.rows as Cell[][] };
    } catch (error) {
      const { code } = error as { code?: string };
      if (code === undefined) throw error;
      return REFUSAL.test(code) ? "refused" : "error";
    }
  }

  return {
    name: `PostgreSQL ${rows[0].server_version}`,
    hold: (set) => set,
    ask,
    close: () => postgres.close(),
  };
}
