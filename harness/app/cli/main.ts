/** From arguments to an exit status. Nothing heavy loads until a command needs it. */
import { CommanderError } from "commander";
import { InputError, InvalidPlanError, LocatedError, type Position } from "../../../spec/model/errors.js";
import { printable, type Io } from "./io.js";
import { parseArguments } from "./program.js";

const EXCERPT_WIDTH = 100;

/** The line at fault, with a mark under its column. */
function excerpt(text: string | undefined, { line, column }: Position): string {
  const whole = line === undefined ? undefined : text?.split("\n")[line - 1];
  if (whole === undefined || column === undefined || whole.trim() === "") return "";
  const start = Math.max(0, column - 1 - EXCERPT_WIDTH / 2);
  const shown = whole.slice(start, start + EXCERPT_WIDTH).replaceAll("\t", " ");
  return `  ${shown}\n  ${" ".repeat(Math.max(0, column - 1 - start))}^\n`;
}

function reportError(error: unknown, texts: ReadonlyMap<string, string>, io: Io): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof LocatedError) {
    const quoted = excerpt(texts.get(error.position.file ?? ""), error.position);
    io.stderr.write(printable(`relcheck: ${error.describe()}\n${quoted}`));
    if (error instanceof InputError) return 2;
    return error instanceof InvalidPlanError ? 1 : 3;
  }
  const { message, stack } = error instanceof Error ? error : new Error(String(error));
  const detail = io.env.RELCHECK_DEBUG ? stack : `${message}. Set RELCHECK_DEBUG=1 to see where`;
  io.stderr.write(printable(`relcheck: internal error: ${detail}\n`));
  return 3;
}

export async function main(argv: readonly string[], io: Io): Promise<number> {
  const texts = new Map<string, string>();
  try {
    const invocation = parseArguments(argv, io);
    const { dispatch } = await import("./dispatch.js");
    return await dispatch(invocation, io, texts);
  } catch (error) {
    return reportError(error, texts, io);
  }
}
