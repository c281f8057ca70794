/** A connection over MySQL's protocol, which Doris speaks too. */
import type { Connection, FieldPacket, ResultSetHeader, RowDataPacket } from "mysql2/promise";
import type { JsonValue } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { exactNumber, floatNumber } from "../shared/numbers.js";
import { CONNECT_TIMEOUT_MS, type ScratchServer } from "../shared/scratch.js";
import { loadPeer } from "../shared/serve.js";

export interface Link {
  /** Runs one statement that returns no rows, and counts its warnings. */
  run(sql: string): Promise<number>;
  rows(sql: string): Promise<JsonRow[]>;
  literal(value: JsonValue): string;
}

/** An error that the server sent. The connection is still there. */
export interface Refusal extends Error {
  readonly errno: number;
  readonly sqlState: string;
}

/** The server is shutting down, or has killed the query or the session. */
const INTERRUPTIONS = [1053, 1317, 1927, 3169, 4031];
const EXACT_TYPES = ["TINY", "SHORT", "INT24", "LONG", "LONGLONG", "YEAR", "DECIMAL", "NEWDECIMAL"];
/** In the wire protocol: FLOAT, and BIGINT and DECIMAL. */
const FLOAT_CODE = 4;
const WIDE_CODES = [8, 246];

export function isRefusal(error: unknown): error is Refusal {
  const { errno = 0, sqlState, fatal } = error as Partial<Refusal> & { fatal?: boolean };
  return sqlState !== undefined && !fatal && !INTERRUPTIONS.includes(errno);
}

/** Whether the server takes a statement that not every release knows. */
export async function accepts(link: Link, sql: string): Promise<boolean> {
  try {
    await link.run(sql);
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** From the server's own text, since the client would round wide numbers and move times to another zone. */
function readValue(field: { type: string; string(encoding: "utf8"): string | null }): JsonValue {
  const text = field.string("utf8");
  if (text === null) return null;
  if (EXACT_TYPES.includes(field.type)) return exactNumber(text);
  return field.type === "DOUBLE" || field.type === "FLOAT" ? floatNumber(text) : text;
}

async function connect(url: URL): Promise<Connection> {
  const { createConnection } = await loadPeer("mysql2", () => import("mysql2/promise"));
  // The URL's own database is never entered.
  const uri = Object.assign(new URL(url), { pathname: "/" }).href;
  const connection = await createConnection({ uri, connectTimeout: CONNECT_TIMEOUT_MS, charset: "utf8mb4" });
  // A lost connection also fails the next statement, which is where it is reported.
  connection.on("error", () => {});
  return connection;
}

/** As text a FLOAT has only six digits. A prepared statement's answer is binary, where the server takes one. */
async function rowsOf(connection: Connection, sql: string): Promise<JsonRow[]> {
  const [rows, fields] = await connection.query({ sql, rowsAsArray: true, typeCast: readValue });
  const kinds = fields.map(({ columnType }) => columnType ?? 0);
  if (!kinds.includes(FLOAT_CODE)) return rows as JsonRow[];
  const options = {
    sql,
    rowsAsArray: true,
    dateStrings: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
  };
  try {
    const [binary] = await connection.execute(options);
    const read = (value: JsonValue, column: number): JsonValue =>
      typeof value === "string" && WIDE_CODES.includes(kinds[column]) ? exactNumber(value) : value;
    return (binary as JsonRow[]).map((row) => row.map(read));
  } catch (error) {
    if (isRefusal(error)) return rows as JsonRow[];
    throw error;
  } finally {
    connection.unprepare(options);
  }
}

function linkOver(connection: Connection): Link {
  return {
    run: async (sql) => (await connection.query<ResultSetHeader>(sql))[0].warningStatus,
    rows: (sql) => rowsOf(connection, sql),
    literal: (value) => connection.escape(value),
  };
}

/** A running query holds locks that a DROP would wait for. */
async function endSessions(connection: Connection, database: string): Promise<void> {
  const [sessions, fields]: [RowDataPacket[], FieldPacket[]] = await connection.query("SHOW PROCESSLIST");
  const [id, db] = ["id", "db"].map(
    (wanted) => fields.find(({ name }) => name.toLowerCase() === wanted)?.name ?? "",
  );
  for (const session of sessions) {
    if (session[db] === database) await accepts(linkOver(connection), `KILL ${Number(session[id])}`);
  }
}

export interface DatabaseSql {
  create(database: string): string;
  /** Tried before the plain DROP DATABASE, which a server of another kind than was expected takes too. */
  drop?(database: string): string;
}

export function mysqlServer(url: URL, sql: DatabaseSql): ScratchServer<Link> {
  return {
    async enter(database, creating) {
      const connection = await connect(url);
      creating();
      await connection.query(sql.create(database));
      await connection.query(`USE ${database}`);
      return linkOver(connection);
    },
    async remove(database) {
      const connection = await connect(url);
      try {
        await endSessions(connection, database);
        const dropped = sql.drop && (await accepts(linkOver(connection), sql.drop(database)));
        if (!dropped) await connection.query(`DROP DATABASE IF EXISTS ${database}`);
      } finally {
        connection.destroy();
      }
    },
  };
}
