/** The commands that start adapters. */
import { createRequire } from "node:module";
import { extname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError } from "../../spec/model/errors.js";
import { calciteCommand } from "./calcite-build.js";
import type { Command } from "./child.js";
import { pinotCommand } from "./pinot-build.js";
import { packageFile } from "../io/package-root.js";

type Launch = Omit<Command, "label">;

/** DuckDB's planner spends a fifth of its time in malloc. This has glibc keep what is freed at hand. */
const QUICK_MALLOC = {
  GLIBC_TUNABLES: [
    "tcache_count=4000",
    "mxfast=0",
    "top_pad=16777216",
    "trim_threshold=268435456",
    "hugetlb=1",
  ]
    .map((setting) => `glibc.malloc.${setting}`)
    .join(":"),
};

async function calcite(flags: readonly string[]): Promise<Launch> {
  return { run: [...(await calciteCommand()), ...flags] };
}

/** An adapter written in TypeScript, by its folder. */
function nodeAdapter(folder: string): Launch {
  const extension = extname(import.meta.url);
  const main = fileURLToPath(new URL(`../../adapters/${folder}/main${extension}`, import.meta.url));
  if (extension !== ".ts") return { run: [process.execPath, main] };
  // Where this file runs from its source, the adapter needs the same loader, whatever the current folder.
  const loader = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  return { run: [process.execPath, "--import", loader, main] };
}

function pythonAdapter(folder: string, oldest: string): Launch {
  return {
    run: [process.env.RELCHECK_PYTHON || "python3", "-B", packageFile(`adapters/${folder}/adapter.py`)],
    remedy: `Install Python ${oldest} or later, or name an interpreter in RELCHECK_PYTHON`,
  };
}

async function pinot(flags: readonly string[]): Promise<Launch> {
  return {
    run: [...(await pinotCommand()), ...flags],
    remedy: "Set JAVA_HOME to the JDK that builds your Pinot",
  };
}

const BUILT_IN: Readonly<Record<string, () => Launch | Promise<Launch>>> = {
  calcite: () => calcite([]),
  "calcite-engine": () => calcite(["--execute"]),
  datafusion: () => pythonAdapter("datafusion", "3.10"),
  doris: () => ({ ...nodeAdapter("doris"), cleansUp: true }),
  duckdb: () => ({ ...nodeAdapter("duckdb"), env: QUICK_MALLOC }),
  mysql: () => ({ ...nodeAdapter("mysql"), cleansUp: true }),
  pinot: () => pinot([]),
  "pinot-engine": () => pinot(["--execute"]),
  postgres: () => ({ ...nodeAdapter("postgres"), cleansUp: Boolean(process.env.RELCHECK_POSTGRES_URL) }),
  sqlglot: () => pythonAdapter("sqlglot", "3.9"),
};

export const ADAPTER_NAMES: readonly string[] = Object.keys(BUILT_IN);

export async function builtInCommand(name: string): Promise<Command> {
  if (!ADAPTER_NAMES.includes(name)) {
    const remedy = `Use one of ${ADAPTER_NAMES.join(", ")}, or start your own with --adapter-cmd`;
    throw new InputError(`there is no adapter named "${name}"`, {}, remedy);
  }
  return { label: `the ${name} adapter`, ...(await BUILT_IN[name]()) };
}

export function shellCommand(line: string): Command {
  if (line.trim() === "") throw new InputError("--adapter-cmd is empty", {}, "Give the command to run");
  return { label: `the adapter "${line}"`, run: line };
}
