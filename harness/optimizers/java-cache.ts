/** The folder in which the Java adapters are built on first use. */
import { existsSync } from "node:fs";
import { mkdir, rm, stat, utimes } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../spec/model/errors.js";

const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 15 * HEARTBEAT_MS;
/** Quick to start and small: queries are tiny, and several adapters may run at once. */
export const JVM_FLAGS = [
  "-XX:+UseSerialGC",
  "-XX:TieredStopAtLevel=1",
  "-Xss8m",
  "-Xmx1g",
  "-Duser.timezone=UTC",
];

function cacheFolder(): string {
  const { RELCHECK_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(RELCHECK_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "relcheck"));
}

/** Runs `make` unless `target` exists or another process makes it meanwhile. Two Mavens would share downloads. */
async function makeOnce(target: string, make: () => Promise<void>): Promise<void> {
  const lock = `${target}.lock`;
  const unlock = (): Promise<void> => rm(lock, { recursive: true, force: true });
  while (!existsSync(target)) {
    // A recursive mkdir returns a path only to the caller that made the folder.
    if ((await mkdir(lock, { recursive: true })) === undefined) {
      const touched = (await stat(lock).catch(() => undefined))?.mtimeMs ?? Date.now();
      await (Date.now() - touched > ABANDONED_MS ? unlock() : sleep(HEARTBEAT_MS / 4));
      continue;
    }
    const heartbeat = setInterval(() => utimes(lock, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
    try {
      if (!existsSync(target)) await make();
    } finally {
      clearInterval(heartbeat);
      await unlock();
    }
  }
}

/** The folder `name` of the cache, which `make` creates if need be. It may work in `${folder}.lock`. */
export async function cachedBuild(
  adapter: string,
  name: string,
  make: (folder: string) => Promise<void>,
): Promise<string> {
  const cache = cacheFolder();
  const target = join(cache, name);
  try {
    await mkdir(cache, { recursive: true });
    await makeOnce(target, () => make(target));
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const remedy = "Name a folder that can be written in RELCHECK_CACHE";
    throw new InputError(`the ${adapter} adapter cannot be built in ${cache} (${error.message})`, {}, remedy);
  }
  return target;
}
