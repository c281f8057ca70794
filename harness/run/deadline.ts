/** A time limit for synchronous work around a check: parsing, planning, and a user's regular expression. */
import { createContext, Script, type Context } from "node:vm";

export class DeadlineError extends Error {}

const CALL = new Script("action()");
let context: Context | undefined;

export function withinSeconds<T>(seconds: number, what: string, action: () => T): T {
  context ??= createContext({});
  context.action = action;
  try {
    return CALL.runInContext(context, { timeout: Math.ceil(seconds * 1000) }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new DeadlineError(`time ran out after ${seconds} s, while ${what}`);
  } finally {
    context.action = undefined;
  }
}
