/** Runs rules over a plan. The driver owns the traversal; a rule sees one node. */
import { operatorLabels } from "../../../spec/readers/explain/index.js";
import { LocatedError } from "../../../spec/model/errors.js";
import { conjuncts } from "../../../spec/model/expr.js";
import type { Plan } from "../../../spec/model/plan.js";
import { exprsOf, inputsOf, mapInputs, nodesOf } from "../../../spec/model/traverse.js";
import { withSourceIds } from "./column-ids.js";
import { checkReplacement } from "./invariants.js";
import type { Planning } from "./planning.js";
import type { Rule } from "./rule.js";

export interface Phase {
  readonly name: string;
  /** At each node, parents first, the first of these that fires wins. */
  readonly rules: readonly Rule[];
  /** Its rules take the whole plan as their subject, and are tried at the root alone. */
  readonly wholePlan?: boolean;
}

/** A phase reached no fixpoint. */
export class RuleLoopError extends LocatedError {}

interface Firing {
  readonly rule: string;
  readonly plan: Plan;
}

/** Subqueries and lateral inputs run on whole tables, and are left as written. */
export function plannedInputs(plan: Plan): readonly Plan[] {
  return plan.kind === "join" && plan.lateral ? [plan.left] : inputsOf(plan);
}

/** Tries the rules in turn on one node, and checks what the first to fire gives. */
export function fireAt(node: Plan, rules: readonly Rule[], planning: Planning): Firing | undefined {
  const describe = (): string => operatorLabels(node, "calcite").get(node) ?? node.kind;
  for (let at = 0; at < rules.length; at++) {
    const rule = rules[at];
    const plan = planning.apply(rule, node, describe);
    if (plan === undefined) continue;
    checkReplacement(rule.name, node, plan);
    return { rule: rule.name, plan };
  }
  return undefined;
}

/** `settled` holds the subtrees in which nothing fires, so that a search revisits only what changed. */
function fireFirst(node: Plan, phase: Phase, planning: Planning, settled: Set<Plan>): Firing | undefined {
  if (settled.has(node)) return undefined;
  const here = fireAt(node, phase.rules, planning);
  if (here || phase.wholePlan) return here;
  const inputs = plannedInputs(node);
  for (let index = 0; index < inputs.length; index++) {
    const below = fireFirst(inputs[index], phase, planning, settled);
    if (below) return { ...below, plan: mapInputs(node, (other, at) => (at === index ? below.plan : other)) };
  }
  settled.add(node);
  return undefined;
}

const LEAST_CAP = 200;

/** Generous for a phase that converges: at worst, each conjunct passes each operator. */
function firingCap(plan: Plan): number {
  const nodes = nodesOf(plan);
  const conditions = nodes.filter(({ kind }) => kind === "filter" || kind === "join").flatMap(exprsOf);
  return LEAST_CAP + 10 * nodes.length * (1 + conditions.flatMap(conjuncts).length);
}

function loopError(phase: Phase, fired: readonly string[]): RuleLoopError {
  const looping = [...new Set(fired.slice(-50))];
  const subject = looping.length === 1 ? `rule ${looping[0]} loops` : `rules ${looping.join(", ")} loop`;
  const remedy = "Give the rule a `when` check that its own output fails";
  return new RuleLoopError(
    `${subject}: phase "${phase.name}" had not settled after ${fired.length} firings`,
    {},
    remedy,
  );
}

/** Fires the phase's rules until none does. */
export function runToFixpoint(start: Plan, phase: Phase, planning: Planning): Plan {
  planning.phase = phase.name;
  const settled = new Set<Plan>();
  let cap: number | undefined;
  const fired: string[] = [];
  let plan = withSourceIds(start);
  for (;;) {
    const firing = fireFirst(plan, phase, planning, settled);
    if (!firing) return plan;
    planning.steps.push(firing);
    if (fired.push(firing.rule) > LEAST_CAP && fired.length > (cap ??= firingCap(start)))
      throw loopError(phase, fired);
    plan = withSourceIds(firing.plan);
  }
}
