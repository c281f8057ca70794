/** Which workers run each operator. */
import type { Table } from "../../model/catalog.js";
import type { Dialect } from "../../model/dialect.js";
import { hasOneTablet, placementOf, placesTablets } from "../../model/placement.js";
import type { Plan } from "../../model/plan.js";
import { inputsOf, mapInputs, mapSubplans, nodesOf } from "../../model/traverse.js";
import { bucketingOf, GATHERER } from "../layouts.js";
import { flatMap } from "../../model/lists.js";

/** The inputs that run beside this operator. A lateral input sees whole tables instead. */
export function clusterInputsOf(plan: Plan): readonly Plan[] {
  return plan.kind === "join" && plan.lateral ? [plan.left] : inputsOf(plan);
}

const startsStage = (plan: Plan): boolean => plan.kind === "exchange" && plan.strategy !== "identity";

/** The scans, constants and exchanges that feed an operator without a row moving in between. */
export function sourcesOf(plan: Plan): Plan[] {
  return plan.kind === "scan" || plan.kind === "values" || startsStage(plan)
    ? [plan]
    : flatMap(clusterInputsOf(plan), sourcesOf);
}

/** A copy for every receiver runs wherever the operator that it feeds does. */
const isCopy = (source: Plan): boolean =>
  source.kind === "exchange" && (source.strategy === "broadcast" || source.strategy === "lookup");

function isSingle(source: Plan): boolean {
  if (source.kind === "scan") return hasOneTablet(placementOf(source));
  return source.kind === "values" || (source.kind === "exchange" && source.strategy === "gather");
}

/** Whether each of its sources has all its rows on one worker. */
export function runsOnOneWorker(plan: Plan): boolean {
  const sources = sourcesOf(plan).filter((source) => !isCopy(source));
  return sources.length > 0 && sources.every(isSingle);
}

/** The homes of the single sources. Constants have none, since any worker can make them. */
function homesOf(plan: Plan, homeOfTable: (table: Table) => number): number[] {
  const homes = flatMap(sourcesOf(plan), (source) => {
    if (!isSingle(source) || source.kind === "values") return [];
    const table =
      source.kind === "scan" ? source.table : source.kind === "exchange" ? source.bucketsOf : undefined;
    return [table ? homeOfTable(table) : GATHERER];
  });
  return [...new Set(homes)];
}

/**
 * The nodes that run on one worker, each with its home. A table of one bucket may be on any worker, but that
 * can show only where it meets rows of another home. Any other is left with the gatherer.
 */
export function singleWorkerNodes(root: Plan, dialect: Dialect): Map<Plan, number> {
  const ownHome = (table: Table): number => bucketingOf(table)[1];
  const meeting = (placesTablets(dialect) ? nodesOf(root) : [])
    .map((node) => homesOf(node, ownHome))
    .filter((homes) => homes.length > 1)
    .flat();
  const homeOfTable = (table: Table): number =>
    meeting.includes(ownHome(table)) ? ownHome(table) : GATHERER;

  const single = new Map<Plan, number>();
  const visit = (plan: Plan, consumerHome: number | undefined): void => {
    const homes = homesOf(plan, homeOfTable);
    const follows = sourcesOf(plan).every(isCopy) ? consumerHome : undefined;
    const home =
      runsOnOneWorker(plan) && homes.length <= 1 ? (homes.at(0) ?? consumerHome ?? GATHERER) : follows;
    if (home !== undefined) single.set(plan, home);
    for (const input of clusterInputsOf(plan)) visit(input, startsStage(plan) ? undefined : home);
  };
  visit(root, undefined);
  return single;
}

/** Removes the exchanges of the parts that run on one node. */
export function withoutIdleExchanges(plan: Plan, distributed: boolean): Plan {
  if (plan.kind === "exchange" && !distributed) return withoutIdleExchanges(plan.input, false);
  const onCluster = clusterInputsOf(plan).length;
  const below = mapInputs(plan, (input, index) =>
    withoutIdleExchanges(input, distributed && index < onCluster),
  );
  return mapSubplans(below, (subplan) => withoutIdleExchanges(subplan, false));
}
