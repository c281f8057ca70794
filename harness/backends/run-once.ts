/** Runs one query on one database, without a search. For tests and benchmarks. */
import { openOracle } from "../../oracle/index.js";
import { executor } from "../../reference-impl/executor/index.js";
import type { Catalog } from "../../spec/model/catalog.js";
import type { Trial } from "../../spec/program/choices.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { prepare } from "../../spec/program/prepare/index.js";
import type { Database, Program } from "../../spec/program/program.js";
import type { Query } from "../../spec/model/query.js";
import type { Row } from "../../spec/model/values.js";
import { placer } from "../verifier/search/placement.js";
import { Workspace } from "../verifier/search/workspace.js";
import { Contest } from "../verifier/contest.js";
import { SAME } from "../verifier/judging/judgement.js";

const ONE_WORKER: Trial = { seed: 1, workers: 1 };

/** Rows of hashed tables move to their buckets' workers; others stay on theirs, modulo the number of workers. */
function placed(program: Program, catalog: Catalog, database: Database, trial: Trial): Workspace {
  const workspace = new Workspace(executor, catalog, program.dialect, [program], true);
  workspace.load(database, trial);
  placer(workspace, [program])();
  return workspace;
}

/** Throws RunAborted. */
export function runOnExecutor(
  query: Query,
  catalog: Catalog,
  dialect: Dialect,
  database: Database,
  trial = ONE_WORKER,
): { rows: Row[]; rowsShuffled: number } {
  const program = prepare(query, dialect);
  const executable = executor.compile(program, {
    tableRows: placed(program, catalog, database, trial).tableRows,
  });
  const rows = executable.run(trial).toList();
  return {
    rows: rows.map((row) => row.slice(0, program.output.length)),
    rowsShuffled: executable.rowsShuffled,
  };
}

export async function runOnOracle(
  query: Query,
  catalog: Catalog,
  dialect: Dialect,
  database: Database,
  trial = ONE_WORKER,
): Promise<Row[]> {
  const program = prepare(query, dialect);
  const session = (await openOracle()).session([program]);
  try {
    session.load(placed(program, catalog, database, trial).toDatabase());
    return session.run(0, trial).map((row) => row.slice(0, program.output.length));
  } finally {
    session.close();
  }
}

const ATTEMPTS_PER_SAMPLE = 30;

/** Small databases on which the query runs without error, those that exercise it most first. */
export function sampleDatabases(
  query: Query,
  catalog: Catalog,
  dialect: Dialect,
  seed: number,
  count: number,
): Database[] {
  const contest = new Contest(executor, { catalog, dialect, left: query }, { seed });
  const byInterest: Database[][] = [[], [], [], []];
  for (let attempt = 0; attempt < count * ATTEMPTS_PER_SAMPLE; attempt++) {
    contest.explorer.next();
    const ran = contest.run() === SAME;
    const novel = contest.explorer.observe(ran, contest.productive, contest.work);
    const list = byInterest[(novel ? 0 : 2) + (contest.productive ? 0 : 1)];
    if (ran && list.length < count && contest.workspace.rowCount <= 40)
      list.push(contest.workspace.toDatabase());
  }
  return byInterest.flat().slice(0, count);
}
