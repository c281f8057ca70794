/** Databases per CPU-second: a whole check as it ships, against the baseline on the same databases. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tuneCompiler } from "../harness/app/run/compiler.js";
import { checkPair } from "../harness/backends/index.js";
import type { PairCase } from "../harness/cases/case.js";
import { loadPair } from "../harness/cases/load-pair.js";
import { readPairs } from "../harness/cases/pairs.js";
import { Contest } from "../harness/verifier/contest.js";
import type { Pair } from "../harness/verifier/pair.js";
import { startSqlite, type Sqlite } from "../oracle/sqlite.js";
import { executor } from "../reference-impl/executor/index.js";
import { LocatedError } from "../spec/model/errors.js";
import type { Database } from "../spec/program/program.js";
import { loadSqlParser } from "../spec/readers/sql/index.js";
import { baselineRate } from "./baseline.js";
import { cpuSecondsNow, geometricMean, report } from "./measure.js";
import { JOIN_PAIR, SCHEMA } from "./samples.js";

const SEEDS = [1, 2, 3];
/** The baseline runs an evenly spaced sample of the search's databases, to keep the benchmark short. */
const BASELINE_DATABASES = 1500;

interface Throughput {
  readonly ours: number;
  readonly baseline: number;
  readonly meanRows: number;
}

/** Repeats the search outside any timing, to keep some of the databases that it compared. */
function sampleOf(contest: Contest, compared: number): Database[] {
  const samples: Database[] = [];
  const every = Math.ceil(compared / BASELINE_DATABASES);
  for (let count = 0, attempts = 0; count < compared && attempts < 10 * compared; attempts++) {
    contest.explorer.next();
    const same = contest.run().kind === "same";
    contest.explorer.observe(same, contest.productive, contest.work);
    if (same && ++count % every === 0) samples.push(contest.workspace.toDatabase());
  }
  return samples;
}

/** Undefined unless the pair passes and SQLite runs both of its texts. */
async function throughputOf(
  sqlite: Sqlite,
  testCase: PairCase,
  seed: number,
  databases?: number,
): Promise<Throughput | undefined> {
  let pair: Pair;
  try {
    pair = loadPair(testCase);
  } catch (error) {
    if (error instanceof LocatedError) return undefined;
    throw error;
  }
  if (pair.left.source !== "sql" || pair.right.source !== "sql") return undefined;
  const start = cpuSecondsNow();
  const checked = await checkPair(pair, { seed, databases });
  const seconds = cpuSecondsNow() - start;
  if (checked.verdict !== "passed") return undefined;

  const contest = new Contest(executor, pair, { seed });
  const samples = sampleOf(contest, checked.databases);
  const baseline = baselineRate(
    sqlite,
    contest.workspace,
    [testCase.left.text, testCase.right.text],
    samples,
  );
  const rows = samples
    .flatMap((database) => [...database.values()])
    .reduce((sum, { length }) => sum + length, 0);
  return baseline
    ? { ours: checked.databases / seconds, baseline, meanRows: rows / samples.length }
    : undefined;
}

function reportMean(label: (count: number) => string, all: readonly (Throughput | undefined)[]): void {
  const measured = all.filter((each) => each !== undefined);
  const mean = (key: keyof Throughput): number => geometricMean(measured.map((each) => each[key]));
  const rows = measured.reduce((sum, { meanRows }) => sum + meanRows, 0) / measured.length;
  report(
    label(measured.length),
    mean("ours") / mean("baseline"),
    `${mean("ours").toFixed(0)} against ${mean("baseline").toFixed(0)} databases per CPU-second, of ${rows.toFixed(1)} rows on average`,
  );
}

export async function throughput(corpus: string): Promise<void> {
  // As on a worker thread. `npm run bench` passes the one flag that a running thread cannot take.
  tuneCompiler();
  await loadSqlParser();
  const sqlite = await startSqlite();
  const folder = join(corpus, "pairs");
  const passing = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readPairs({ text: readFileSync(join(folder, name), "utf8") }))
    .filter(({ expect }) => expect === "passed");
  const measured: (Throughput | undefined)[] = [];
  for (const [at, testCase] of passing.entries())
    measured.push(await throughputOf(sqlite, testCase, SEEDS[at % SEEDS.length]));
  reportMean((count) => `Search against sql.js, ${count} passing SQL pairs`, measured);

  const [left, right] = [{ text: JOIN_PAIR.left }, { text: JOIN_PAIR.right }];
  const joined: PairCase = { kind: "pair", id: "join", schema: { text: SCHEMA }, left, right };
  for (const databases of [undefined, 1_000_000]) {
    const runs: (Throughput | undefined)[] = [];
    for (const seed of SEEDS) runs.push(await throughputOf(sqlite, joined, seed, databases));
    reportMean(() => `Three-table join, ${databases ? "1,000,000 databases" : "default budget"}`, runs);
  }
}
