/** Names the operators, outcomes and limits that no database of a search reached, though the schema allows one to. */
import { subexpressions } from "../../spec/model/expr.js";
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { exprsOf, inputsOf, nodesOf } from "../../spec/model/traverse.js";
import { SAW_FALSE, SAW_NULL, SAW_TRUE, type Probe } from "../../spec/program/probes.js";
import { exprText } from "../../spec/readers/explain/index.js";
import { canHaveOutcome, isContradictory } from "./analysis/contradictions.js";
import { labelsOf } from "./analysis/labels.js";
import { mostRows } from "./analysis/row-bounds.js";
import type { Contest } from "./contest.js";
import { flatMap } from "../../spec/model/lists.js";

const LONGEST_LABEL = 160;

export function unexercisedBy(contest: Contest): string[] {
  const { pair, programs, probes, explorer, left } = contest;
  const yielded = new Map<Plan, boolean>();
  probes.list.forEach(({ kind, node }, index) => {
    if (kind === "rows" && !yielded.has(node)) yielded.set(node, explorer.coverage.ever[index] !== 0);
  });
  const reached = (node: Plan): boolean => yielded.get(node) ?? inputsOf(node).every(reached);
  const lines = programs.flatMap((program, side) => {
    const nodes = nodesOf(program.plan);
    const gaps = probes.list.flatMap((probe, index) => {
      const gap =
        nodes.includes(probe.node) && inputsOf(probe.node).every(reached)
          ? gapOf(probe, explorer.coverage.ever[index], nodes)
          : undefined;
      return gap === undefined ? [] : [{ node: probe.node, gap, inOperator: probe.kind !== "predicate" }];
    });
    const labels = gaps.some(({ inOperator }) => inOperator)
      ? labelsOf(side === 1 && pair.right ? pair.right : pair.left)
      : [];
    const label = (node: Plan): string => (labels[node.origin ?? -1] ?? node.kind).slice(0, LONGEST_LABEL);
    return gaps.map(
      ({ node, gap, inOperator }) =>
        `${side === 0 ? "left" : "right"}: ${inOperator ? `${label(node)} ` : ""}${gap}`,
    );
  });
  const end = left.slice && left.slice.offset + (Number.isFinite(left.slice.fetch) ? left.slice.fetch : 0);
  const openLimit =
    end !== undefined && contest.mostLeftRows <= end && mostRows(left.plan) > end
      ? ["left: the outermost limit never dropped a row"]
      : [];
  return [...new Set([...openLimit, ...lines])];
}

function canDropRows(node: Plan): boolean {
  return node.kind !== "sort" || (node.offset ?? 0) > 0 || mostRows(node.input) > (node.fetch ?? Infinity);
}

/** A test that can go only one way may keep those after it from being evaluated. */
function hasSettledTest(node: Plan): boolean {
  const tests = exprsOf(node)
    .flatMap((expr) => subexpressions(expr))
    .filter(({ kind, type }) => kind !== "literal" && type.kind === "boolean");
  return tests.some((test) => !canHaveOutcome(node, test, true) || !canHaveOutcome(node, test, false));
}

function gapOf(probe: Probe, reading: number, nodes: readonly Plan[]): string | undefined {
  if (probe.kind === "rows")
    return reading === 0 && probe.node.kind !== "values" && !isContradictory(probe.node)
      ? "never produced a row"
      : undefined;
  if (probe.kind === "limit")
    return reading & SAW_TRUE || !canDropRows(probe.node) ? undefined : "never dropped a row";
  if (reading & SAW_TRUE && reading & SAW_FALSE) return undefined;
  const name = (id: number): string =>
    flatMap(nodes, outputOf).find((column) => column.id === id)?.name ?? "?";
  const missing =
    reading & (SAW_TRUE | SAW_FALSE | SAW_NULL) ? (reading & SAW_TRUE ? "FALSE" : "TRUE") : "evaluated";
  const possible =
    missing === "evaluated"
      ? !hasSettledTest(probe.node)
      : canHaveOutcome(probe.node, probe.expr, missing === "TRUE");
  if (!possible) return undefined;
  return `${exprText(probe.expr, name).slice(0, LONGEST_LABEL)} was never ${missing}`;
}
