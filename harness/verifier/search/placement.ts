/** Puts each stored row on its worker. */
import { bucketWorker, hashText, shuffleWorker } from "../../../spec/program/choices.js";
import { layoutOf } from "../../../spec/program/layouts.js";
import type { Plan } from "../../../spec/model/plan.js";
import { clusterInputsOf } from "../../../spec/program/prepare/workers.js";
import type { Program } from "../../../spec/program/program.js";
import { nodesOf } from "../../../spec/model/traverse.js";
import type { Value } from "../../../spec/model/values.js";
import type { Workspace } from "./workspace.js";

/** The scans and exchanges that feed an operator without a row moving in between. */
function sourcesOf(plan: Plan): Plan[] {
  const isSource = plan.kind === "scan" || (plan.kind === "exchange" && plan.strategy !== "identity");
  return isSource ? [plan] : clusterInputsOf(plan).flatMap(sourcesOf);
}

/**
 * With a shared hash, a planner may shuffle one input to meet another in its storage. Only such layouts
 * use the shuffle's function, so that other tables still do not line up by luck.
 */
function layoutsMetByShuffles(workspace: Workspace, plan: Plan): Set<string> {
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

/** Returns the function that places the workspace's rows for its current trial. A row of an unpartitioned table stays where it is, if that worker exists. */
export function placer(workspace: Workspace, programs: readonly Program[]): () => void {
  const program = programs.find(({ distributed }) => distributed);
  if (!program) return () => undefined;
  const shared = program.dialect.sharedHash ? layoutsMetByShuffles(workspace, program.plan) : new Set();
  const placeTables = workspace.tables.map((data) => {
    const { placement } = data.table;
    const { cells, width } = data.rows;
    const keys: Value[] = [];
    const [salt, likeShuffle] = [hashText(layoutOf(data.table)), shared.has(layoutOf(data.table))];
    const workerOf = (at: number): number => {
      const { trial } = workspace;
      if (placement.kind === "random") return (cells[at + width - 1] as number) % trial.workers;
      if (placement.buckets === 1) return 0;
      for (let i = 0; i < placement.columns.length; i++) keys[i] = cells[at + placement.columns[i]];
      return likeShuffle
        ? shuffleWorker(trial, keys, true)
        : bucketWorker(trial, keys, placement.buckets, salt);
    };
    return (): void => {
      for (let at = 0; at < data.rows.count * width; at += width) cells[at + width - 1] = workerOf(at);
    };
  });
  return () => placeTables.forEach((placeTable) => placeTable());
}
