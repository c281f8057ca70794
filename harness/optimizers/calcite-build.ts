/** Builds the Calcite adapter into a cache folder on first use, and gives the command that runs it. */
import { exec } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdtemp, readdir, readFile, rename } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { InputError } from "../../spec/model/errors.js";
import { cachedBuild, JVM_FLAGS } from "./java-cache.js";
import { killGuarded, spawnGuarded } from "./child.js";
import { packageFile } from "../io/package-root.js";

const DEFAULT_VERSION = "1.42.0";
const LOG_LINES = 12;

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

/** The classes and jars of the adapter, built if need be. */
export async function calciteClasspath(version: string = DEFAULT_VERSION): Promise<string[]> {
  if (!/^\d[\w.-]*$/.test(version)) {
    throw new InputError(`RELCHECK_CALCITE_VERSION is "${version}"`, {}, `Give one like ${DEFAULT_VERSION}`);
  }
  const project = packageFile("adapters/calcite");
  const name = `calcite-${version}-${await sourceDigest(project)}`;
  const target = await cachedBuild("calcite", name, (folder) => build(project, folder, version));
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
