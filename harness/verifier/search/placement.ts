/** Puts each stored row on its worker. */
import { tableKey } from "../../../spec/model/catalog.js";
import { hasOneTablet } from "../../../spec/model/placement.js";
import type { Plan } from "../../../spec/model/plan.js";
import { nodesOf } from "../../../spec/model/traverse.js";
import type { Value } from "../../../spec/model/values.js";
import { RunAborted } from "../../../spec/program/aborts.js";
import { bucketOf, bucketWorker, shuffleWorker } from "../../../spec/program/choices.js";
import { bucketingOf, GATHERER, homeWorker, layoutOf } from "../../../spec/program/layouts.js";
import { sourcesOf } from "../../../spec/program/prepare/workers.js";
import type { Program } from "../../../spec/program/program.js";
import { tupleKey } from "../../../spec/program/rows.js";
import type { TableData, Workspace } from "./workspace.js";

/**
 * With a shared hash, a planner may shuffle one input to meet another in its storage. Only such layouts
 * use the shuffle's function, so that other tables still do not line up by luck.
 */
export function layoutsMetByShuffles(workspace: Workspace, plan: Plan): Set<string> {
  const met = nodesOf(plan)
    .map(sourcesOf)
    .filter((sources) => sources.some((source) => source.kind === "exchange" && source.strategy === "hash"))
    .flat();
  return new Set(
    met
      .flatMap((source) => (source.kind === "scan" && workspace.dataOf(source.table)) || [])
      .map(({ table }) => layoutOf(table)),
  );
}

function partitionOf({ partitionKey, rows }: TableData, at: number): string {
  try {
    return tupleKey(...partitionKey.map((part) => part(rows.cells, at)));
  } catch (error) {
    if (error instanceof RunAborted) return "";
    throw error;
  }
}

/** The worker of the row whose cells start at `at`. A table's rows are asked for in order. */
function workerFinder(
  data: TableData,
  workspace: Workspace,
  program: Program,
  likeShuffle: boolean,
): (at: number) => number {
  const { table, computed } = data;
  const { placement } = table;
  const { cells, width } = data.rows;
  const drawn = (at: number): number => (cells[at + width - 1] as number) % workspace.trial.workers;
  if (placement.kind === "random") return drawn;
  if (hasOneTablet(placement)) {
    const scan = [...program.singleWorker].find(
      ([node]) => node.kind === "scan" && tableKey(node.table) === tableKey(table),
    );
    return () => homeWorker(workspace.trial, scan?.[1] ?? GATHERER);
  }
  const keys: Value[] = [];
  const keysAt = (at: number): Value[] => {
    for (let i = 0; i < placement.columns.length; i++) {
      const compute = computed[placement.columns[i]];
      keys[i] = compute ? compute(cells, at) : cells[at + placement.columns[i]];
    }
    return keys;
  };
  if (likeShuffle) return (at) => shuffleWorker(workspace.trial, keysAt(at), true);

  const [buckets, salt] = bucketingOf(table);
  // A bucket shuffle follows the one partition that its plan reads, and the plan does not say which.
  const isFollowed = nodesOf(program.plan).some(
    (node) =>
      node.kind === "exchange" &&
      node.bucketsOf !== undefined &&
      layoutOf(node.bucketsOf) === layoutOf(table),
  );
  if (!placement.partitioned || isFollowed)
    return (at) => bucketWorker(workspace.trial, keysAt(at), buckets, salt);

  // Each bucket of each partition is on the worker that its first row drew.
  const tablets = new Map<string, number>();
  return (at) => {
    if (at === 0) tablets.clear();
    const tablet = `${bucketOf(workspace.trial, keysAt(at), buckets)} ${partitionOf(data, at)}`;
    if (!tablets.has(tablet)) tablets.set(tablet, drawn(at));
    return tablets.get(tablet) as number;
  };
}

/** Returns the function that places the workspace's rows for its current trial. A row of a table without buckets stays where it is, if that worker exists. */
export function placer(workspace: Workspace, programs: readonly Program[]): () => void {
  const program = programs.find(({ distributed }) => distributed);
  if (!program) return () => undefined;
  const shared = program.dialect.sharedHash ? layoutsMetByShuffles(workspace, program.plan) : new Set();
  const placeTables = workspace.tables.map((data) => {
    const { cells, width } = data.rows;
    const workerOf = workerFinder(data, workspace, program, shared.has(layoutOf(data.table)));
    return (): void => {
      for (let at = 0; at < data.rows.count * width; at += width) cells[at + width - 1] = workerOf(at);
    };
  });
  return () => placeTables.forEach((placeTable) => placeTable());
}
