/** A place in a user's text. Lines and columns count from 1. */
export interface Position {
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}

export function positionText({ file, line, column }: Position): string {
  if (file !== undefined) return [file, line, column].filter((part) => part !== undefined).join(":");
  if (line === undefined) return "";
  return column === undefined ? `line ${line}` : `line ${line}, column ${column}`;
}

/** A fault of the input rather than of relcheck. It is shown without a stack trace. */
export abstract class LocatedError extends Error {
  constructor(
    message: string,
    /** Filled in on the way out by whichever caller knows the place. */
    public position: Position = {},
    readonly remedy?: string,
  ) {
    super(message);
    this.name = new.target.name;
  }

  /** The place, the cause and the remedy. */
  describe(): string {
    const place = positionText(this.position);
    const remedy = this.remedy === undefined ? "" : `. ${this.remedy}`;
    return `${place === "" ? "" : `${place}: `}${this.message}${remedy}`;
  }
}

/** Text that is wrong: bad syntax, an unknown name, a type error, a bad argument. */
export class InputError extends LocatedError {}

/** A valid construct that relcheck cannot run. The message names it. */
export class UnsupportedError extends LocatedError {}

/** A malformed plan: a column out of range, an unbound variable, inputs of unequal width. */
export class InvalidPlanError extends LocatedError {}

/** Runs `action`, and gives any located error that it throws the parts of `position` that it lacks. */
export function located<T>(position: Position | (() => Position), action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof LocatedError) {
      error.position = { ...(typeof position === "function" ? position() : position), ...error.position };
    }
    throw error;
  }
}
