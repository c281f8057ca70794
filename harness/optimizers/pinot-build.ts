/** Compiles the Pinot adapter against the user's Pinot on first use, and gives the command that runs it. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdtemp, rename, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { InputError } from "../../spec/model/errors.js";
import { packageFile } from "../io/package-root.js";
import { cachedBuild, JVM_FLAGS } from "./java-cache.js";

const VARIABLE = "RELCHECK_PINOT_CLASSPATH";
const WHAT_TO_SET =
  `Set ${VARIABLE} to the jars and class folders of Pinot 1.5 or later: pinot-query-runtime and all that it ` +
  `depends on, separated by "${delimiter}". For a binary release that is "apache-pinot-VERSION-bin/lib/*"`;
const JDK_TO_SET = "Set JAVA_HOME to the JDK that builds your Pinot";
const QUOTED_ERRORS = 3;
const HOSTS_FILE = "hosts";
const PINOT_FLAGS = [
  // Pinot's buffers reach into these packages.
  ...["java.nio", "sun.nio.ch", "java.lang", "java.util", "java.lang.reflect", "jdk.internal.misc"].map(
    (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
  ),
  "-Dlog4j2.level=OFF",
  "-Dfile.encoding=UTF-8",
];

function jdkTool(name: string): string {
  return process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", name) : name;
}

/** The files and folders that the variable names, with `folder/*` as its jars. */
function pinotClasspath(): string[] {
  const written = (process.env[VARIABLE] ?? "").split(delimiter).filter((entry) => entry.trim() !== "");
  if (written.length === 0)
    throw new InputError(
      `the pinot adapter uses your own Pinot, and ${VARIABLE} is not set`,
      {},
      WHAT_TO_SET,
    );
  const found = written.flatMap((entry) => {
    const path = resolve(entry.trim());
    if (basename(path) !== "*") return existsSync(path) ? [path] : [];
    const folder = dirname(path);
    const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
    return names
      .filter((name) => /\.jar$/i.test(name))
      .sort()
      .map((name) => join(folder, name));
  });
  if (found.length === 0)
    throw new InputError(`${VARIABLE} names no jar or folder that exists: ${written[0]}`, {}, WHAT_TO_SET);
  return found;
}

/** When the entry last changed. A developer's class folders change with every build of Pinot. */
function stampOf(entry: string): number {
  const stats = statSync(entry);
  if (!stats.isDirectory()) return stats.mtimeMs;
  const classes = join(entry, "org", "apache", "pinot");
  const names = existsSync(classes) ? readdirSync(classes, { recursive: true, encoding: "utf8" }) : [];
  return names.reduce((latest, name) => Math.max(latest, statSync(join(classes, name)).mtimeMs), 0);
}

function sourceFiles(): string[] {
  const folder = packageFile("adapters/pinot/src/relcheck/pinot");
  return readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
}

/** Says why javac failed, and what to set. */
function unfit({ code, stderr = "" }: { readonly code?: unknown; readonly stderr?: string }): InputError {
  if (typeof code === "string")
    return new InputError(
      `the pinot adapter needs ${jdkTool("javac")}, which does not run here`,
      {},
      JDK_TO_SET,
    );
  const needed = /class file has wrong version (\d+)/.exec(stderr);
  if (needed) {
    // Java 1 wrote class files of version 45.
    const release = Number(needed[1]) - 44;
    return new InputError(`the Pinot in ${VARIABLE} needs Java ${release} or later`, {}, JDK_TO_SET);
  }
  const missing = [...stderr.matchAll(/package (\S+) does not exist/g)].map(([, name]) => name);
  if (missing.length > 0) {
    const example = missing.find((name) => name.startsWith("org.apache.pinot.query")) ?? missing[0];
    return new InputError(`${VARIABLE} lacks the package ${example}`, {}, WHAT_TO_SET);
  }
  const errors = stderr
    .split(/^(?=\S.*: error: )/m)
    .slice(0, QUOTED_ERRORS)
    .join("")
    .trim();
  return new InputError(
    `the pinot adapter does not fit the Pinot in ${VARIABLE}:\n${errors}`,
    {},
    WHAT_TO_SET,
  );
}

async function compile(classpath: readonly string[], target: string): Promise<void> {
  const scratch = await mkdtemp(join(`${target}.lock`, "build-"));
  const flags = [
    "-J-XX:TieredStopAtLevel=1",
    "-J-Duser.language=en",
    "-proc:none",
    "-nowarn",
    "-encoding",
    "UTF-8",
  ];
  const paths = ["-d", scratch, "-cp", classpath.join(delimiter)];
  await promisify(execFile)(jdkTool("javac"), [...flags, ...paths, ...sourceFiles()]).catch(
    (error: Error) => {
      throw unfit(error as Parameters<typeof unfit>[0]);
    },
  );
  // Pinot looks up the host's name, and if that fails it opens a socket to a public address.
  await writeFile(join(scratch, HOSTS_FILE), `127.0.0.1 localhost ${hostname()}\n`);
  await rename(scratch, target).catch((error: unknown) => {
    if (!existsSync(target)) throw error;
  });
}

export async function pinotCommand(): Promise<string[]> {
  const classpath = pinotClasspath();
  const digest = createHash("sha256");
  digest.update(JSON.stringify([hostname(), jdkTool("javac"), classpath, classpath.map(stampOf)]));
  for (const source of sourceFiles()) digest.update(readFileSync(source));
  const name = `pinot-${digest.digest("hex").slice(0, 12)}`;
  const built = await cachedBuild("pinot", name, (folder) => compile(classpath, folder));
  return [
    jdkTool("java"),
    ...JVM_FLAGS,
    ...PINOT_FLAGS,
    `-Djdk.net.hosts.file=${join(built, HOSTS_FILE)}`,
    "-cp",
    [built, ...classpath].join(delimiter),
    "relcheck.pinot.Adapter",
  ];
}
