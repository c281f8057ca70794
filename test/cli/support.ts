import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { main } from "../../harness/app/cli/main.js";
import type { Report } from "../../spec/model/verdict.js";

export const SCHEMA =
  "CREATE TABLE t (a INTEGER, b INTEGER NOT NULL);\nCREATE TABLE u (a INTEGER, c VARCHAR(10));\n";
export const QUICK = ["--jobs", "1", "--databases", "100"];

export const SOUND = { left: "SELECT COUNT(b) FROM t", right: "SELECT COUNT(*) FROM t" };
export const UNSOUND = { left: "SELECT COUNT(a) FROM t", right: "SELECT COUNT(*) FROM t" };

/** Runs each test of the suite in an empty folder of its own. */
export function inScratchFolder(): void {
  const home = process.cwd();
  let folder: string;
  beforeEach(() => process.chdir((folder = realpathSync(mkdtempSync(join(tmpdir(), "relcheck-"))))));
  afterEach(() => {
    process.chdir(home);
    rmSync(folder, { recursive: true, force: true });
  });
}

export function write(path: string, content: string | Buffer | object): string {
  mkdirSync(dirname(path), { recursive: true });
  const plain = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(path, plain ? content : `${JSON.stringify(content, null, 2)}\n`);
  return path;
}

export const read = (path: string) => readFileSync(path, "utf8");

export function writePairs(pairs: object[], path = "pairs.jsonl"): string {
  return write(path, pairs.map((pair) => `${JSON.stringify({ schema: SCHEMA, ...pair })}\n`).join(""));
}

const PACKAGES: Record<string, string> = {
  relcheck: new URL("../../harness/index.ts", import.meta.url).href,
  "relcheck/arbitraries": new URL("../../harness/arbitraries.ts", import.meta.url).href,
};

/** Imports a user's module, with the package's name standing for its sources. */
export function importAsUser(code: string) {
  const located = (_: string, name: string) => `from "${PACKAGES[name] ?? import.meta.resolve(name)}"`;
  const file = write("example.mjs", code.replace(/from "([^"]+)"/g, located));
  return import(pathToFileURL(resolve(file)).href);
}

export interface Surroundings {
  env?: Record<string, string>;
  stdin?: string | Buffer;
  terminal?: boolean;
  signal?: AbortSignal;
}

export async function relcheck(
  argv: string[],
  { env = {}, stdin = "", terminal, signal }: Surroundings = {},
) {
  const printed = { stdout: "", stderr: "" };
  const output = (name: "stdout" | "stderr") => ({
    write: (text: string) => (printed[name] += text),
    isTTY: terminal,
  });
  const status = await main(argv, {
    env,
    stdin: () => [Buffer.from(stdin)],
    stdout: output("stdout"),
    stderr: output("stderr"),
    interruption: () => signal ?? new AbortController().signal,
  });
  return { status, ...printed };
}

/** Runs a checking command with a small budget, and reads its JSON. */
export async function check(argv: string[], surroundings?: Surroundings) {
  const [command, ...rest] = argv;
  const ran = await relcheck(
    [command, ...(command === "merge" ? [] : QUICK), "--format", "json", ...rest],
    surroundings,
  );
  if (ran.stdout === "") throw new Error(`exit ${ran.status}: ${ran.stderr}`);
  const report = JSON.parse(ran.stdout) as Report;
  return {
    ...ran,
    report,
    results: report.results,
    verdicts: report.results.map((result) => result.verdict),
  };
}
