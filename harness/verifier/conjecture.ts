/** Between a contest and the prover: what it is asked, and what becomes of the databases that it offers. */
import type { Table } from "../../spec/model/catalog.js";
import { UnsupportedError } from "../../spec/model/errors.js";
import type { Value } from "../../spec/model/values.js";
import { RunAborted } from "../../spec/program/aborts.js";
import type { Database } from "../../spec/program/program.js";
import type { Conjecture } from "../../spec/program/prover.js";
import type { Contest } from "./contest.js";
import type { Judgement } from "./judging/judgement.js";
import { rightAbortOf } from "./right-errors.js";
import { layoutsMetByShuffles } from "./search/placement.js";
import { cellOf, setCell } from "./search/workspace.js";

/** A model has hashes and ties of its own, which some draw of the executor's has to match. */
const TRIALS = 200;
const REPAIRS = 10;

const NO_TABLE: Table = {
  name: "",
  columns: [],
  keys: [],
  foreignKeys: [],
  checks: [],
  placement: { kind: "random" },
};

export function conjectureOf(
  { executor, pair, left, right, workspace }: Contest,
  strict: boolean,
): Conjecture {
  if (!right) throw new Error("an engine's rows cannot be proved");
  return {
    catalog: pair.catalog,
    left,
    right,
    strict,
    shuffledLayouts: pair.dialect.sharedHash ? layoutsMetByShuffles(workspace, right.plan) : new Set(),
    valueOf(constant) {
      let value: Value | undefined;
      try {
        const compute = executor.compileRowValue(NO_TABLE, constant, pair.dialect);
        return executor.doubtsDuring(() => void (value = compute([], 0))).length > 0 ? undefined : value;
      } catch (error) {
        if (error instanceof RunAborted || error instanceof UnsupportedError) return undefined;
        throw error;
      }
    },
  };
}

/** Loads the rows, and fills in what the formula left open: columns and parents that no plan reads. */
function load({ workspace, explorer }: Contest, database: Database, workers: number): void {
  workspace.load(database, { seed: 0, workers });
  for (const field of workspace.fields) {
    for (let row = 0; row < field.data.rows.count; row++) {
      const value = cellOf(field, row);
      if (value === null ? !field.nullable : !field.space.holds(value))
        setCell(field, row, field.space.simple(row));
    }
  }
  explorer.constraints.repair(explorer.draws);
}

/** Runs a solver's database. Undefined if it shows nothing against the right side. Otherwise it stays in the workspace. */
export function tryCandidate(
  contest: Contest,
  { database, workers }: { database: Database; workers: number },
): Judgement | undefined {
  const { workspace, explorer, programs } = contest;
  const isArbitrary = explorer.distributed || programs.some(({ choices }) => choices.size > 0);
  for (let seed = 1; seed <= TRIALS; seed++) {
    // The repair is random too, and may have changed a cell that mattered.
    load(contest, database, workers);
    workspace.trial = { seed, workers };
    explorer.place();
    const judgement = contest.run();
    if (judgement.kind === "different" || judgement.kind === "doubtful" || rightAbortOf(judgement))
      return judgement;
    if (!isArbitrary && seed >= REPAIRS) break;
  }
  return undefined;
}
