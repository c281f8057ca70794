import { createConnection, type FieldPacket, type RowDataPacket } from "mysql2/promise";
import { startMysql } from "../../servers/mysql.js";
import type { EdgeSet } from "../edges.js";
import { tableOf, type Cell } from "../probe.js";
import { without, type ProbeTable, type RealEngine, type Reply } from "./engine.js";

/** The one that orders by code point. The model doubts a database on which another could decide. */
const COLLATION = "utf8mb4_0900_bin";

/** By their codes in the wire protocol. */
const TYPE_NAMES: Readonly<Record<number, string>> = {
  1: "TINYINT",
  2: "SMALLINT",
  3: "INTEGER",
  4: "REAL",
  5: "DOUBLE",
  7: "TIMESTAMP",
  8: "BIGINT",
  10: "DATE",
  11: "TIME",
  12: "TIMESTAMP",
  13: "INTEGER",
  246: "DECIMAL",
  254: "CHAR",
};

/** Syntax, an unknown function or column, and the wrong number of arguments. */
const REFUSALS = [1064, 1305, 1054, 1582, 1630];

function typeOf({ columnType = 0, decimals, columnLength }: FieldPacket): string {
  const name = TYPE_NAMES[columnType] ?? "VARCHAR";
  return name === "DECIMAL" ? `DECIMAL(${columnLength}, ${decimals})` : name;
}

function hold(set: EdgeSet): EdgeSet {
  const type = set.type.replace("REAL", "FLOAT").replace("TIMESTAMP", "DATETIME");
  return /FLOAT|DOUBLE/.test(type) ? { ...without(set, /NaN|Infinity|^-0$/), type } : { ...set, type };
}

export async function openMysql(): Promise<RealEngine> {
  const server = await startMysql();
  const mysql = await createConnection({
    uri: server.url,
    multipleStatements: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
  });
  await mysql.query(`CREATE DATABASE probes COLLATE ${COLLATION}; USE probes`);
  await mysql.query(`SET NAMES utf8mb4 COLLATE ${COLLATION}; SET time_zone = '+00:00'`);
  // A TIME that is cast to a date takes the current one.
  await mysql.query("SET timestamp = UNIX_TIMESTAMP('2026-12-25 12:00:00')");
  const [[{ version }]] = await mysql.query<RowDataPacket[]>("SELECT VERSION() AS version");
  let created = "";

  async function ask(sql: string, { types, rows }: ProbeTable): Promise<Reply> {
    const table = tableOf(types).replace("TABLE", "TEMPORARY TABLE");
    if (table !== created) await mysql.query(`DROP TABLE IF EXISTS t; ${(created = table)}`);
    const stored = (cell: Cell, index: number): Cell | boolean =>
      cell !== null && types[index] === "BOOLEAN" ? cell === "true" : cell;
    const tuples = rows.map((row, id) => [id, ...row.map(stored)]);
    await mysql.query(`DELETE FROM t; ${rows.length > 0 ? "INSERT INTO t VALUES ?" : ""}`, [tuples]);
    try {
      // As text, the server would give a FLOAT only six digits.
      const [result, fields] = await mysql.execute<RowDataPacket[][]>({ sql, rowsAsArray: true });
      const texts = result.map((row) => row.map((cell) => (cell === null ? null : String(cell))));
      return { type: typeOf(fields[0]), rows: texts };
    } catch (error) {
      const { errno, sqlState } = error as { errno: number; sqlState?: string };
      if (sqlState === undefined) throw error;
      return REFUSALS.includes(errno) ? "refused" : "error";
    }
  }

  async function close(): Promise<void> {
    await mysql.end();
    await server.stop();
  }

  return { name: `MySQL ${version}`, hold, ask, close };
}
