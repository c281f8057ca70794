/** Today's code beside the first release, each run with default options, in turns. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { equivOf, relcheckIn, resultsOf, scratchFile } from "./commands.js";
import { median, report, type Measured } from "./measure.js";
import { LIMIT_PAIR } from "./samples.js";

const RELEASE = "cd36cda";
const SEEDS = ["1", "2"];
const WRONG_PAIRS = [
  "pairs/reports.jsonl",
  "pairs/hard.jsonl",
  "pairs/placement.jsonl",
  "calcite/history.jsonl",
];

/** Builds it from this repository's history the first time. */
function releaseFolder(): string {
  const folder = join("build", RELEASE);
  if (existsSync(join(folder, "dist"))) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const input = execFileSync("git", ["archive", RELEASE], { maxBuffer: 2 ** 30 });
  execFileSync("tar", ["-x", "-C", folder], { input });
  execFileSync("npm", ["ci", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
  return folder;
}

/** For each seed, a run of each. */
function sideBySide(...args: string[]): Record<"today" | "released", Measured>[] {
  return SEEDS.map((seed) => ({
    released: relcheckIn(releaseFolder(), ...args, "--seed", seed),
    today: relcheckIn(".", ...args, "--seed", seed),
  }));
}

function reportCpu(label: string, ...args: string[]): Record<"today" | "released", Measured>[] {
  const runs = sideBySide(...args);
  const [today, released] = (["today", "released"] as const).map(
    (build) => runs.reduce((sum, run) => sum + run[build].cpuSeconds, 0) / runs.length,
  );
  report(
    `${label}, against ${RELEASE}`,
    released / today,
    `${today.toFixed(1)} against ${released.toFixed(1)} CPU-seconds`,
  );
  return runs;
}

export function timeToWitness(corpus: string): void {
  const lines = WRONG_PAIRS.map((file) => readFileSync(join(corpus, file), "utf8").trim()).join("\n");
  const schema = join(corpus, "calcite/catalog.sql");
  const times = sideBySide(
    "equiv",
    "--pairs",
    scratchFile("wrong.jsonl", lines),
    "--schema",
    schema,
    "--jobs",
    "1",
  ).flatMap((run) => {
    const [today, released] = [resultsOf(run.today), resultsOf(run.released)];
    return today.flatMap(({ verdict, ms }, at) =>
      verdict === "refuted" && released[at].verdict === "refuted" ? [[ms, released[at].ms]] : [],
    );
  });
  const [today, released] = [0, 1].map((build) => median(times.map((pair) => pair[build])));
  report(
    `Median time to a witness, against ${RELEASE}`,
    released / today,
    `${today.toFixed(1)} against ${released.toFixed(1)} ms, over ${times.length / SEEDS.length} pairs`,
  );
}

export function fuzzing(): void {
  reportCpu("fuzz, 1,000 queries", "fuzz", "--queries", "1000");
}

export function fuzzingDuckdb(): void {
  reportCpu("fuzz --adapter duckdb, 400 queries", "fuzz", "--adapter", "duckdb", "--queries", "400");
}

export function limit(): void {
  const runs = reportCpu("LIMIT 1000 and LIMIT 999", ...equivOf(LIMIT_PAIR));
  if (runs.some(({ today }) => resultsOf(today)[0].verdict !== "refuted"))
    throw new Error("the LIMIT pair was not refuted");
}
