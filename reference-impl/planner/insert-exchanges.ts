/** Gives each operator the exchanges that it needs, as Pinot's logical planner does. */
import type { Plan } from "../../spec/model/plan.js";
import { mapInputs } from "../../spec/model/traverse.js";
import { fireAt, plannedInputs } from "./driver/driver.js";
import { exchanged } from "./support/exchanges.js";
import { EXCHANGE_PHASE } from "./phases.js";
import type { Planning } from "./driver/planning.js";

/** Visits each operator once, after its inputs. */
export function insertExchanges(logical: Plan, planning: Planning): Plan {
  planning.phase = EXCHANGE_PHASE.name;
  // What is wrong on a cluster before any exchange rule has fired must not be blamed on the first to fire.
  planning.steps.push({ rule: "EnforceDistribution", plan: overGatheredScans(logical), distributed: true });
  return visit(logical, planning, (root) => root);
}

/**
 * `whole` completes a distributed subtree to a plan that is right on a cluster, by running all that is
 * still undistributed on one worker. So every step can be checked, and a fault has one rule to blame.
 */
function visit(plan: Plan, planning: Planning, whole: (subtree: Plan) => Plan): Plan {
  const inputs = [...plannedInputs(plan)];
  for (const [index, input] of plannedInputs(plan).entries()) {
    const over = (child: Plan): Plan =>
      mapInputs(plan, (other, at) => {
        if (at >= inputs.length) return other;
        if (at > index) return overGatheredScans(other);
        return gatheredFor(plan, at === index ? child : inputs[at]);
      });
    inputs[index] = visit(input, planning, (child) => whole(over(child)));
  }
  const node = mapInputs(plan, (other, at) => inputs[at] ?? other);
  const firing = fireAt(node, EXCHANGE_PHASE.rules, planning);
  if (!firing) return node;
  planning.steps.push({ rule: firing.rule, plan: whole(firing.plan), distributed: true });
  return firing.plan;
}

function overGatheredScans(plan: Plan): Plan {
  if (plan.kind === "scan") return exchanged(plan, "gather");
  return mapInputs(plan, (input, at) => {
    if (at >= plannedInputs(plan).length) return input;
    return plan.kind === "window" ? gatheredFor(plan, overGatheredScans(input)) : overGatheredScans(input);
  });
}

/** A window takes its rows as they arrive. */
function gatheredFor(consumer: Plan, input: Plan): Plan {
  const gather = exchanged(input, "gather");
  return consumer.kind === "window" ? { ...gather, order: consumer.orderBy } : gather;
}
