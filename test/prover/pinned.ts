/** Pins the symbolic rows to a concrete database, and compares what the formula then allows with the executor's answer. */
import { runOnExecutor, sampleDatabases } from "../../harness/backends/run-once.js";
import { executor } from "../../reference-impl/executor/index.js";
import { conjectureOf } from "../../harness/verifier/conjecture.js";
import { Contest } from "../../harness/verifier/contest.js";
import { BoundedDatabase } from "../../prover/databases/bounded.js";
import { startEncoding } from "../../prover/encoding.js";
import { outputCells } from "../../prover/plans/answers.js";
import { Cluster } from "../../prover/plans/cluster.js";
import { NO_CELLS } from "../../prover/plans/encoder.js";
import { countRows } from "../../prover/plans/relation.js";
import { NoProof, type Term } from "../../prover/smt/formula.js";
import { reachableFrom } from "../../prover/smt/script.js";
import { solve } from "../../prover/smt/solve.js";
import { openZ3, type Z3 } from "../../prover/smt/z3.js";
import { allSame, constant, same } from "../../prover/values/cells.js";
import { anyOf } from "../../prover/values/hazards.js";
import { planQuery } from "../../reference-impl/planner/index.js";
import { tableKey, type Catalog } from "../../spec/model/catalog.js";
import { DIALECTS, type Dialect, type DialectName } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import type { Query } from "../../spec/model/query.js";
import type { Row } from "../../spec/model/values.js";
import { RunAborted } from "../../spec/program/aborts.js";
import type { Database } from "../../spec/program/program.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

export interface Pinning {
  /** Databases on which the formula allows the executor's answer. */
  allowed: number;
  /** Those of them on which it allows no other. */
  exact: number;
  readonly problems: string[];
}

const MOST_ROWS = 4;
const EFFORT = 2_000_000;
/** Unknowns that pinning settles. */
const SETTLED = /^\w+\(\)(stored|null \d|present|worker)/;

const show = (data: unknown): string =>
  JSON.stringify(data, (_, value: unknown) =>
    typeof value === "bigint" ? `${value}n` : value instanceof Map ? [...value] : value,
  );

function compareOn(
  z3: Z3,
  query: Query,
  catalog: Catalog,
  dialect: Dialect,
  database: Database,
  seed: number,
): "allowed" | "exact" | { problem: string } | undefined {
  const trial = { seed, workers: query.distributed ? 2 + (seed % 3) : 1 };
  let expected: Row[] | undefined;
  try {
    expected = runOnExecutor(query, catalog, dialect, database, trial).rows;
  } catch (error) {
    if (!(error instanceof RunAborted)) throw error;
    if (!error.isDataError) return undefined;
  }
  const conjecture = conjectureOf(
    new Contest(executor, { catalog, dialect, left: query, right: query }, { seed }),
    false,
  );
  const { shared, right } = startEncoding(conjecture);
  const { f } = shared;
  const cluster = query.distributed ? new Cluster(f, conjecture) : undefined;
  const view = new BoundedDatabase(
    shared,
    catalog,
    Math.max(1, ...[...database.values()].map(({ length }) => length)),
    cluster,
  );
  const rows = right.rowsOf(conjecture.right.plan, { view, outer: NO_CELLS, cluster });
  view.constrain();

  if (cluster) f.assume(f.equal(cluster.size, f.number(trial.workers)));
  for (const [table, symbolic] of view.tables) {
    symbolic.forEach(({ present, cells, worker }, index) => {
      const stored = database.get(tableKey(table))?.at(index);
      f.assume(stored ? present : f.not(present));
      if (!stored) return;
      for (const [at, cell] of cells)
        f.assume(same(f, cell, constant(f, stored.values[at], table.columns[at].type)));
      if (cluster && table.placement.kind === "random")
        f.assume(f.equal(worker, f.number(stored.worker % trial.workers)));
    });
  }
  const isPossible = (goal: Term): boolean => solve(z3, f, { goal, effort: EFFORT }) !== undefined;
  if (!expected)
    return isPossible(anyOf(f, right.hazards.list))
      ? undefined
      : { problem: "the executor raises an error that the formula rules out" };

  const { output } = conjecture.right;
  const constants = expected.map((row) => output.map(({ type }, at) => constant(f, row[at], type)));
  const agrees = f.and(
    f.equal(countRows(f, rows), f.number(expected.length)),
    ...constants.map((cells) =>
      f.equal(
        countRows(f, rows, (row) => allSame(f, outputCells(conjecture.right, row), cells)),
        f.count(constants.map((other) => allSame(f, other, cells))),
      ),
    ),
  );
  if (!isPossible(agrees))
    return { problem: `the formula rules out the executor's answer ${show(expected)}` };
  const used = new Set(reachableFrom([agrees]).map(({ op }) => op));
  if ([...f.declarations].some(([key, { name }]) => used.has(name) && !SETTLED.test(key))) return "allowed";
  return isPossible(f.not(agrees)) ? { problem: `the formula allows more than ${show(expected)}` } : "exact";
}

/** Adds to `tally` what some databases show of one query, or of the reference planner's plan for it. */
export async function pin(
  tally: Pinning,
  text: { schema: string; sql: string; dialect: DialectName },
  planned: boolean,
  databases: number,
): Promise<void> {
  const [z3] = await Promise.all([openZ3(), loadSqlParser()]);
  try {
    const dialect = DIALECTS[text.dialect];
    const catalog = parseCatalog(text.schema, dialect);
    const statement = parseStatement(text.sql, catalog, dialect);
    const query = planned ? planQuery(statement, catalog, dialect).query : statement;
    const sizes = (database: Database): number[] => [...database.values()].map(({ length }) => length);
    const small = sampleDatabases(query, catalog, dialect, 1, 4 * databases).filter(
      (database) => Math.max(...sizes(database)) <= MOST_ROWS,
    );
    const largest = small.toSorted((a, b) => Math.max(...sizes(b)) - Math.max(...sizes(a)));
    for (const [seed, database] of largest.slice(0, databases).entries()) {
      const outcome = compareOn(z3, query, catalog, dialect, database, seed);
      if (typeof outcome === "object") {
        tally.problems.push(
          `${outcome.problem}\n${text.dialect}: ${text.schema}\n${text.sql}\n${show(database)}`,
        );
        return;
      }
      if (outcome) tally.allowed++;
      if (outcome === "exact") tally.exact++;
    }
  } catch (error) {
    if (!(error instanceof NoProof || error instanceof LocatedError)) throw error;
  }
}
