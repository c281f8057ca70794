/** A connection to PostgreSQL, in this process or on the user's server. Every value comes back as text. */
import type { Client, QueryArrayConfig } from "pg";
import { CONNECT_TIMEOUT_MS, type ScratchServer } from "../shared/scratch.js";
import { loadPeer } from "../shared/serve.js";

export interface Result {
  readonly rows: readonly (readonly (string | null)[])[];
  readonly fields: readonly { readonly dataTypeID: number }[];
}

export interface Link {
  /** Statements that the adapter wrote. */
  script(sql: string): Promise<unknown>;
  /** One statement. PostgreSQL itself refuses a second, so this is how the user's text is sent. */
  query(sql: string): Promise<Result>;
}

const asText = (text: string): string => text;
/** The first release in which a template may sort by another provider than the C library. */
const FIRST_WITH_PROVIDERS = 150000;

export function embeddedPostgres(): ScratchServer<Link> {
  let close = async (): Promise<void> => {};
  return {
    async enter(_, creating) {
      const { PGlite } = await loadPeer("@electric-sql/pglite", () => import("@electric-sql/pglite"));
      const database = await PGlite.create();
      close = () => database.close().catch(() => {});
      creating();
      const parsers = Object.fromEntries(Object.keys(database.parsers).map((type) => [type, asText]));
      return {
        script: (sql) => database.exec(sql),
        query: (sql) => database.query<(string | null)[]>(sql, [], { rowMode: "array", parsers }),
      };
    },
    remove: () => close(),
  };
}

async function connect(url: URL): Promise<Client> {
  const { default: pg } = await loadPeer("pg", () => import("pg"));
  const client = new pg.Client({
    connectionString: url.href,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    application_name: "relcheck",
    types: { getTypeParser: () => asText },
  });
  // A lost connection also fails the next query, which is where it is reported.
  client.on("error", () => {});
  await client.connect();
  return client;
}

async function withClient(url: URL, action: (client: Client) => Promise<unknown>): Promise<void> {
  const client = await connect(url);
  try {
    await action(client);
  } finally {
    await client.end();
  }
}

/** Text sorts by code point, as in relcheck's model, whatever the server's own locale. */
async function createDatabase(client: Client, database: string): Promise<void> {
  const { rows } = await client.query<{ server_version_num: string }>("SHOW server_version_num");
  const provider = Number(rows[0].server_version_num) >= FIRST_WITH_PROVIDERS ? "LOCALE_PROVIDER libc" : "";
  const create = `CREATE DATABASE ${database} TEMPLATE template0 ENCODING 'UTF8' ${provider} LC_COLLATE 'C'`;
  // Under plain C, UPPER and LOWER change only ASCII letters. Not every system has the better locale.
  await client.query(`${create} LC_CTYPE 'C.UTF-8'`).catch(() => client.query(create));
}

export function postgresServer(url: URL): ScratchServer<Link> {
  return {
    async enter(database, creating) {
      await withClient(url, (client) => (creating(), createDatabase(client, database)));
      const inside = new URL(url);
      inside.pathname = `/${database}`;
      const client = await connect(inside);
      const query = (text: string): Promise<Result> =>
        client.query({ text, rowMode: "array", queryMode: "extended" } as QueryArrayConfig);
      // A pooler may send any name to one database, which the adapter would then empty.
      if ((await query("SELECT current_database()")).rows[0][0] !== database) {
        await client.end();
        throw new Error("the connection leads to another database than it names. Connect without a pooler");
      }
      return { script: (sql) => client.query(sql), query };
    },
    remove: (database) =>
      withClient(url, (client) => client.query(`DROP DATABASE IF EXISTS ${database} WITH (FORCE)`)),
  };
}

/** The SQLSTATE of an error that PostgreSQL raised. Empty for any other, such as a lost connection. */
export function sqlState(error: unknown): string {
  const { code, severity } = error as { code?: string; severity?: string };
  return severity === undefined ? "" : (code ?? "");
}

/** Whether the session is as it was before the statement that raised this. */
export function isRecoverable(error: unknown): boolean {
  return !/^$|^(08|57P|XX)/.test(sqlState(error));
}
