/** The process around an adapter: the hello, one answer for each request or each of its databases, and a clean end. */
import { createInterface } from "node:readline";
import {
  PROTOCOL_VERSION,
  type Hello,
  type Request,
  type Response,
} from "../../harness/optimizers/protocol.js";
import { LocatedError } from "../../spec/model/errors.js";
import { withoutPasswords } from "./server-url.js";

export type Answer = Omit<Response, "id">;

export interface Adapter {
  start(): Promise<Omit<Hello, "protocol">>;
  /** Throws a LocatedError to decline the request. Any other error is the adapter's failure on it. */
  answer(request: Request): Promise<Answer>;
  /** May be called at any moment, even during `start` or `answer`. */
  close?(): Promise<void>;
}

const MESSAGES = ["unsupported", "rejected", "dataError", "error"] as const;

export function messageOf(error: unknown): string {
  if (error instanceof LocatedError) return error.describe();
  // A host with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}

/** Loads an optional peer dependency, or says how to install it. */
export async function loadPeer<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const remedy = `Install it beside relcheck: npm install --save-dev ${name}`;
    throw new Error(`${name} could not be loaded (${messageOf(error).split("\n")[0]}).\n${remedy}`, {
      cause: error,
    });
  }
}

function print(message: Hello | Response): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function respond(adapter: Adapter, request: Request): Promise<Response> {
  const answer = await adapter
    .answer(request)
    .catch((error: unknown): Answer =>
      error instanceof LocatedError ? { unsupported: error.message } : { error: messageOf(error) },
    );
  const cleaned = MESSAGES.flatMap((key) => (answer[key] ? [[key, withoutPasswords(answer[key])]] : []));
  return { id: request.id, ...answer, ...Object.fromEntries(cleaned) };
}

export async function serve(adapter: Adapter): Promise<void> {
  let closing: Promise<void> | undefined;
  const complain = (error: unknown): void => {
    console.error(withoutPasswords(messageOf(error)));
    process.exitCode = 2;
  };
  const finish = (): Promise<void> =>
    (closing ??= (async () => {
      await adapter.close?.().catch(complain);
      process.stdout.write("", () => process.exit());
    })());
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, finish);
  process.on("uncaughtException", (error) => (complain(error), finish()));
  // Once relcheck is gone nobody reads these, and there is still cleaning up to do.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  try {
    const hello = await adapter.start();
    print({ protocol: PROTOCOL_VERSION, batches: hello.executes, ...hello });
    for await (const line of createInterface({ input: process.stdin })) {
      if (line.trim() === "") continue;
      const { databases = [{}], ...request } = JSON.parse(line) as Request;
      for (const database of databases) print(await respond(adapter, { ...request, ...database }));
    }
  } catch (error) {
    complain(error);
  }
  await finish();
}
