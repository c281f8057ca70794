/**
 * The one plan model, for SQL, EXPLAIN text and the reference planner.
 * A column id is defined by one node, and keeps its meaning wherever it is passed on.
 * On a cluster, every operator but an exchange runs separately on each worker.
 */
import type { AggregateFunction, WindowFunction } from "./aggregate-functions.js";
import type { Table } from "./catalog.js";
import { ref, type Draw, type Expr } from "./expr.js";
import type { SqlType } from "./types.js";
import type { Row } from "./values.js";
import { flatMap } from "./lists.js";

export type ColumnId = number;

export interface Column {
  readonly id: ColumnId;
  readonly name: string;
  readonly type: SqlType;
}

/** `aggOptions(a='1')` is `{ aggoptions: { a: "1" } }`. Names and keys are in lower case. */
export type Hints = Readonly<Record<string, Readonly<Record<string, string>>>>;

export type Plan = Scan | Values | Filter | Project | Join | Aggregate | Window | SetOp | Sort | Exchange;

interface Node {
  /** Ties a node of a runnable program to the operator that it came from. Set only by `prepare`. */
  readonly origin?: number;
}

/** Every column of the table, in order. */
export interface Scan extends Node {
  readonly kind: "scan";
  readonly table: Table;
  readonly columns: readonly Column[];
  readonly hints?: Hints;
}

/** Constant rows, in one stream. */
export interface Values extends Node {
  readonly kind: "values";
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
}

/** Keeps rows whose predicate is TRUE. FALSE and NULL both drop the row. */
export interface Filter extends Node {
  readonly kind: "filter";
  readonly input: Plan;
  readonly predicate: Expr;
}

/** An item that passes a column on may keep its id, under any name. No id is output twice. */
export interface ProjectItem {
  readonly column: Column;
  readonly expr: Expr;
}

export interface Project extends Node {
  readonly kind: "project";
  readonly input: Plan;
  readonly items: readonly ProjectItem[];
}

/**
 * `semi` and `anti` output the left columns alone; `anti` keeps a row that no right row makes TRUE.
 * `mark` adds to each left row the three-valued OR of the condition over the right rows.
 */
export type JoinType = "inner" | "left" | "right" | "full" | "semi" | "anti" | "mark";

export interface Join extends Node {
  readonly kind: "join";
  readonly joinType: JoinType;
  readonly left: Plan;
  readonly right: Plan;
  readonly condition: Expr;
  /** The right input reads left columns and runs once per left row, over whole tables as a subquery does. Never right or full. */
  readonly lateral?: boolean;
  readonly mark?: Column;
  readonly hints?: Hints;
}

/** Arguments and filters are column references or literals, as EXPLAIN text needs. */
export interface AggregateCall {
  readonly column: Column;
  readonly fn: AggregateFunction;
  readonly args: readonly Expr[];
  readonly distinct?: boolean;
  readonly filter?: Expr;
  /** Counts one row for each value of these. It is an error if such rows differ in their arguments. */
  readonly withinDistinct?: readonly Expr[];
  /** How an unknown aggregate gets its value. */
  readonly draw?: Draw;
}

/** `leaf` turns rows into states, `intermediate` merges states, `final` finishes them, `direct` does it all. */
export type AggregatePhase = "direct" | "leaf" | "intermediate" | "final";

/**
 * Outputs the keys, which keep their ids, then the calls. Keys outside the current grouping set are
 * NULL. An empty grouping set yields a row even without input.
 */
export interface Aggregate extends Node {
  readonly kind: "aggregate";
  readonly input: Plan;
  readonly keys: readonly ColumnId[];
  /** Absent for the one set of all keys. A set that is listed twice yields its rows twice. */
  readonly groupingSets?: readonly (readonly ColumnId[])[];
  readonly calls: readonly AggregateCall[];
  /** Absent in a plan that has not been distributed. */
  readonly phase?: AggregatePhase;
  /** The leaf emits finished values, so the final phase adds up distinct counts. */
  readonly leafReturnsFinal?: boolean;
  /** Each worker keeps `limit` arbitrary groups or, with an order over the output, the best max(5 * limit, 5000). */
  readonly trim?: { readonly limit: number; readonly order?: readonly SortKey[] };
  readonly hints?: Hints;
}

