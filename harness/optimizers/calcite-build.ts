/** Builds the Calcite adapter into a cache folder on first use, and gives the command that runs it. */
import { exec } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, stat, utimes } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { InputError } from "../../spec/model/errors.js";
import { killGuarded, spawnGuarded } from "./child.js";
import { packageFile } from "../io/package-root.js";

const DEFAULT_VERSION = "1.42.0";
const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 15 * HEARTBEAT_MS;
const LOG_LINES = 12;
/** Quick to start and small: queries are tiny, and several adapters may run at once. */
const JVM_FLAGS = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xss8m", "-Xmx1g", "-Duser.timezone=UTC"];

function cacheFolder(): string {
  const { RELCHECK_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(RELCHECK_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "relcheck"));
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

async function requireTool(tool: string, remedy: string): Promise<void> {
  try {
    await promisify(exec)(`${tool} -version`);
  } catch {
    throw new InputError(`the calcite adapter needs ${tool}, which does not run here`, {}, remedy);
  }
}

async function runMaven(folder: string, version: string): Promise<void> {
  const maven = spawnGuarded(`mvn --batch-mode --quiet -Dcalcite.version=${version} compile`, folder);
  let log = "";
  for (const output of [maven.stdout, maven.stderr]) output?.on("data", (chunk: Buffer) => (log += chunk));
  const status = await new Promise((done) => maven.on("exit", done).on("error", done));
  if (status !== 0) await sleep(100);
  killGuarded(maven);
  if (status === 0) return;
  const start = log.trim().split("\n").slice(0, LOG_LINES).join("\n");
  throw new InputError(`Maven could not build the calcite adapter for Calcite ${version}:\n${start}`);
}

/** Builds aside and renames, so that `target` is whole if it exists, even if two builds should race. */
async function build(project: string, target: string, version: string): Promise<void> {
  await requireTool("mvn", "Install Maven 3.6.3 or later, which builds the adapter once");
  process.stderr.write(`Building the calcite adapter for Calcite ${version} into ${target}\n`);
  const scratch = await mkdtemp(join(`${target}.lock`, "build-"));
  for (const part of ["pom.xml", "src"])
    await cp(join(project, part), join(scratch, part), { recursive: true });
  await runMaven(scratch, version);
  await rename(join(scratch, "target"), target).catch((error: unknown) => {
    if (!existsSync(target)) throw error;
  });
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

/** The classes and jars of the adapter, built if need be. */
export async function calciteClasspath(version: string = DEFAULT_VERSION): Promise<string[]> {
  if (!/^\d[\w.-]*$/.test(version)) {
    throw new InputError(`RELCHECK_CALCITE_VERSION is "${version}"`, {}, `Give one like ${DEFAULT_VERSION}`);
  }
  const project = packageFile("adapters/calcite");
  const cache = cacheFolder();
  const target = join(cache, `calcite-${version}-${await sourceDigest(project)}`);
  try {
    await mkdir(cache, { recursive: true });
    await makeOnce(target, () => build(project, target, version));
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const remedy = "Name a folder that can be written in RELCHECK_CACHE";
    throw new InputError(`the calcite adapter cannot be built in ${cache} (${error.message})`, {}, remedy);
  }
  return [join(target, "classes"), join(target, "dependency", "*")];
}

export async function calciteCommand(): Promise<string[]> {
  const { RELCHECK_CALCITE_VERSION, RELCHECK_CALCITE_CLASSPATH } = process.env;
  const version = RELCHECK_CALCITE_VERSION || DEFAULT_VERSION;
  await requireTool("java", "Install a JDK, version 11 or later, and put it on the PATH");
  // The user's classes come first, so that a patched copy of one of Calcite's replaces it.
  const classpath = [RELCHECK_CALCITE_CLASSPATH, ...(await calciteClasspath(version))].filter(Boolean);
  const named = `-Drelcheck.calcite.version=${version}`;
  return ["java", ...JVM_FLAGS, named, "-cp", classpath.join(delimiter), "relcheck.Adapter"];
}
