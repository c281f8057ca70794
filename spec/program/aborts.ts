/** Why a run gave no answer. */
export class RunAborted extends Error {
  constructor(
    message: string,
    /** An engine would raise an error too. Otherwise the limit is relcheck's own. */
    readonly isDataError: boolean,
  ) {
    super(message);
  }
}

// Made once: capturing a stack for each of thousands of databases would cost more than running them.
export const DIVISION_BY_ZERO = new RunAborted("division by zero", true);
export const OVERFLOW = new RunAborted("numeric overflow", true);
export const BAD_CAST = new RunAborted("a value that cannot be cast", true);
export const BAD_ARGUMENT = new RunAborted("an argument outside a function's domain", true);
export const SEVERAL_ROWS = new RunAborted("several values where one is required", true);
export const FAILED_ASSERTION = new RunAborted("a failed assertion", true);
export const TOO_MANY_DIGITS = new RunAborted("a value beyond the exact range", false);
export const UNSURE_ERROR = new RunAborted("a text that the engine may or may not refuse", false);
export const TOO_CLOSE = new RunAborted("floats too close to compare", false);
export const TOO_MUCH_WORK = new RunAborted("too many intermediate rows", false);
export const TOO_DEEP = new RunAborted("a recursion deeper than its budget of steps", false);
export const EQUAL_DRAWS = new RunAborted("two random values that fell together", false);
