/** What the parts of the compiler share. */
import { GATHERER, homeWorker } from "../../spec/program/layouts.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { InvalidPlanError } from "../../spec/model/errors.js";
import { outputOf, type Column, type ColumnId, type Plan } from "../../spec/model/plan.js";
import type { Liveness } from "../../spec/program/prepare/liveness.js";
import type { Program } from "../../spec/program/program.js";
import type { Table } from "../../spec/model/catalog.js";
import type { Buffer } from "./buffers.js";
import type { Code } from "./code.js";
import type { Probes } from "../../spec/program/probes.js";
import { TOO_MUCH_WORK } from "../../spec/program/aborts.js";
import type { Rows } from "../../spec/program/rows.js";
import { NO_WORKER } from "./runtime/ties.js";

/** The variable that holds each column of the current row, and of the rows that it is correlated with. */
export type Env = ReadonlyMap<ColumnId, string>;

/** Writes the code that handles one row. It is called once, and the code must not `continue` or `break`. */
export type Consumer = (env: Env) => void;

/** Where an operator runs. */
export interface Place {
  readonly outer: Env;
  /** The variable that holds the current worker. Absent where a scan sees its whole table. */
  readonly worker?: string;
  /** For an operator that can use it: a filter above keeps only rows in which these columns are equal. */
  readonly equalities?: readonly (readonly [ColumnId, ColumnId])[];
}

export interface ExprContext {
  readonly code: Code;
  readonly dialect: Dialect;
  readonly probes?: Probes;
  /** Absent outside a query. */
  readonly run?: string;
}

export interface Context extends ExprContext {
  readonly program: Program;
  readonly liveness: Liveness;
  /** The name of the `Executable`. */
  readonly run: string;
  /** The rows that each exchange received. Their last two cells are the sender and the receiver. */
  readonly mailboxes: Map<Plan, Buffer>;
  tableRows(table: Table): Rows;
  /** Writes the code that hands each row of the plan to `consume`. */
  produce(plan: Plan, place: Place, consume: Consumer): void;
}

export function variableOf(env: Env, id: ColumnId): string {
  const variable = env.get(id);
  if (variable === undefined)
    throw new InvalidPlanError("the plan reads a column that no operator below supplies");
  return variable;
}

export function bind(env: Env, ids: readonly ColumnId[], variables: readonly string[]): Env {
  const bound = new Map(env);
  ids.forEach((id, index) => bound.set(id, variables[index]));
  return bound;
}

export function liveOutput(context: Context, plan: Plan): Column[] {
  return outputOf(plan).filter(({ id }) => context.liveness.get(plan)?.has(id));
}

export function liveIds(context: Context, plan: Plan): ColumnId[] {
  return liveOutput(context, plan).map(({ id }) => id);
}

/** The worker that a node runs on, if it runs on one alone. */
export function homeOf({ code, program, run }: Context, node: Plan): string {
  const home = program.singleWorker.get(node) ?? GATHERER;
  return home === GATHERER ? "0" : `${code.constant(homeWorker)}(${run}.trial, ${home})`;
}

export function workerOf(place: Place): string {
  return place.worker ?? String(NO_WORKER);
}

/** Counts steps, and aborts a run that takes too many. */
export function spend({ code, run }: Context, steps: string): void {
  code.line(`if ((${run}.workLeft -= ${steps}) < 0) throw ${code.constant(TOO_MUCH_WORK)};`);
}
