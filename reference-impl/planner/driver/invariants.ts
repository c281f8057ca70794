/** What must be true of a rule's replacement, whatever the rule. */
import { InvalidPlanError } from "../../../spec/model/errors.js";
import { outputIds, outputOf, type Plan } from "../../../spec/model/plan.js";
import { freeColumnsOf, inputsOf } from "../../../spec/model/traverse.js";

/** Nodes are immutable, so each is checked once. */
const wellFormed = new WeakSet<Plan>();

function faultIn(plan: Plan): string | undefined {
  if (wellFormed.has(plan)) return undefined;
  for (const input of inputsOf(plan)) {
    const fault = faultIn(input);
    if (fault !== undefined) return fault;
  }
  const ids = outputIds(plan);
  if (new Set(ids).size < ids.length) return `its ${plan.kind} outputs a column twice`;
  if (plan.kind === "setOp" && plan.inputs.some((input) => outputOf(input).length !== ids.length))
    return `the inputs of its ${plan.op.toUpperCase()} differ in width`;
  wellFormed.add(plan);
  return undefined;
}

function faultOf(before: Plan, after: Plan): string | undefined {
  if (freeColumnsOf(after).some((id) => !freeColumnsOf(before).includes(id)))
    return "an operator reads a column that its input lacks";
  return (
    faultIn(after) ??
    (outputIds(after).join() === outputIds(before).join()
      ? undefined
      : "the replacement outputs other columns")
  );
}

/** Throws an error that names the rule unless `after` can stand in the place of `before`. */
export function checkReplacement(rule: string, before: Plan, after: Plan): void {
  const fault = faultOf(before, after);
  if (fault !== undefined) throw new InvalidPlanError(`rule ${rule} broke the plan: ${fault}`);
}
