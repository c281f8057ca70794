/** Databases per CPU-second: the search as it ships, against the same search with both sides on sql.js. */
import { Contest } from "../harness/verifier/contest.js";
import { decide } from "../harness/verifier/decide.js";
import type { Pair } from "../harness/verifier/pair.js";
import { search } from "../harness/verifier/pair-search.js";
import { Tally } from "../harness/verifier/tally.js";
import { openOracle } from "../oracle/index.js";
import { executor } from "../reference-impl/executor/index.js";
import { Rows } from "../spec/program/rows.js";
import type { Trial } from "../spec/program/choices.js";
import type { Database } from "../spec/program/program.js";
import { cpuSecondsOf } from "./measure.js";

const SEED = 1;
/** SQLite runs an evenly spaced sample of the search's databases, to keep the benchmark short. */
const BASELINE_DATABASES = 1000;

export interface Throughput {
  readonly executor: number;
  readonly baseline: number;
  readonly meanRows: number;
}

interface Recorded {
  readonly database: Database;
  readonly trial: Trial;
}

/** Repeats the search outside any timing, to keep the databases that it compared. */
function record(pair: Pair, attempts: number): { samples: Recorded[]; meanRows: number } {
  const contest = new Contest(executor, pair, { seed: SEED });
  const tally = new Tally(contest);
  const samples: Recorded[] = [];
  const every = Math.ceil(attempts / BASELINE_DATABASES);
  let rows = 0;
  while (tally.attempts < attempts) {
    contest.explorer.next();
    const compared = tally.count(contest.run());
    contest.explorer.observe(compared, contest.productive, contest.work);
    rows += contest.workspace.rowCount;
    if (compared && tally.databases % every === 0)
      samples.push({ database: contest.workspace.toDatabase(), trial: contest.workspace.trial });
  }
  return { samples, meanRows: rows / attempts };
}

/**
 * The executor's time covers compiling the plans, warming up, generating, running and comparing.
 * The baseline's covers only loading, running and comparing, with its statements already prepared.
 * Undefined for a pair that does not pass.
 */
export async function throughputOf(pair: Pair, databases?: number): Promise<Throughput | undefined> {
  let tally!: Tally;
  let contest!: Contest;
  let differs = false;
  const executorSeconds = cpuSecondsOf(() => {
    contest = new Contest(executor, pair, { seed: SEED });
    tally = new Tally(contest);
    differs = search(contest, tally, databases, () => undefined);
  });
  if (differs || decide({ tally, ending: { kind: "searched" } }).verdict !== "passed") return undefined;

  const { samples, meanRows } = record(pair, tally.attempts);
  const session = (await openOracle()).session(contest.programs);
  const { matcher, sequences } = contest.judge;
  const check = ({ database, trial }: Recorded): void => {
    session.load(database);
    const [left, right] = [0, 1]
      .map((side) => session.run(side, trial))
      .map((rows) => Rows.of(rows[0]?.length ?? 0, rows));
    matcher.permits(left, right, sequences.nth(right, 0, sequences.count(right)));
  };
  samples.slice(0, 5).forEach(check);
  const baselineSeconds = cpuSecondsOf(() => samples.forEach(check));
  session.close();
  return {
    executor: tally.databases / executorSeconds,
    baseline: samples.length / baselineSeconds,
    meanRows,
  };
}
