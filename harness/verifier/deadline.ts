/** Stops synchronous work, even inside SQLite, which has no interrupt of its own. */
import { createContext, Script } from "node:vm";

/**
 * Budgets are counts, so without `--timeout` no verdict depends on the clock. This only ends a hang, which
 * is an `error`. A default search takes about a thousandth of it.
 */
export const HANG_SECONDS = 1800;
const DATABASES_BEFORE_HANG = 100_000;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export class OutOfTime extends Error {
  constructor(
    message: string,
    /** The user set no limit. */
    readonly isHang: boolean,
  ) {
    super(message);
  }
}

/** How long a case may take. */
export function allowedSeconds(timeoutSeconds?: number, databases = 0): number {
  return timeoutSeconds ?? HANG_SECONDS * Math.max(1, databases / DATABASES_BEFORE_HANG);
}

const sandbox = createContext({ work: undefined });
const runWork = new Script("work()");

export class Deadline {
  private readonly end: number;

  constructor(
    private readonly seconds?: number,
    databases?: number,
  ) {
    this.end = performance.now() + allowedSeconds(seconds, databases) * 1000;
  }

  /** After OutOfTime, an oracle that the work used must be discarded. */
  run<T>(work: () => T): T {
    // Watching the clock takes a thread for each call.
    if (this.end === Infinity) return work();
    sandbox.work = work;
    try {
      const timeout = Math.min(Math.ceil(this.end - performance.now()), LONGEST_TIMEOUT_MS);
      if (timeout > 0) return runWork.runInContext(sandbox, { timeout, displayErrors: false }) as T;
    } catch (error) {
      if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    } finally {
      sandbox.work = undefined;
    }
    if (this.seconds === undefined)
      throw new OutOfTime("the check hung, which is a fault in relcheck or in a rule", true);
    throw new OutOfTime(`time ran out after ${this.seconds} s; raise --timeout or lower --databases`, false);
  }
}

/** For parsing and planning. They are slow the first time on a thread, and a tight limit is meant for the search. */
export function readingDeadline(seconds?: number): Deadline {
  return new Deadline(seconds && Math.max(seconds, 2));
}
