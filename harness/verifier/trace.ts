/** The rows that leave each operator on a witness. */
import type { CompileOptions, Executor } from "../../spec/program/backend.js";
import { RunAborted } from "../../spec/program/aborts.js";
import { Rows } from "../../spec/program/rows.js";
import { tableKey, type Table } from "../../spec/model/catalog.js";
import type { Trial } from "../../spec/program/choices.js";
import { outputIds, outputOf, type Plan } from "../../spec/model/plan.js";
import type { Database, Program } from "../../spec/program/program.js";
import type { Query } from "../../spec/model/query.js";
import { inputsOf, nodesOf, subplansOf } from "../../spec/model/traverse.js";
import { toJson, type Row } from "../../spec/model/values.js";
import type { OperatorTrace, WitnessTable } from "../../spec/model/verdict.js";
import { labelsOf } from "./analysis/labels.js";
import { equalityOf } from "./judging/equality.js";
import { BagMatcher } from "./judging/matcher.js";

const MOST_TRACED_ROWS = 50;

/** By the operators of the query's own plan. */
type Flow = ReadonlyMap<Plan, readonly { readonly values: Row; readonly worker: number }[]>;

export function tableRowsOf(database: Database): CompileOptions["tableRows"] {
  return (table) =>
    Rows.of(
      table.columns.length + 1,
      (database.get(tableKey(table)) ?? []).map(({ values, worker }) => [...values, worker]),
    );
}

/** Undefined if a column that the answer does not need raises an error, since tracing computes them all. */
type Tracer = (trial: Trial) => Flow | undefined;

/** A run on one worker moves every row there for good, so it must come last. */
function tracerOf(executor: Executor, query: Query, program: Program, database: Database): Tracer {
  const nodes = nodesOf(query.plan);
  let flow = new Map<Plan, { values: Row; worker: number }[]>();
  const trace = (node: Plan, row: Row, worker: number): void => {
    if (node.origin === undefined) return;
    const [original, ids] = [nodes[node.origin], outputIds(node)];
    flow.get(original)?.push({ values: outputIds(original).map((id) => row[ids.indexOf(id)]), worker });
  };
  const stored = new Map<Table, Rows>();
  const rowsOf = tableRowsOf(database);
  const compiled = executor.compile(program, {
    tableRows: (table) => stored.get(table) ?? (stored.set(table, rowsOf(table)).get(table) as Rows),
    trace,
  });
  return (trial) => {
    flow = new Map(nodes.map((node) => [node, []]));
    for (const { cells, count, width } of trial.workers === 1 ? stored.values() : [])
      for (let row = 1; row <= count; row++) cells[row * width - 1] = 0;
    if (compiled.attempt(trial) instanceof RunAborted) return undefined;
    // An exchange that a single worker had no use for passed on what it got.
    for (const node of nodes.toReversed()) {
      if (node.kind === "exchange" && !program.distributed) flow.set(node, flow.get(node.input) ?? []);
    }
    return flow;
  };
}

/** Whether the operator's rows may rightly depend on the number of workers, for an operator above to put right. */
function isPartial(plan: Plan, belowLimit: boolean): boolean {
  if (plan.kind === "aggregate")
    return plan.phase === "leaf" || plan.phase === "intermediate" || plan.trim !== undefined;
  if (plan.kind === "sort" && plan.fetch !== undefined) return belowLimit;
  if (plan.kind === "exchange" && (plan.strategy === "broadcast" || plan.strategy === "lookup")) return true;
  return "input" in plan && isPartial(plan.input, belowLimit);
}

function lowestDivergence(plan: Plan, cluster: Flow, single: Flow, belowLimit = false): Plan | undefined {
  const limited = belowLimit || (plan.kind === "sort" && plan.fetch !== undefined);
  for (const input of inputsOf(plan)) {
    const lower = lowestDivergence(input, cluster, single, limited);
    if (lower) return lower;
  }
  const columns = outputOf(plan);
  const [many, one] = [cluster, single].map((flow) =>
    Rows.of(
      columns.length,
      (flow.get(plan) ?? []).map(({ values }) => values),
    ),
  );
  const matcher = new BagMatcher(columns.map(({ type }) => equalityOf(type, type)));
  const same =
    many.count === one.count &&
    matcher.includes(one, 0, one.count, many, [...Array(many.count).keys()], 0, many.count);
  return same || isPartial(plan, belowLimit) ? undefined : plan;
}

export interface Traced {
  readonly tree: OperatorTrace;
  readonly divergesAt?: string;
  readonly views: readonly WitnessTable[];
}

export function traceQuery(
  executor: Executor,
  query: Query,
  program: Program,
  database: Database,
  trial: Trial,
): Traced | undefined {
  const flowOf = tracerOf(executor, query, program, database);
  const flow = flowOf(trial);
  if (!flow) return undefined;
  const nodes = nodesOf(query.plan);
  const labels = labelsOf(query);
  const single = program.distributed && trial.workers > 1 ? flowOf({ ...trial, workers: 1 }) : undefined;
  const diverging = single && lowestDivergence(query.plan, flow, single);

  const describe = (node: Plan, mostRows = MOST_TRACED_ROWS): OperatorTrace => {
    const [columns, all] = [outputOf(node), flow.get(node) ?? []];
    const rows = all.slice(0, mostRows);
    return {
      label: labels[nodes.indexOf(node)],
      columns: columns.map(({ name }) => name),
      rows: rows.map(({ values }) => values.map((value, i) => toJson(value, columns[i].type))),
      rowCount: all.length,
      ...(program.distributed &&
        rows.every(({ worker }) => worker >= 0) && { workers: rows.map(({ worker }) => worker) }),
      ...(node === diverging && { diverges: true }),
      inputs: [...inputsOf(node), ...subplansOf(node)].map((input) => describe(input)),
    };
  };
  const views = nodes.flatMap((node) => {
    if (node.kind !== "scan" || !node.table.view) return [];
    const { columns, rows, workers } = describe(node, Infinity);
    return [
      { name: tableKey(node.table), columns, rows, workers, relevant: [...columns.keys()], view: true },
    ];
  });
  return { tree: describe(query.plan), divergesAt: diverging && labels[nodes.indexOf(diverging)], views };
}
