/** What the parts of the compiler share, and the code for buffering rows. */
import { GATHERER, homeWorker } from "../../spec/program/layouts.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { InvalidPlanError } from "../../spec/model/errors.js";
import { outputOf, type Column, type ColumnId, type Plan } from "../../spec/model/plan.js";
import type { Liveness } from "../../spec/program/prepare/liveness.js";
import type { Program } from "../../spec/program/program.js";
import type { Table } from "../../spec/model/catalog.js";
import type { Code } from "./code.js";
import type { Probes } from "../../spec/program/probes.js";
import { TOO_MUCH_WORK } from "../../spec/program/aborts.js";
import { RowIndex, Rows } from "../../spec/program/rows.js";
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
  /** For a scan or an inner join: a filter above keeps only rows in which these columns are equal. */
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

/** A `Rows` as the generated code sees it. */
export class Buffer {
  readonly name: string;
  readonly cells: string;

  constructor(
    protected readonly code: Code,
    readonly rows: Rows,
  ) {
    this.name = code.constant(rows);
    this.cells = code.constant(rows.cells);
  }

  static create(code: Code, width: number): Buffer {
    return new Buffer(code, new Rows(width));
  }

  clear(): void {
    this.code.line(`${this.name}.count = 0;`);
  }

  /** Returns the variable that holds where the new row starts. */
  append(values: readonly string[]): string {
    const at = this.code.local(`${this.name}.add()`);
    values.forEach((value, index) => this.code.line(`${this.cell(at, index)} = ${value};`));
    return at;
  }

  cell(at: string, index: number): string {
    return `${this.cells}[${at} + ${index}]`;
  }

  startOf(row: string): string {
    return this.code.local(`${row} * ${this.rows.width}`);
  }

  /** Reads cells from `first` on into variables. */
  load(at: string, count: number, first = 0): string[] {
    return Array.from({ length: count }, (_, index) => this.code.local(this.cell(at, first + index)));
  }

  forEach(body: (at: string, row: string) => void): void {
    const row = this.code.name("i");
    this.code.block(`for (let ${row} = 0; ${row} < ${this.name}.count; ${row}++)`, () =>
      body(this.startOf(row), row),
    );
  }
}

/** A buffer whose rows are found by their leading cells. */
export class KeyedBuffer extends Buffer {
  readonly index: string;

  constructor(code: Code, width: number) {
    super(code, new Rows(width));
    this.index = code.constant(new RowIndex(this.rows));
  }

  override clear(): void {
    this.code.line(`${this.index}.clear();`);
  }

  /** Returns the variable that holds where the row with these keys starts, adding it with `rest` if it is new. */
  findOrAdd(keys: readonly string[], rest: readonly string[]): string {
    const { code, index, rows } = this;
    const several = `${index}.isHashed ? ${index}.firstOf([${keys.join(", ")}]) : ${this.name}.count - 1`;
    const row = code.local([`${this.name}.count - 1`, `${index}.first(${keys[0]})`][keys.length] ?? several);
    const differs = keys.map(
      (key, position) => `${this.cell(`${row} * ${rows.width}`, position)} !== ${key}`,
    );
    if (keys.length > 0)
      code.line(`while (${row} >= 0 && (${differs.join(" || ")})) ${row} = ${index}.next(${row});`);
    const at = this.startOf(row);
    code.block(`if (${row} < 0)`, () => code.line(`${at} = ${this.append([...keys, ...rest])};`));
    return at;
  }

  rejectNearTies(keys: readonly Column[]): void {
    keys.forEach(({ type }, position) => {
      if (type.kind === "double") this.code.line(`${this.name}.rejectNearTies(${position});`);
    });
  }
}
