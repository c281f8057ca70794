/** Runs relcheck on the upstream corpus, prints the counts, and fails if one has fallen. */
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { format } from "prettier";
import { CHECKS } from "./corpus/checks.js";
import { raised, shortfalls, type Floor, type Floors } from "./corpus/floors.js";

const FLOORS_FILE = fileURLToPath(new URL("corpus-floors.json", import.meta.url));

interface Options {
  readonly only?: readonly string[];
  readonly record?: boolean;
}

async function run(corpus: string, { only = Object.keys(CHECKS), record }: Options): Promise<boolean> {
  const missing = ["calcite", "pinot", "pairs", "tpc"].find((folder) => !existsSync(join(corpus, folder)));
  if (missing) throw new Error(`${corpus} has no folder ${missing}. Name the folder that holds the corpus`);
  const recorded = JSON.parse(readFileSync(FLOORS_FILE, "utf8")) as Floors;
  const floors: Record<string, Floor> = { ...recorded.floors };
  const scratch = mkdtempSync(join(tmpdir(), "relcheck-corpus-"));
  let holds = true;
  try {
    for (const name of only) {
      for (const measure of await CHECKS[name]({ corpus, scratch })) {
        if (record) floors[measure.name] = raised(measure, floors[measure.name]);
        const failures = shortfalls(measure, floors[measure.name]);
        const mark = failures.length === 0 ? "ok  " : "FAIL";
        console.log(
          `${mark} ${measure.name.padEnd(35)} ${String(measure.count).padStart(4)} ${measure.summary}`,
        );
        for (const failure of failures) console.log(`       ${failure}`);
        holds &&= failures.length === 0;
      }
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  if (record) {
    const text = JSON.stringify({ ...recorded, floors }, undefined, 2);
    writeFileSync(FLOORS_FILE, await format(text, { parser: "json", printWidth: 110 }));
  }
  return holds;
}

const program = new Command("npm run corpus --")
  .argument("<corpus>", "the folder that holds calcite/, pinot/, pairs/ and tpc/")
  .addOption(new Option("--only <checks...>", "run only these").choices(Object.keys(CHECKS)))
  .option("--record", "raise the floors to this run's counts, and accept its findings as examined")
  .parse();
try {
  process.exitCode = (await run(program.args[0], program.opts<Options>())) ? 0 : 1;
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
