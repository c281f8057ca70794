/** SQL has windows of one query that partition and sort alike put tied rows in one order, whatever their frames. */
import {
  newColumn,
  outputOf,
  passThrough,
  type Column,
  type ColumnId,
  type Plan,
  type Project,
  type Window,
} from "../../model/plan.js";
import { mapInputs, mapSubplans, nodesOf } from "../../model/traverse.js";
import { BIGINT } from "../../model/types.js";
import { dependsOnTies } from "./choice-points.js";

type Layer = Window | Project;

/** The windows and projections that lie directly on each other, lowest first. */
const stackOf = (node: Plan): Layer[] =>
  node.kind === "window" || node.kind === "project" ? [...stackOf(node.input), node] : [];

/** For each layer, a text that is equal for windows that must share an order. Undefined where it has no such fellow. */
function sharedOrderings(stack: readonly Layer[]): (string | undefined)[] {
  const sources = new Map<ColumnId, ColumnId>();
  const sourceOf = (id: ColumnId): ColumnId => sources.get(id) ?? id;
  const orderings = stack.map((layer) => {
    for (const { column, expr } of layer.kind === "project" ? layer.items : [])
      if (expr.kind === "column") sources.set(column.id, sourceOf(expr.id));
    if (layer.kind === "project" || !dependsOnTies(layer)) return undefined;
    return JSON.stringify([
      layer.partitionBy.map(sourceOf).sort((a, b) => a - b),
      layer.orderBy.map(({ column, descending, nullsFirst }) => [sourceOf(column), descending, nullsFirst]),
    ]);
  });
  return orderings.map((each) => (orderings.indexOf(each) < orderings.lastIndexOf(each) ? each : undefined));
}

const topsSharingStack = (node: Plan): boolean =>
  node.kind === "window" && sharedOrderings(stackOf(node)).some((each) => each !== undefined);

export const hasWindowsAlike = (plan: Plan): boolean => nodesOf(plan).some(topsSharingStack);

/** The lowest of such windows numbers its rows, and the others follow those numbers. */
export function withSharedTies(node: Plan): Plan {
  if (!topsSharingStack(node)) return mapSubplans(mapInputs(node, withSharedTies), withSharedTies);
  const stack = stackOf(node);
  const orderings = sharedOrderings(stack);
  const positions = new Map<string, Column>();
  const input = stack.reduce<Plan>((below, original, at) => {
    const [layer, ordering] = [
      { ...(mapSubplans(original, withSharedTies) as Layer), input: below },
      orderings[at],
    ];
    if (layer.kind === "project")
      return { ...layer, items: [...layer.items, ...[...positions.values()].map(passThrough)] };
    if (ordering === undefined) return layer;
    if (positions.has(ordering)) return { ...layer, tiesBy: positions.get(ordering)?.id };
    const column = newColumn("position", BIGINT);
    positions.set(ordering, column);
    return { ...layer, calls: [...layer.calls, { column, fn: "row_number", args: [] }] };
  }, withSharedTies(stack[0].input));
  return { kind: "project", input, items: outputOf(node).map(passThrough) };
}
