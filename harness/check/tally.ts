/** Counts what a search saw, and gives the verdict when it found no difference. */
import { compileChecks } from "../../reference-impl/executor/index.js";
import { SAW_FALSE, SAW_NULL, SAW_TRUE, type Probe } from "../../reference-impl/executor/probes.js";
import { exprText } from "../../spec/explain/index.js";
import type { Table } from "../../spec/model/catalog.js";
import { predicate, subexpressions, type Expr } from "../../spec/model/expr.js";
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { columnsOf, inputsOf, nodesOf } from "../../spec/model/traverse.js";
import type { Outcome } from "../../spec/model/verdict.js";
import { RIGHT_RAISES, type Contest } from "./contest.js";
import { isEmptyByConstruction, productiveNode } from "./emptiness.js";
import { DIFFERENT, PADDING, SAME, type Judgement } from "./judge.js";
import { labelsOf } from "./labels.js";

/** A search shows too little unless at least one database in this many could be compared. */
export const MOST_ATTEMPTS_PER_DATABASE = 10;
const LONGEST_LABEL = 160;

export class Tally {
  attempts = 0;
  databases = 0;
  productive = 0;
  oracleDatabases = 0;
  work = 0;
  private rowsShuffled = 0;
  private readonly skipped = new Map<string, number>();

  constructor(private readonly contest: Contest) {}

  /** Counts the contest's latest run. Returns whether both sides could be compared. */
  count(judgement: Judgement): boolean {
    const { contest } = this;
    this.attempts++;
    this.work += contest.work;
    if (judgement !== SAME && judgement !== DIFFERENT) {
      this.skipped.set(judgement, (this.skipped.get(judgement) ?? 0) + 1);
      return false;
    }
    this.databases++;
    if (contest.productive) this.productive++;
    this.rowsShuffled += contest.rightRun?.rowsShuffled ?? 0;
    return true;
  }

  /** The fields that every verdict carries. */
  figures(): Omit<Outcome, "verdict"> {
    const { catalog, left, right } = this.contest.pair;
    const assumptions = [...new Set([...(left.assumptions ?? []), ...(right?.assumptions ?? [])])];
    const raised = [...this.skipped].filter(([cause]) => cause.startsWith(RIGHT_RAISES));
    const notes = [
      ...catalog.warnings,
      ...raised.map(([cause, count]) => `on ${count} of ${this.attempts} databases, ${cause}`),
    ];
    return {
      databases: this.databases,
      oracleDatabases: this.oracleDatabases,
      ...(this.skipped.size > 0 && { skippedDatabases: Object.fromEntries(this.skipped) }),
      ...(assumptions.length > 0 && { assumptions }),
      ...(notes.length > 0 && { notes }),
      ...(this.contest.explorer.distributed && { rowsShuffled: this.rowsShuffled }),
    };
  }

  /** `wanted` is the number of databases that the user asked for, if any. */
  withoutDifference(wanted = 1): Outcome {
    const unexercised = this.unexercised();
    const doubt = this.doubt(wanted);
    const reason = doubt ?? `no difference on ${this.databases} databases`;
    return {
      verdict: doubt === undefined ? "passed" : "inconclusive",
      reason,
      ...this.figures(),
      ...(unexercised.length > 0 && { unexercised }),
    };
  }

  private doubt(wanted: number): string | undefined {
    const [commonest] = [...this.skipped].sort((a, b) => b[1] - a[1]);
    const skips =
      commonest &&
      `${this.attempts - this.databases} of ${this.attempts} databases were skipped, most because of this: ${commonest[0]}`;
    if (this.skipped.has(PADDING)) return `${PADDING}, and engines differ on whether those count`;
    if (this.databases < wanted || this.databases * MOST_ATTEMPTS_PER_DATABASE < this.attempts) return skips;
    const raised = [...this.skipped].filter(([cause]) => cause.startsWith(RIGHT_RAISES));
    if (2 * raised.reduce((sum, [, count]) => sum + count, 0) > this.attempts) return skips;
    if (this.productive > 0 || this.canReturnNothingElse()) return undefined;
    const isTotal = productiveNode(this.contest.left.plan) !== this.contest.left.plan;
    return `none of ${this.databases} databases ${isTotal ? "brought a row to the aggregate" : "produced a row"}${skips ? `; ${skips}` : ""}`;
  }

  /** Plans that read no table have one answer, which has been seen. */
  private canReturnNothingElse(): boolean {
    const { programs, workspace, pair, left } = this.contest;
    const canHold = (condition: Expr): boolean => {
      if (subexpressions(condition).some((part) => part.kind === "subquery")) return true;
      const table: Table = {
        name: "",
        columns: [],
        keys: [],
        foreignKeys: [],
        checks: [predicate("is_true", condition)],
        placement: { kind: "random" },
      };
      try {
        return compileChecks(table, pair.dialect)([], 0);
      } catch {
        return true;
      }
    };
    const hasRows = ({ table }: { table: Table }): boolean =>
      table.checks.every((check) => columnsOf(check).length > 0 || canHold(predicate("is_not_false", check)));
    const readsNoTable = ({ plan }: { plan: Plan }): boolean =>
      nodesOf(plan).every((node) => node.kind !== "scan");
    if (workspace.tables.length === 0 || left.slice?.fetch === 0) return true;
    return programs.some(
      (program) =>
        readsNoTable(program) || isEmptyByConstruction(productiveNode(program.plan), canHold, hasRows),
    );
  }

  private unexercised(): string[] {
    const { pair, programs, probes, explorer, left } = this.contest;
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
      end !== undefined && this.contest.mostLeftRows <= end
        ? ["left: the outermost limit never dropped a row"]
        : [];
    return [...new Set([...openLimit, ...lines])];
  }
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
