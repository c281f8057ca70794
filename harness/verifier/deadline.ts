/** Stops synchronous work, even inside SQLite, which has no interrupt of its own. */
import { createContext, Script } from "node:vm";

export const DEFAULT_TIMEOUT_SECONDS = 60;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export class OutOfTime extends Error {}

const sandbox = createContext({ work: undefined });
const runWork = new Script("work()");

export class Deadline {
  private readonly end: number;

  constructor(private readonly seconds = DEFAULT_TIMEOUT_SECONDS) {
    this.end = performance.now() + seconds * 1000;
  }

  /** After OutOfTime, an oracle that the work used must be discarded. */
  run<T>(work: () => T): T {
    sandbox.work = work;
    try {
      const timeout = Math.min(Math.ceil(this.end - performance.now()), LONGEST_TIMEOUT_MS);
      if (timeout > 0) return runWork.runInContext(sandbox, { timeout, displayErrors: false }) as T;
    } catch (error) {
      if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    } finally {
      sandbox.work = undefined;
    }
    throw new OutOfTime(`time ran out after ${this.seconds} s; raise --timeout or lower --databases`);
  }
}

/** For parsing and planning. They are slow the first time on a thread, and a tight limit is meant for the search. */
export function readingDeadline(seconds = DEFAULT_TIMEOUT_SECONDS): Deadline {
  return new Deadline(Math.max(seconds, 2));
}
