/** Every rule of the reference planner, and the options that switch them. */
import { InputError } from "../../spec/model/errors.js";
import { DISTRIBUTION_RULES } from "./distribution/index.js";
import { VIEW_RULES } from "./views/index.js";
import { EXCHANGE_PHASE, logicalPhases, OPT_IN_RULES, REQUIRED_RULES } from "./phases.js";
import type { AnyRule } from "./driver/rule.js";

export const REFERENCE_RULES: readonly AnyRule[] = [
  ...new Set<AnyRule>([...logicalPhases([], new Set()), EXCHANGE_PHASE].flatMap((phase) => phase.rules)),
  ...DISTRIBUTION_RULES,
  ...VIEW_RULES,
];

export const RULE_NAMES: readonly string[] = REFERENCE_RULES.map((rule) => rule.name);

/** The rules that `skipPlannerRules` refuses. */
export const REQUIRED_RULE_NAMES: readonly string[] = REQUIRED_RULES.map((rule) => rule.name);

function namesIn(
  options: Readonly<Record<string, string>>,
  option: string,
  known: readonly string[],
): string[] {
  const names = (options[option.toLowerCase()] ?? "")
    .split(",")
    .map((name) => name.trim())
    .filter((name) => name !== "");
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  throw new InputError(
    `${option} names an unknown rule, '${unknown}'`,
    {},
    `The rules are ${known.toSorted().join(", ")}`,
  );
}

/** The rules that are off for a statement. Skipping a rule outranks using it. */
export function disabledRules(
  options: Readonly<Record<string, string>>,
  added: readonly AnyRule[],
): Set<string> {
  const known = [...RULE_NAMES, ...added.map((rule) => rule.name)];
  const used = namesIn(options, "usePlannerRules", known);
  const skipped = namesIn(options, "skipPlannerRules", known);
  const required = skipped.find((name) => REQUIRED_RULE_NAMES.includes(name));
  if (required !== undefined)
    throw new InputError(
      `rule ${required} cannot be skipped: without it, a plan is wrong on a cluster`,
      {},
      "Remove it from skipPlannerRules",
    );
  return new Set([
    ...OPT_IN_RULES.map((rule) => rule.name).filter((name) => !used.includes(name)),
    ...skipped,
  ]);
}
