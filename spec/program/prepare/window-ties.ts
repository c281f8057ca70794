/** SQL has windows of one query that partition and sort alike put tied rows in one order, whatever their frames. */
import { newColumn, outputOf, passThrough, type ColumnId, type Plan, type Window } from "../../model/plan.js";
import { mapInputs, mapSubplans, nodesOf } from "../../model/traverse.js";
import { BIGINT } from "../../model/types.js";
import { dependsOnTies } from "./choice-points.js";

const orderingOf = ({ partitionBy, orderBy }: Window): string =>
  JSON.stringify([
    partitionBy.toSorted((a, b) => a - b),
    orderBy.map(({ column, descending, nullsFirst }) => [column, descending, nullsFirst]),
  ]);

/** The windows that lie directly on each other, lowest first. */
const stackOf = (node: Plan): Window[] => (node.kind === "window" ? [...stackOf(node.input), node] : []);

function share(node: Plan): Plan {
  const stack = stackOf(node);
  if (stack.length < 2) return mapSubplans(mapInputs(node, share), share);
  const orderings = stack.map((window) => (dependsOnTies(window) ? orderingOf(window) : undefined));
  const positions = new Map<string, ColumnId>();
  const input = stack.reduce<Plan>((below, window, at) => {
    const ordering = orderings[at];
    const plain = { ...(mapSubplans(window, share) as Window), input: below };
    if (ordering === undefined) return plain;
    if (positions.has(ordering)) return { ...plain, tiesBy: positions.get(ordering) };
    if (orderings.lastIndexOf(ordering) === at) return plain;
    const column = newColumn("position", BIGINT);
    positions.set(ordering, column.id);
    return { ...plain, calls: [...plain.calls, { column, fn: "row_number", args: [] }] };
  }, share(stack[0].input));
  return positions.size === 0 ? input : { kind: "project", input, items: outputOf(node).map(passThrough) };
}

/** For the right side. Not every engine keeps that promise, so the left side does not make it. */
export function withSharedTies(plan: Plan): Plan {
  return nodesOf(plan).some((node) => stackOf(node).length > 1) ? share(plan) : plan;
}
