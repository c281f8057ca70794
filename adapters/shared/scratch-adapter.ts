/** An adapter that runs queries in a scratch database. A failure costs one request, and the next starts afresh. */
import type { Hello, Request } from "../../harness/optimizers/protocol.js";
import { LocatedError } from "../../spec/model/errors.js";
import { Scratch, type ScratchServer } from "./scratch.js";
import type { Adapter, Answer } from "./serve.js";

export interface EngineSession {
  readonly hello: Omit<Hello, "protocol" | "executes">;
  /** Throws a LocatedError to decline. After any other error, the session is not used again. */
  answer(request: Request): Promise<Answer>;
}

export function scratchAdapter<Link>(
  findServer: () => ScratchServer<Link>,
  openSession: (link: Link) => Promise<EngineSession>,
): Adapter {
  let scratch: Scratch<Link> | undefined;
  let current: EngineSession | undefined;
  const session = async (): Promise<EngineSession> =>
    (current ??= await openSession(await (scratch ??= new Scratch(findServer())).link()));
  return {
    start: async () => ({ ...(await session()).hello, executes: true }),
    async answer(request) {
      try {
        return await (await session()).answer(request);
      } catch (error) {
        if (!(error instanceof LocatedError)) {
          current = undefined;
          scratch?.abandon();
        }
        throw error;
      }
    },
    close: async () => scratch?.close(),
  };
}