export interface SortKey {
  readonly column: ColumnId;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/**
 * Bounds are offsets from the current row: negative precedes, 0 is the current row, and an infinity
 * is unbounded. A `range` offset is in the representation of the one order key (see Value).
 */
export interface Frame {
  readonly unit: "rows" | "range" | "groups";
  readonly start: number;
  readonly end: number;
  readonly exclude?: "currentRow" | "group" | "ties";
}

export const DEFAULT_FRAME: Frame = { unit: "range", start: -Infinity, end: 0 };

/** Whether each row's frame is all its partition. Without an order, all rows are peers. */
export function isWholePartition({ frame: { unit, start, end, exclude }, orderBy }: Window): boolean {
  const reachesEnd = end === Infinity || (end === 0 && unit !== "rows" && orderBy.length === 0);
  return start === -Infinity && reachesEnd && exclude === undefined;
}

export interface WindowCall {
  readonly column: Column;
  readonly fn: WindowFunction;
  readonly args: readonly Expr[];
  readonly distinct?: boolean;
  readonly filter?: Expr;
  readonly ignoreNulls?: boolean;
}

/** Appends a column for each call. All calls see tied rows in one arbitrary order. */
export interface Window extends Node {
  readonly kind: "window";
  readonly input: Plan;
  readonly partitionBy: readonly ColumnId[];
  readonly orderBy: readonly SortKey[];
  readonly frame: Frame;
  readonly calls: readonly WindowCall[];
  /** In a prepared plan: a column that numbers each partition's rows, and so settles that order. */
  readonly tiesBy?: ColumnId;
}

/** Inputs match by position, and hold one kind of value at each (numeric kinds may mix). EXCEPT runs left to right. */
export interface SetOp extends Node {
  readonly kind: "setOp";
  readonly op: "union" | "intersect" | "except";
  readonly all: boolean;
  readonly inputs: readonly Plan[];
  readonly columns: readonly Column[];
}

/** Orders, skips `offset` rows and keeps `fetch`. Ties fall arbitrarily. */
export interface Sort extends Node {
  readonly kind: "sort";
  readonly input: Plan;
  readonly keys: readonly SortKey[];
  readonly offset?: number;
  readonly fetch?: number;
  /** Stands for an aggregate's trim, so it neither takes nor gives an order. Set only by `prepare`. */
  readonly trims?: boolean;
}

/**
 * - hash: equal keys meet. gather: everything to one worker. identity: worker i to worker i.
 * - broadcast: a copy for every receiver. random: any one receiver.
 * - lookup: every receiver reads the whole input from its own replica, so no row moves.
 */
export type ExchangeStrategy = "hash" | "gather" | "identity" | "broadcast" | "random" | "lookup";

export interface Exchange extends Node {
  readonly kind: "exchange";
  readonly input: Plan;
  readonly strategy: ExchangeStrategy;
  /** Empty unless the strategy is `hash`. */
  readonly keys: readonly ColumnId[];
  /** A bucket shuffle: it hashes as this table's storage does, so each row goes to the worker of its bucket. */
  readonly bucketsOf?: Table;
  /** Each receiver sorts by this. Present, even if empty, on a sort exchange. */
  readonly order?: readonly SortKey[];
  /** Finishes before the other input of its join starts. It has no effect on results. */
  readonly pipelineBreaker?: boolean;
}

let lastColumnId = 0;

/** Nothing observable may depend on an id's value: it varies with what the thread has done before. */
export function newColumn(name: string, type: SqlType): Column {
  return { id: ++lastColumnId, name, type };
}

export function scanOf(table: Table): Scan {
  return { kind: "scan", table, columns: table.columns.map(({ name, type }) => newColumn(name, type)) };
}

export function passThrough(column: Column): ProjectItem {
  return { column, expr: ref(column) };
}

const outputs = new WeakMap<Plan, readonly Column[]>();

export function outputOf(plan: Plan): readonly Column[] {
  if (plan.kind === "scan" || plan.kind === "values" || plan.kind === "setOp") return plan.columns;
  if (plan.kind === "filter" || plan.kind === "sort" || plan.kind === "exchange") return outputOf(plan.input);
  let columns = outputs.get(plan);
  if (columns === undefined) outputs.set(plan, (columns = deriveOutput(plan)));
  return columns;
}

function deriveOutput(plan: Project | Join | Aggregate | Window): readonly Column[] {
  switch (plan.kind) {
    case "project":
      return plan.items.map((item) => item.column);
    case "join":
      if (plan.joinType === "semi" || plan.joinType === "anti") return outputOf(plan.left);
      return [...outputOf(plan.left), ...(plan.mark ? [plan.mark] : outputOf(plan.right))];
    case "aggregate": {
      const input = outputOf(plan.input);
      const keys = flatMap(plan.keys, (id) => input.filter((column) => column.id === id));
      return [...keys, ...plan.calls.map((call) => call.column)];
    }
    case "window":
      return [...outputOf(plan.input), ...plan.calls.map((call) => call.column)];
  }
}

export function columnTypesOf(nodes: readonly Plan[]): Map<ColumnId, SqlType> {
  const types = new Map<ColumnId, SqlType>();
  for (const node of nodes) outputOf(node).forEach(({ id, type }) => types.set(id, type));
  return types;
}

export function outputIds(plan: Plan): ColumnId[] {
  return outputOf(plan).map((column) => column.id);
}

export function groupingSetsOf(aggregate: Aggregate): readonly (readonly ColumnId[])[] {
  return aggregate.groupingSets ?? [aggregate.keys];
}

export function hasLimit(sort: Sort): boolean {
  return sort.fetch !== undefined || (sort.offset ?? 0) > 0;
}
