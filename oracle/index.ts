/** The oracle: programs printed as SQLite SQL and run on sql.js, to judge what the executor finds. */
import type { Oracle } from "../spec/program/backend.js";
import { Session } from "./session.js";
import { startSqlite, type Sqlite } from "./sqlite.js";

let starting: Promise<Sqlite> | undefined;

/** The thread's one instance of SQLite, started on first use. */
export async function openOracle(): Promise<Oracle> {
  const sqlite = await (starting ??= startSqlite());
  return {
    session: (programs) => new Session(sqlite, programs),
    discard: () => {
      if (!sqlite.discarded) starting = undefined;
      sqlite.discarded = true;
    },
  };
}
