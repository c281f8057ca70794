/**
 * Proves a conjecture for every database, by one of three arguments.
 *
 * - The two sides give the same bag on every sample that is large enough for one derivation (databases/unbounded.ts).
 * - Neither side can repeat a row, and each row of one is a row of the other. That needs no counting at all.
 * - The two sides differ only in tests that agree on every row (same-operators.ts).
 */
import type { Attempt, Conjecture } from "../spec/program/prover.js";
import { UnboundedDatabase } from "./databases/unbounded.js";
import { assumptionsOf, startEncoding, type Encoding } from "./encoding.js";
import { bagsDiffer, freeRow, outputCells } from "./plans/answers.js";
import { NO_CELLS, type Encoder } from "./plans/encoder.js";
import { anyRow, together, type Source } from "./plans/relation.js";
import { anyTwoRows } from "./plans/subqueries.js";
import { asBags, belowSharedTop } from "./reductions.js";
import { bySameOperators } from "./same-operators.js";
import { NoProof, type Term } from "./smt/formula.js";
import { solve } from "./smt/solve.js";
import type { Z3 } from "./smt/z3.js";
import { allSame } from "./values/cells.js";
import { newError } from "./values/hazards.js";

/** In the solver's steps. These arguments succeed quickly or not at all. */
const EFFORT = 150_000;

/** What must be impossible. */
type Argument = (encoding: Encoding, database: UnboundedDatabase) => Term;

const sourceOf =
  (side: Encoder): Source =>
  (view) =>
    side.rowsOf(side.program.plan, { view, outer: NO_CELLS });

const bySamples: Argument = ({ shared, left, right }, database) => {
  const sample = database.sample([left.program.plan, right.program.plan]);
  const [a, b] = [left, right].map((side) => ({ program: side.program, rows: sourceOf(side)(sample) }));
  return bagsDiffer(shared.f, a, b);
};

const asSets: Argument = ({ shared: { f }, left, right }, database) => {
  const free = freeRow(f, left.program.output, right.program.output);
  const [a, b] = [left, right].map((side) =>
    anyRow(f, sourceOf(side)(database.members), (row) => allSame(f, outputCells(side.program, row), free)),
  );
  const repeats = [left, right].map((side) => {
    const ids = side.program.output.map(({ id }) => id);
    return anyTwoRows(f, sourceOf(side), database.whole, (x, y) => together(f, x, y, ids));
  });
  return f.or(f.not(f.equal(a, b)), ...repeats);
};

/** The assumptions of the proof, if there is one. `isPart` says that operators above have been left out. */
function argue(z3: Z3, bags: Conjecture, argument: Argument, isPart: boolean): string[] | undefined {
  try {
    const encoding = startEncoding(bags);
    const { shared, left, right } = encoding;
    const database = new UnboundedDatabase(shared, bags.catalog);
    const goal = shared.f.or(
      argument(encoding, database),
      newError(shared.f, left.hazards, right.hazards, bags.strict),
    );
    const unseen = isPart || database.hasOpaquePart;
    if (unseen && bags.strict) return undefined;
    if (goal !== shared.f.false) database.constrain(left);
    return solve(z3, shared.f, { goal, effort: EFFORT }) ? undefined : assumptionsOf(encoding, unseen);
  } catch (error) {
    if (error instanceof NoProof) return undefined;
    throw error;
  }
}

function byEncoding(z3: Z3, conjecture: Conjecture): string[] {
  // What is stripped must be on the allow-list too.
  const doubted = startEncoding(conjecture).shared.assumptions;
  const bags = asBags(conjecture);
  const inner = belowSharedTop(bags);
  for (const argument of [bySamples, asSets]) {
    const assumptions = argue(z3, bags, argument, false) ?? (inner && argue(z3, inner, argument, true));
    if (assumptions) return [...new Set([...assumptions, ...doubted])];
  }
  throw new NoProof("no argument for every database applies");
}

export function proveForEveryDatabase(z3: Z3, conjecture: Conjecture): Attempt {
  if (conjecture.right.distributed) throw new NoProof("a distributed plan is proved only up to a bound");
  try {
    return { kind: "proved", assumptions: byEncoding(z3, conjecture) };
  } catch (error) {
    // It comes last because it assumes the most.
    const assumptions = error instanceof NoProof && bySameOperators(z3, asBags(conjecture));
    if (assumptions) return { kind: "proved", assumptions };
    throw error;
  }
}
