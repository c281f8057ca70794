/** Proves a conjecture for every database with at most so many rows in each table, or finds one that may break it. */
import { MOST_WORKERS } from "../spec/program/hints/lite-mode.js";
import type { Attempt, Conjecture } from "../spec/program/prover.js";
import { BoundedDatabase } from "./databases/bounded.js";
import { databaseOf, isOrdinary, termsOf } from "./databases/models.js";
import { assumptionsOf, startEncoding } from "./encoding.js";
import { forbids } from "./plans/answers.js";
import { Cluster } from "./plans/cluster.js";
import { NO_CELLS } from "./plans/encoder.js";
import { solve } from "./smt/solve.js";
import type { Z3 } from "./smt/z3.js";
import { anyOf, newError } from "./values/hazards.js";

/** In the solver's steps, for each question. A third row is worth less than the first two. */
const effortFor = (rows: number): number => (rows <= 2 ? 1_000_000 : 300_000);

export function proveUpTo(z3: Z3, conjecture: Conjecture, rows: number): Attempt {
  const encoding = startEncoding(conjecture);
  const { shared, left, right } = encoding;
  const { f } = shared;
  const cluster = conjecture.right.distributed ? new Cluster(f, conjecture) : undefined;
  const view = new BoundedDatabase(shared, conjecture.catalog, rows, cluster);
  const goals = {
    difference: forbids(
      f,
      { program: conjecture.left, rows: left.rowsOf(conjecture.left.plan, { view, outer: NO_CELLS }) },
      {
        program: conjecture.right,
        rows: right.rowsOf(conjecture.right.plan, { view, outer: NO_CELLS, cluster }),
      },
    ),
    error: newError(f, left.hazards, right.hazards, conjecture.strict),
  };
  view.constrain();

  const size = cluster?.size ?? f.one;
  const question = { effort: effortFor(rows), wanted: [size, ...termsOf(view)] };
  // A database on which a side fails shows no difference.
  const [leftRuns, rightRuns] = [left, right].map(({ hazards }) => f.not(anyOf(f, hazards.list)));
  const ordinary = f.and(isOrdinary(f, view), leftRuns);
  for (const shows of ["difference", "error"] as const) {
    const model = solve(z3, f, {
      ...question,
      goal: goals[shows],
      preferred: shows === "error" ? ordinary : f.and(ordinary, rightRuns),
    });
    if (!model) continue;
    const workers = model.values.get(size);
    const count = typeof workers === "object" ? Number(workers.numerator) : 1;
    return { kind: "candidate", shows, database: databaseOf(view, model), workers: count };
  }
  return { kind: "proved", assumptions: assumptionsOf(encoding), ...(cluster && { workers: MOST_WORKERS }) };
}
