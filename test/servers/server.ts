/** What the database servers of the tests share: a temporary folder, a port on loopback, and a sure end. */
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { killGuarded, spawnGuarded } from "../../harness/optimizers/child.js";

export const LOOPBACK = "127.0.0.1";
const START_MS = 100_000;

export interface Server {
  readonly url: string;
  readonly password: string;
  stop(): Promise<void>;
}

export interface Place {
  readonly folder: string;
  readonly port: number;
  readonly password: string;
}

interface Recipe {
  readonly url: string;
  readonly initialize: readonly string[];
  readonly serve: readonly string[];
  /** Rejects until the server takes connections. */
  probe(url: string): Promise<void>;
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, LOOPBACK);
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await new Promise((resolve) => listener.close(resolve));
  return port;
}

/** The server ends with this process, even if `stop` is never called. */
export async function startServer(recipeAt: (place: Place) => Recipe): Promise<Server> {
  const folder = mkdtempSync(join(tmpdir(), "relcheck-server-"));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  const password = randomBytes(12).toString("hex");
  const { url, initialize, serve, probe } = recipeAt({ folder, password, port: await freePort() });
  const made = spawnSync(initialize[0], initialize.slice(1), { cwd: folder, encoding: "utf8" });
  if (made.status !== 0) {
    remove();
    throw new Error(`${initialize.join(" ")} failed: ${made.error?.message ?? made.stderr}`);
  }

  const child = spawnGuarded(serve, folder);
  const exit = once(child, "exit");
  let log = "";
  for (const pipe of [child.stdout, child.stderr])
    pipe?.on("data", (text) => (log = (log + text).slice(-4000)));
  const stop = async () => {
    killGuarded(child);
    await exit;
    remove();
  };
  for (const deadline = Date.now() + START_MS; ; await sleep(100)) {
    try {
      await probe(url);
      return { url, password, stop };
    } catch (error) {
      if (child.exitCode === null && Date.now() < deadline) continue;
      await stop();
      throw new Error(`the server did not start:\n${log}`, { cause: error });
    }
  }
}
