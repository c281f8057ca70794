/** Finds the operators that make arbitrary choices. See Choice in program.ts. */
import {
  hasLimit,
  outputIds,
  type ColumnId,
  type Plan,
  type Window,
  type WindowCall,
} from "../../model/plan.js";
import type { Choice } from "../program.js";
import { freeColumnsOf, nodesOf } from "../../model/traverse.js";
import { liveColumns, type Liveness } from "./liveness.js";

/** Leaves room for each call of an aggregate to have a salt of its own. */
const SALT_STEP = 1024;

const POSITIONAL = ["row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value"];
const BY_PEERS = ["rank", "dense_rank", "percent_rank", "cume_dist"];

function callDependsOnTies({ frame }: Window, call: WindowCall): boolean {
  if (POSITIONAL.includes(call.fn)) return true;
  if (BY_PEERS.includes(call.fn) || frame.unit !== "rows") return false;
  const wholePartition = frame.start === -Infinity && frame.end === Infinity;
  return !wholePartition && !(frame.start === 0 && frame.end === 0);
}

export const dependsOnTies = (node: Window): boolean =>
  node.calls.some((call) => callDependsOnTies(node, call));

/** Only live columns are hashed: rows that differ in no other way are the same row to the answer. */
export function choicePoints(root: Plan, wanted: readonly ColumnId[]): Map<Plan, Choice> {
  let liveness: Liveness | undefined;
  const choices = new Map<Plan, Choice>();
  const add = (node: Plan, input?: Plan): void => {
    const live = input && (liveness ??= liveColumns(root, wanted)).get(input);
    const columns = live ? outputIds(input).filter((id) => live.has(id)) : [];
    choices.set(node, {
      salt: (choices.size + 1) * SALT_STEP,
      columns: [...columns, ...freeColumnsOf(node)],
    });
  };
  for (const node of nodesOf(root).reverse()) {
    if (node.kind === "sort" && hasLimit(node)) add(node, node.input);
    if (node.kind === "exchange" && node.strategy === "random") add(node, node.input);
    if (node.kind === "window" && node.tiesBy === undefined && dependsOnTies(node)) add(node, node.input);
    if (node.kind === "aggregate" && node.calls.some((call) => call.fn === "any_value")) add(node);
  }
  return choices;
}
