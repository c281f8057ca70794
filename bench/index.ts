/** `npm run bench -- CORPUS [PART…]`. Every figure is a ratio of two things measured in this run. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readCalciteXml } from "../harness/cases/calcite-xml.js";
import type { PairCase } from "../harness/cases/case.js";
import { loadPair } from "../harness/cases/load-pair.js";
import { tuneCompiler } from "../harness/app/run/compiler.js";
import { LocatedError } from "../spec/model/errors.js";
import type { Report } from "../spec/model/verdict.js";
import { loadSqlParser } from "../spec/readers/sql/index.js";
import { geometricMean, measureNode, median, type Measured } from "./measure.js";
import { throughputOf, type Throughput } from "./throughput.js";

const SCHEMA = `CREATE TABLE store (id INT PRIMARY KEY, region INT);
CREATE TABLE item (id INT PRIMARY KEY, price INT);
CREATE TABLE sale (store_id INT, item_id INT, units INT);`;
const JOINED = "FROM sale s JOIN store t ON t.id = s.store_id JOIN item i ON i.id = s.item_id";
const JOIN_PAIR = {
  left: `SELECT t.region, SUM(s.units * i.price) ${JOINED} GROUP BY t.region`,
  right: `SELECT region, SUM(total) FROM (SELECT t.region, i.id, SUM(s.units) * MAX(i.price) AS total ${JOINED} GROUP BY t.region, i.id) p GROUP BY region`,
};
const EASY_PAIR = { left: "SELECT DISTINCT store_id FROM sale", right: "SELECT store_id FROM sale" };
const START_LIBRARIES = `const [{ default: sql }, pg] = await Promise.all([import("sql.js"), import("libpg-query")]); await Promise.all([sql(), pg.loadModule()]);`;
const START_RUNS = 9;

const [corpus, ...chosen] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "relcheck-bench-"));

function scratchFile(name: string, text: string): string {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

function relcheck(...args: string[]): Measured {
  return measureNode(["bin/relcheck.js", ...args, "--format", "json", "--out", join(scratch, "out")]);
}

function resultsOf({ stdout }: Measured): Report["results"] {
  return (JSON.parse(stdout) as Report).results;
}

function report(label: string, ratio: number, detail: string): void {
  console.log(`${label.padEnd(52)}${`${ratio.toFixed(2)}x`.padStart(8)}  ${detail}`);
}

function reportThroughput(label: string, measured: readonly Throughput[]): void {
  const [executor, baseline] = [
    geometricMean(measured.map((m) => m.executor)),
    geometricMean(measured.map((m) => m.baseline)),
  ];
  const rows = measured.reduce((sum, { meanRows }) => sum + meanRows, 0) / measured.length;
  report(
    label,
    executor / baseline,
    `${executor.toFixed(0)} against ${baseline.toFixed(0)} databases per CPU-second, of ${rows.toFixed(1)} rows on average`,
  );
}

async function throughput(): Promise<void> {
  // As on a worker thread. `npm run bench` passes the one flag that a running thread cannot take.
  tuneCompiler();
  await loadSqlParser();
  const [xml, schema] = ["RelOptRulesTest.xml", "catalog.sql"].map((name) => ({
    text: readFileSync(join(corpus, "calcite", name), "utf8"),
  }));
  const measure = async (testCase: PairCase, databases?: number): Promise<Throughput[]> => {
    try {
      return [(await throughputOf(loadPair(testCase), databases)) ?? []].flat();
    } catch (error) {
      if (error instanceof LocatedError) return [];
      throw error;
    }
  };
  const measured: Throughput[] = [];
  for (const testCase of readCalciteXml(xml, schema, { sql: false })) {
    if (testCase.kind === "pair") measured.push(...(await measure(testCase)));
  }
  reportThroughput(`Search against sql.js, ${measured.length} passing Calcite pairs`, measured);
  const [left, right] = [{ text: JOIN_PAIR.left }, { text: JOIN_PAIR.right }];
  const joined: PairCase = { kind: "pair", id: "join", schema: { text: SCHEMA }, left, right };
  // One case at the default budget is short enough for compiling it to dominate.
  reportThroughput("Three-table join, default budget", await measure(joined));
  reportThroughput("Three-table join, 1,000,000 databases", await measure(joined, 1_000_000));
}

function jobs(): void {
  const audit = [
    "audit",
    join(corpus, "calcite/RelOptRulesTest.xml"),
    "--schema",
    join(corpus, "calcite/catalog.sql"),
  ];
  const [one, two] = ["1", "2"].map((count) => relcheck(...audit, "--jobs", count));
  const untimed = (run: Measured): unknown => resultsOf(run).map((result) => ({ ...result, ms: 0 }));
  const identical = isDeepStrictEqual(untimed(one), untimed(two));
  report(
    "Calcite audit, --jobs 2 against --jobs 1",
    one.seconds / two.seconds,
    `${two.seconds.toFixed(1)} s against ${one.seconds.toFixed(1)} s; results ${identical ? "identical" : "DIFFER"}`,
  );
  if (!identical) process.exitCode = 1;
}

function startUp(): void {
  const args = [
    "equiv",
    scratchFile("left.sql", EASY_PAIR.left),
    scratchFile("right.sql", EASY_PAIR.right),
    "--schema",
    scratchFile("schema.sql", SCHEMA),
  ];
  const runs = Array.from({ length: START_RUNS }, () => [
    relcheck(...args),
    measureNode(["--input-type=module", "-e", START_LIBRARIES]),
  ]);
  const [ours, libraries] = [0, 1].map((side) => median(runs.map((run) => run[side].seconds)));
  const verdict = resultsOf(runs[0][0])[0].verdict;
  report(
    "Start to witness, against starting the libraries",
    ours / libraries,
    `${ours.toFixed(3)} s against ${libraries.toFixed(3)} s; ${verdict}`,
  );

  // V8's coverage lists every script that a process loaded.
  const coverage = join(scratch, "coverage");
  measureNode(["bin/relcheck.js", "--help"], { NODE_V8_COVERAGE: coverage });
  const loaded = readdirSync(coverage).some((name) =>
    /node_modules\/(sql\.js|libpg-query)\//.test(readFileSync(join(coverage, name), "utf8")),
  );
  console.log(`--help loads ${loaded ? "sql.js or libpg-query" : "neither sql.js nor libpg-query"}`);
}

function scaling(): void {
  const pairsFile = (count: number): string => {
    const pair = (index: number): string =>
      JSON.stringify({
        id: `p${index}`,
        schema: SCHEMA,
        left: `${JOIN_PAIR.left} HAVING t.region <> ${index}`,
        right: `${JOIN_PAIR.right} HAVING region <> ${index}`,
      });
    return scratchFile(`${count}.jsonl`, Array.from({ length: count }, (_, index) => pair(index)).join("\n"));
  };
  const memory = (label: string, few: Measured, many: Measured): void =>
    report(
      label,
      many.peakMegabytes / few.peakMegabytes,
      `${many.peakMegabytes.toFixed(0)} MB against ${few.peakMegabytes.toFixed(0)} MB`,
    );
  const [few, many] = [40, 400].map((count) => relcheck("equiv", "--pairs", pairsFile(count)));
  report(
    "400 cases against 40, time",
    many.seconds / few.seconds,
    `${many.seconds.toFixed(1)} s against ${few.seconds.toFixed(1)} s`,
  );
  memory("400 cases against 40, peak memory", few, many);
  const [short, long] = ["500000", "5000000"].map((count) =>
    relcheck("equiv", "--pairs", pairsFile(1), "--databases", count),
  );
  memory("5,000,000 databases against 500,000, peak memory", short, long);
}

function timeToWitness(): void {
  for (const file of [
    "pairs/reports.jsonl",
    "pairs/hard.jsonl",
    "pairs/placement.jsonl",
    "calcite/history.jsonl",
  ]) {
    const refuted = resultsOf(relcheck("equiv", "--pairs", join(corpus, file), "--jobs", "1")).filter(
      ({ verdict }) => verdict === "refuted",
    );
    const [ms, databases] = [
      median(refuted.map((result) => result.ms)),
      median(refuted.map((result) => result.databases)),
    ];
    console.log(
      `Median time to a shrunk counterexample, ${file}: ${ms.toFixed(0)} ms, at database ${databases}`,
    );
  }
}

const PARTS: Readonly<Record<string, () => void | Promise<void>>> = {
  throughput,
  jobs,
  "start-up": startUp,
  scaling,
  witness: timeToWitness,
};

try {
  if (corpus === undefined || chosen.some((name) => !Object.hasOwn(PARTS, name))) {
    console.error(`usage: npm run bench -- CORPUS [${Object.keys(PARTS).join("] [")}]`);
    process.exitCode = 2;
  } else {
    console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
    for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) await PARTS[name]();
  }
} finally {
  rmSync(scratch, { recursive: true });
}
