/** Names the operators, outcomes and limits that no database of a search reached. */
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { inputsOf, nodesOf } from "../../spec/model/traverse.js";
import { SAW_FALSE, SAW_NULL, SAW_TRUE, type Probe } from "../../spec/program/probes.js";
import { exprText } from "../../spec/readers/explain/index.js";
import { labelsOf } from "./analysis/labels.js";
import type { Contest } from "./contest.js";

const LONGEST_LABEL = 160;

export function unexercisedBy(contest: Contest): string[] {
  const { pair, programs, probes, explorer, left } = contest;
  const reached = (node: Plan): boolean => {
    const index = probes.list.findIndex((probe) => probe.kind === "rows" && probe.node === node);
    return index >= 0 ? explorer.coverage.ever[index] !== 0 : inputsOf(node).every(reached);
  };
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
    end !== undefined && contest.mostLeftRows <= end ? ["left: the outermost limit never dropped a row"] : [];
  return [...new Set([...openLimit, ...lines])];
}

function gapOf(probe: Probe, reading: number, nodes: readonly Plan[]): string | undefined {
  if (probe.kind === "rows")
    return reading === 0 && probe.node.kind !== "values" ? "never produced a row" : undefined;
  if (probe.kind === "limit") return reading & SAW_TRUE ? undefined : "never dropped a row";
  if (reading & SAW_TRUE && reading & SAW_FALSE) return undefined;
  const name = (id: number): string =>
    nodes.flatMap(outputOf).find((column) => column.id === id)?.name ?? "?";
  const missing =
    reading & (SAW_TRUE | SAW_FALSE | SAW_NULL) ? (reading & SAW_TRUE ? "FALSE" : "TRUE") : "evaluated";
  return `${exprText(probe.expr, name).slice(0, LONGEST_LABEL)} was never ${missing}`;
}
