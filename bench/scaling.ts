/** How time and memory grow: with threads, from start-up, with cases and with databases. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { equivOf, relcheck, resultsOf, scratch, scratchFile } from "./commands.js";
import { measureNode, median, report, type Measured } from "./measure.js";
import { EASY_PAIR, JOIN_PAIR, SCHEMA } from "./samples.js";

const START_LIBRARIES = `const [{ default: sql }, pg] = await Promise.all([import("sql.js"), import("libpg-query")]); await Promise.all([sql(), pg.loadModule()]);`;
const START_RUNS = 9;

export function jobs(corpus: string): void {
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

export function startUp(): void {
  const args = equivOf(EASY_PAIR);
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

export function scaling(): void {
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
