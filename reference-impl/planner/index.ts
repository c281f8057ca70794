/** The reference planner: logical phases, then exchanges. */
import { printPlan, type PlanStyle } from "../../spec/readers/explain/index.js";
import type { Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { withoutIdleLookups } from "../../spec/program/hints/facts.js";
import type { Statement } from "../../spec/model/query.js";
import { distribute } from "./distribution/index.js";
import { rewriteOntoView } from "./views/index.js";
import { withResultNames } from "./views/result-names.js";
import { runToFixpoint } from "./driver/driver.js";
import { countShuffles } from "./support/exchanges.js";
import { withSeparateDraws } from "./support/shared-draws.js";
import { sortNestedWindows } from "./support/nested-windows.js";
import { insertExchanges } from "./insert-exchanges.js";
import { logicalPhases } from "./phases.js";
import type { Planned } from "./driver/planned.js";
import { isOn, Planning } from "./driver/planning.js";
import { disabledRules, RULE_NAMES } from "./registry.js";
import type { AnyRule, Rule } from "./driver/rule.js";

export type { Planned, Step, TraceEvent, ViewUse } from "./driver/planned.js";
export { REFERENCE_RULES, REQUIRED_RULE_NAMES, RULE_NAMES } from "./registry.js";
export { defineRule, withoutGuard, type AnyRule, type Rule, type RuleContext } from "./driver/rule.js";

export interface PlanOptions {
  /** Each replaces the reference rule of its name. Any other is added, and must rewrite plan nodes. */
  readonly overrides?: readonly AnyRule[];
  readonly trace?: boolean;
}

export function planQuery(
  written: Statement,
  catalog: Catalog,
  dialect: Dialect,
  options: PlanOptions = {},
): Planned {
  const statement = withSeparateDraws(written);
  const added = (options.overrides ?? []).filter((rule) => !RULE_NAMES.includes(rule.name)) as Rule[];
  const disabled = disabledRules(statement.options, added);
  const planning = new Planning(catalog, dialect, statement.options, { ...options, disabled });

  const rewrite = rewriteOntoView(statement.plan, planning);
  let logical = rewrite?.plan ?? withoutIdleLookups(statement.plan);
  for (const phase of logicalPhases(added, disabled)) logical = runToFixpoint(logical, phase, planning);
  if (rewrite) logical = withResultNames(logical, statement.plan);
  logical = sortNestedWindows(logical);

  const physical = isOn(statement.options.usephysicaloptimizer);
  const style: PlanStyle = physical ? "pinot-physical" : "pinot-logical";
  const plan = physical ? distribute(logical, planning, statement) : insertExchanges(logical, planning);

  let text: string | undefined;
  return {
    query: { plan, source: "plan", distributed: true },
    style,
    get text() {
      return (text ??= `Execution Plan\n${printPlan(plan, style)}`);
    },
    rulesFired: [...planning.fired],
    shuffles: countShuffles(plan),
    steps: planning.steps,
    trace: planning.trace,
    ...(rewrite && { view: rewrite.view }),
  };
}
