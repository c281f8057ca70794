/**
 * The physical optimizer. It starts from a plan in which every operator shuffles for itself, and each
 * rule then saves rows from moving. So the plan is right after every step, and a fault has one rule to blame.
 */
import { operatorLabels } from "../../../spec/readers/explain/index.js";
import { hintedFacts } from "../../../spec/program/hints/facts.js";
import { isLiteMode } from "../../../spec/program/hints/lite-mode.js";
import { withPlacements } from "../../../spec/model/placement.js";
import type { Plan } from "../../../spec/model/plan.js";
import type { Statement } from "../../../spec/model/query.js";
import { inputsOf, mapInputs } from "../../../spec/model/traverse.js";
import type { Planning } from "../driver/planning.js";
import type { Rule } from "../driver/rule.js";
import { enforce } from "./layout/enforce.js";
import { finishLiteMode } from "./layout/lite-mode.js";
import { broadcastJoin } from "./rules/broadcast-join.js";
import { colocatedAggregate } from "./rules/colocated-aggregate.js";
import { colocatedJoin } from "./rules/colocated-join.js";
import { colocatedSetOp } from "./rules/colocated-set-op.js";
import { colocatedWindow } from "./rules/colocated-window.js";
import { leafAggregate } from "./rules/leaf-aggregate.js";
import { localLimit } from "./rules/local-limit.js";
import { lookupJoin } from "./rules/lookup-join.js";
import { shuffleOneSide } from "./rules/shuffle-one-side.js";
import { singleWorker } from "./rules/single-worker.js";
import { unionBranchInPlace } from "./rules/union-branch-in-place.js";
import { endLeafStages, sendToClient } from "./layout/stages.js";

/** Cheapest result first: the first rule that fires on an operator settles its exchanges. */
const PLACEMENT_RULES: readonly Rule[] = [
  lookupJoin,
  singleWorker,
  colocatedSetOp,
  unionBranchInPlace,
  colocatedAggregate,
  colocatedWindow,
  colocatedJoin,
  broadcastJoin,
  shuffleOneSide,
];
const LITE_PLACEMENT_RULES: readonly Rule[] = [singleWorker, colocatedAggregate];
const PARTIAL_RULES: readonly Rule[] = [leafAggregate, localLimit];

export const DISTRIBUTION_RULES: readonly Rule[] = [...PLACEMENT_RULES, ...PARTIAL_RULES];

export function distribute(logical: Plan, planning: Planning, statement: Statement): Plan {
  const lite = isLiteMode(planning.options);
  const { placements } = hintedFacts(statement.plan, statement.hints);
  const shuffled = enforce(withPlacements(logical, placements), lite, planning.dialect);
  planning.steps.push({ rule: "EnforceDistribution", plan: shuffled, distributed: true });

  planning.phase = "placement";
  const placed = rewriteUpward(shuffled, lite ? LITE_PLACEMENT_RULES : PLACEMENT_RULES, planning);
  const staged = endLeafStages(placed, lite ? "gather" : "identity");

  planning.phase = "partial results";
  const plan = rewriteUpward(staged, PARTIAL_RULES, planning);
  return lite ? finishLiteMode(plan, planning.options) : sendToClient(plan);
}

/**
 * Visits each operator once, after its inputs are final: an exchange that was removed because of how
 * an input lies must not see that input change. `whole` puts a replacement back into the whole plan.
 */
function rewriteUpward(
  plan: Plan,
  rules: readonly Rule[],
  planning: Planning,
  whole: (replacement: Plan) => Plan = (root) => root,
): Plan {
  let node = plan;
  const count = plan.kind === "join" && plan.lateral ? 1 : inputsOf(plan).length;
  for (const [index, input] of inputsOf(plan).slice(0, count).entries()) {
    const parent = node;
    const over = (child: Plan): Plan => mapInputs(parent, (old, at) => (at === index ? child : old));
    node = over(rewriteUpward(input, rules, planning, (child) => whole(over(child))));
  }
  const label = (): string => operatorLabels(node, "pinot-physical").get(node) ?? node.kind;
  for (const rule of rules) {
    const result = planning.apply(rule, node, label);
    if (result === undefined) continue;
    planning.steps.push({ rule: rule.name, plan: whole(result), distributed: true });
    return result;
  }
  return node;
}
