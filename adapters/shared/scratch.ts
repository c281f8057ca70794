/** The one database that an adapter makes on the user's server, works in, and removes. */
import { randomBytes } from "node:crypto";
import { messageOf } from "./serve.js";

export const CONNECT_TIMEOUT_MS = 10_000;

export interface ScratchServer<Link> {
  /** Makes the database anew, and connects to it. Calls `creating` just before it may come to exist. */
  enter(database: string, creating: () => void): Promise<Link>;
  /** Ends the database's sessions, even in the middle of a query, and drops it if it exists. */
  remove(database: string): Promise<void>;
}

export class Scratch<Link> {
  private readonly name = `relcheck_${randomBytes(8).toString("hex")}`;
  private entered?: Promise<Link>;
  private mayExist = false;
  private closed = false;

  constructor(private readonly server: ScratchServer<Link>) {}

  /** The present connection, or a new one to an empty database. */
  async link(): Promise<Link> {
    if (this.closed) throw new Error("the adapter is closing");
    try {
      return await (this.entered ??= this.enter());
    } catch (error) {
      this.entered = undefined;
      throw new Error(`no scratch database could be made on the server: ${messageOf(error)}`, {
        cause: error,
      });
    }
  }

  /** After a failure, the state of the session is unknown. The next request starts afresh. */
  abandon(): void {
    this.entered = undefined;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.entered?.catch(() => {});
    try {
      if (this.mayExist) await this.server.remove(this.name);
    } catch (error) {
      throw new Error(`the database ${this.name} may be left on the server: ${messageOf(error)}`, {
        cause: error,
      });
    }
  }

  private async enter(): Promise<Link> {
    if (this.mayExist) await this.server.remove(this.name);
    return this.server.enter(this.name, () => (this.mayExist = true));
  }
}
