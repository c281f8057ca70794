/** Builds the Calcite adapter into a cache folder on first use, and gives the command that runs it. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { InputError } from "../../spec/model/errors.js";
import { AdapterProcess } from "./child.js";
import { packageFile } from "./package-root.js";

const DEFAULT_VERSION = "1.42.0";
const BUILD_SECONDS = 900;
/** Quick to start and small: queries are tiny, and several adapters may run at once. */
const JVM_FLAGS = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xss8m", "-Xmx1g", "-Duser.timezone=UTC"];

function cacheFolder(): string {
  const { RELCHECK_CACHE, XDG_CACHE_HOME } = process.env;
  return RELCHECK_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "relcheck");
}

/** Changes with the adapter's source, so that an upgrade of relcheck never runs an old build. */
async function sourceDigest(project: string): Promise<string> {
  const sources = (await readdir(join(project, "src"), { recursive: true })).filter((name) =>
    name.endsWith(".java"),
  );
  const hash = createHash("sha256").update(await readFile(join(project, "pom.xml")));
  for (const name of sources.sort()) hash.update(await readFile(join(project, "src", name)));
  return hash.digest("hex").slice(0, 12);
}

async function requireTool(tool: string, flag: string, remedy: string): Promise<void> {
  try {
    await promisify(execFile)(tool, [flag]);
  } catch {
    throw new InputError(`the calcite adapter needs ${tool}, which does not run here`, {}, remedy);
  }
}
