/** The guards that concern volatile functions, which generated queries call only when asked to. */
import type { Operand } from "../optimizers/index.js";
import type { Habitat, UntestableGuards } from "./mutant.js";

const volatile = (operator: string, input?: string): Habitat => {
  const inputs: Operand[] = input === undefined ? [] : [{ operator: input }];
  return { features: ["volatile"], operands: { operator, inputs } };
};

/** By `Rule/guardName`. */
export const VOLATILITY_HABITATS: Readonly<Record<string, Habitat>> = {
  "FilterProjectTranspose/isRepeatable": volatile("filter", "project"),
  "FilterAggregateTranspose/isDeterministic": volatile("filter", "aggregate"),
  "FilterSetOpTranspose/isDeterministic": volatile("filter", "except"),
  "FilterToSemiJoin/isDeterministic": volatile("subquery"),
  "FilterToAntiJoin/isDeterministic": volatile("subquery"),
  "ProjectMerge/repeatsNothingVolatile": volatile("project", "project"),
};

const FEWER_DRAWS = "a row's one draw is also a possible outcome of its pairs' own draws";

export const VOLATILITY_UNTESTABLE: UntestableGuards = {
  "FilterIntoJoin/isDeterministic": FEWER_DRAWS,
  "JoinConditionPush/isDeterministic": FEWER_DRAWS,
};
