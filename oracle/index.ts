/** The oracle: programs printed as SQLite SQL and run on sql.js, to judge what the executor finds. */
import type { Program } from "../spec/model/program.js";
import { startEngine, type Engine } from "./engine.js";
import { Session, type OracleSession } from "./session.js";

export type { OracleSession, ScriptRun } from "./session.js";

export interface Oracle {
  /** Throws an UnsupportedError if a program cannot be printed. Sessions may overlap in time. */
  session(programs: readonly Program[]): OracleSession;
}

let starting: Promise<Engine> | undefined;
let started: Engine | undefined;

/** The thread's one instance of SQLite, started on first use. */
export async function openOracle(): Promise<Oracle> {
  const engine = await (starting ??= startEngine());
  started = engine;
  return { session: (programs) => new Session(engine, programs) };
}

/** Forgets an instance that was stopped in the middle of a call. Closing its sessions then does nothing. */
export function discardOracle(): void {
  if (started) started.discarded = true;
  starting = started = undefined;
}
