/** Every mutant: one for each soundness guard of each reference rule, and the wrong replacements. */
import { REFERENCE_RULES, type AnyRule } from "../../reference-impl/planner/index.js";
import { COLOCATION_HABITATS, COLOCATION_MUTANTS } from "./colocation.js";
import { FILTER_EXTRACTION_MUTANTS } from "./filter-extraction.js";
import type { Mutant } from "./mutant.js";
import { SUPPORTING_MUTANTS } from "./supporting.js";
import { TRANSPOSITION_MUTANTS } from "./transposition.js";
import { VIEW_MUTANTS } from "./views.js";
import { VOLATILITY_HABITATS } from "./volatility.js";

const HABITATS = { ...COLOCATION_HABITATS, ...VOLATILITY_HABITATS };

const REPLACEMENTS: readonly Mutant[] = [
  ...TRANSPOSITION_MUTANTS,
  ...FILTER_EXTRACTION_MUTANTS,
  ...SUPPORTING_MUTANTS,
  ...COLOCATION_MUTANTS,
  ...VIEW_MUTANTS,
];

function guardMutants(rule: AnyRule): Mutant[] {
  return rule.guards.map((guard) => ({
    id: `${rule.name}/without-${guard}`,
    description: `${rule.name} without its guard ${guard}`,
    rule: rule.withoutGuard(guard),
    droppedGuard: guard,
    habitat: HABITATS[`${rule.name}/${guard}`],
  }));
}

export const MUTANTS: readonly Mutant[] = REFERENCE_RULES.flatMap((rule) => [
  ...guardMutants(rule),
  ...REPLACEMENTS.filter((mutant) => mutant.rule.name === rule.name),
]);

export function findMutant(id: string): Mutant | undefined {
  return MUTANTS.find((mutant) => mutant.id === id);
}

/** The overrides that make the reference planner this mutant. */
export function mutantRules(id: string): readonly AnyRule[] | undefined {
  const mutant = findMutant(id);
  return mutant && [mutant.rule];
}
