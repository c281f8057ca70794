/** Materialized-view rewrite: eligibility, then the cheapest strategy of any view, then a mode. */
import { tableKey } from "../../../spec/model/catalog.js";
import type { Plan } from "../../../spec/model/plan.js";
import { selectBlockOf } from "../../../spec/model/select-block.js";
import type { ViewUse } from "../driver/planned.js";
import type { Planning } from "../driver/planning.js";
import type { AnyRule } from "../driver/rule.js";
import { viewAggregation } from "./aggregation.js";
import { candidatesFor, type Candidate } from "./candidate.js";
import { viewExact } from "./exact.js";
import { failedCheck } from "./eligibility.js";
import { viewFullRewrite, viewSplitRewrite } from "./modes.js";
import type { Strategy } from "./rewriting.js";
import { viewScan } from "./scan.js";

export const STRATEGIES: readonly Strategy[] = [
  { name: "exact", cost: 1, rule: viewExact },
  { name: "scan", cost: 2, rule: viewScan },
  { name: "aggregation", cost: 3, rule: viewAggregation },
];

const MODES = [
  { name: "FULL_REWRITE", rule: viewFullRewrite },
  { name: "SPLIT_REWRITE", rule: viewSplitRewrite },
];

export const VIEW_RULES: readonly AnyRule[] = [...STRATEGIES, ...MODES].map(({ rule }) => rule);

export interface ViewRewrite {
  readonly plan: Plan;
  readonly view: ViewUse;
}

function passesGate({ table, view }: Candidate, planning: Planning): boolean {
  const guard = failedCheck(view, planning.options);
  if (guard !== undefined)
    planning.record({ rule: "ViewGate", outcome: "declined", guard, at: tableKey(table) });
  return guard === undefined;
}

function attempt(strategy: Strategy, candidate: Candidate, planning: Planning): ViewRewrite | undefined {
  const name = tableKey(candidate.table);
  const rewriting = planning.apply(strategy.rule, candidate, () => name);
  if (rewriting === undefined) return undefined;
  for (const mode of MODES) {
    const plan = planning.apply(mode.rule, rewriting, () => name);
    if (plan === undefined) continue;
    planning.steps.push({ rule: strategy.rule.name, plan });
    return { plan, view: { materializedViewQueried: name, strategy: strategy.name, mode: mode.name } };
  }
  // The mode that it needs is switched off.
  planning.fired.delete(strategy.rule.name);
  return undefined;
}

/** Undefined when the base table must serve the query. Between views of equal cost, the earliest wins. */
export function rewriteOntoView(
  plan: Plan,
  planning: Planning,
  strategies = STRATEGIES,
): ViewRewrite | undefined {
  if (!planning.catalog.tables.some((table) => table.view)) return undefined;
  planning.phase = "materialized views";
  const query = selectBlockOf(plan);
  if (query === undefined) {
    planning.record({ rule: "ViewGate", outcome: "declined", guard: "oneSelectOverOneTable" });
    return undefined;
  }
  const eligible = candidatesFor(query, planning.catalog).filter((candidate) =>
    passesGate(candidate, planning),
  );
  for (const strategy of strategies.toSorted((a, b) => a.cost - b.cost)) {
    for (const candidate of eligible) {
      const rewrite = attempt(strategy, candidate, planning);
      if (rewrite) return rewrite;
    }
  }
  for (const { table } of eligible) {
    planning.record({
      rule: "ViewGate",
      outcome: "declined",
      guard: "someStrategyMatches",
      at: tableKey(table),
    });
  }
  return undefined;
}
