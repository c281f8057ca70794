/** The guards that concern volatile functions, which generated queries call only when asked to. */
import type { Operand } from "../optimizers/index.js";
import type { Habitat } from "./mutant.js";

const volatile = (operator: string, input?: string, feature = "volatile"): Habitat => {
  const inputs: Operand[] = input === undefined ? [] : [{ operator: input }];
  return { features: [feature], operands: { operator, inputs } };
};

/** By `Rule/guardName`. */
export const VOLATILITY_HABITATS: Readonly<Record<string, Habitat>> = {
  "FilterProjectTranspose/isRepeatable": volatile("filter", "project"),
  "FilterAggregateTranspose/isDeterministic": volatile("filter", "aggregate"),
  "FilterSetOpTranspose/isDeterministic": volatile("filter", "except"),
  "FilterToSemiJoin/isDeterministic": volatile("subquery"),
  "FilterToAntiJoin/isDeterministic": volatile("subquery"),
  // Random draws of several pairs may agree, as a shared one does. A sequence gives each value to one pair only.
  "FilterIntoJoin/isDeterministic": volatile("filter", "join", "sequences"),
  "JoinConditionPush/isDeterministic": volatile("join", undefined, "sequences"),
  "ProjectMerge/repeatsNothingVolatile": volatile("project", "project"),
};
